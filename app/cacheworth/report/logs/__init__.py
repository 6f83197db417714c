"""What a usage log shows, as words and tables. Nothing here loads numpy."""
