"""Each module reads one format. Within a family, the more particular format is listed first."""

from cacheworth.logs.formats import (
    anthropic_messages,
    anthropic_usage,
    bedrock,
    claude_code,
    codex,
    containers,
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

FORMATS = {
    log_format.name: log_format
    for log_format in (
        claude_code.FORMAT,
        codex.FORMAT,
        anthropic_messages.FORMAT,
        digitalocean.ANTHROPIC,
        digitalocean.HOSTED,
        openrouter.FORMAT,
        deepseek.FORMAT,
        litellm.FORMAT,
        openai_chat.FORMAT,
        openai_responses.FORMAT,
        gemini.FORMAT,
        bedrock.FORMAT,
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

CONTAINERS = (
    *containers.COMMON,
    *(container for log_format in FORMATS.values() for container in log_format.containers),
)
