"""Writes an appraisal as a workbook of live formulas."""
