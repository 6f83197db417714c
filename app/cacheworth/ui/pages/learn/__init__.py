"""Learn: the arithmetic in a few short steps."""
