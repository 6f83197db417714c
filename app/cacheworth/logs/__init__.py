"""Usage logs: reading them, their formats, and what they say about the bill."""
