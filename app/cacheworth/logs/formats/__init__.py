"""Each module reads one format. Within a family, the more particular format is listed first."""

from cacheworth.logs.formats import (
    anthropic_messages,
    anthropic_usage,
    bedrock,
    bedrock_log,
    claude_code,
    codex,
    containers,
    cursor,
    deepseek,
    digitalocean,
    gemini,
    gemini_cli,
    langchain,
    langfuse,
    litellm,
    openai_chat,
    openai_responses,
    openai_usage,
    opencode,
    openrouter,
    otlp,
    pi,
    plain,
    vercel,
)

FORMATS = {
    log_format.name: log_format
    for log_format in (
        claude_code.FORMAT,
        codex.FORMAT,
        gemini_cli.FORMAT,
        opencode.FORMAT,
        pi.FORMAT,
        cursor.FORMAT,
        vercel.DEVTOOLS,
        vercel.FORMAT,
        langchain.MESSAGES,
        langchain.RUNS,
        langfuse.FORMAT,
        otlp.FORMAT,
        bedrock_log.FORMAT,
        anthropic_messages.FORMAT,
        digitalocean.ANTHROPIC,
        digitalocean.HOSTED,
        openrouter.FORMAT,
        deepseek.FORMAT,
        litellm.FORMAT,
        openai_chat.FORMAT,
        openai_responses.FORMAT,
        gemini.FORMAT,
        gemini.INTERACTIONS,
        bedrock.FORMAT,
        litellm.SPEND_LOG,
        litellm.PAYLOAD,
        openrouter.GENERATION,
        openrouter.ACTIVITY,
        openai_usage.API,
        openai_usage.CSV,
        anthropic_usage.API,
        anthropic_usage.CSV,
        plain.INCLUSIVE,
        plain.EXCLUSIVE,
    )
}

# A format's own containers come first: a Vercel result has both `steps` and a `response`.
CONTAINERS = (
    *(container for log_format in FORMATS.values() for container in log_format.containers),
    *containers.COMMON,
)
