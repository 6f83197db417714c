"""Files to blocks of records."""
