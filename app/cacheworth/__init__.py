"""What an LLM prompt cache is really worth."""

__version__ = "1.0.0"
