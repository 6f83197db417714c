"""Learn teaches the arithmetic in a few short steps, on an example or on the open plan."""
