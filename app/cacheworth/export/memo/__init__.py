"""Composes the memo, and writes it as Markdown. `ui/memo` sets the same blocks as a PDF."""
