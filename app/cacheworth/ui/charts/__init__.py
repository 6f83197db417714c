"""Draws chart descriptions."""
