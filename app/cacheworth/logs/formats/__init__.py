"""One module a route. The first that recognises a record reads it, so look-alikes come first."""

from cacheworth.logs.formats import (
    anthropic_messages,
    anthropic_usage,
    bedrock,
    claude_code,
    deepseek,
    digitalocean,
    gemini,
    litellm,
    openai_chat,
    openai_responses,
    openai_usage,
    openrouter,
    plain,
)

ROUTES = {
    route.name: route
    for route in (
        claude_code.ROUTE,
        anthropic_messages.ROUTE,
        digitalocean.ANTHROPIC,
        digitalocean.HOSTED,
        openrouter.ROUTE,
        deepseek.ROUTE,
        litellm.ROUTE,
        openai_chat.ROUTE,
        openai_responses.ROUTE,
        gemini.ROUTE,
        bedrock.ROUTE,
        litellm.SPEND_LOG,
        openrouter.ACTIVITY,
        openai_usage.API,
        openai_usage.CSV,
        anthropic_usage.API,
        anthropic_usage.CSV,
        plain.INCLUSIVE,
        plain.EXCLUSIVE,
    )
}
