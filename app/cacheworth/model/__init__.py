"""Frozen types and the arithmetic. No I/O."""
