"""The business case as a workbook of live formulas."""
