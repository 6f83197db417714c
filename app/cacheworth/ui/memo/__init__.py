"""Sets the memo as a PDF, which needs Qt."""
