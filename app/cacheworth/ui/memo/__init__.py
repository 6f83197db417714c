"""The memo as a PDF."""
