"""Puts an appraisal into words and tables, for the window, the memo and the command line."""
