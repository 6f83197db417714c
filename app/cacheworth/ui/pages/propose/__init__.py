"""The Propose page: the case for the work."""
