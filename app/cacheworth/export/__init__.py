"""Writes an appraisal as a memo or a workbook."""
