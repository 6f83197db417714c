"""Questions about a usage log."""
