"""Turns rows that were copied from a spreadsheet into workloads."""
