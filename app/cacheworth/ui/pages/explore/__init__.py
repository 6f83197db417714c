"""Explore: what if."""
