"""A model name and date to a contract."""
