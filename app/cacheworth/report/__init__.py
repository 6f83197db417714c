"""Results as words, tables and chart descriptions."""
