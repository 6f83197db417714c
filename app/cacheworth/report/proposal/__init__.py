"""A proposal as words and tables, a memo and a workbook."""
