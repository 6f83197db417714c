"""Edits keep a plan's names and links whole. Each one returns a new, validated plan."""
