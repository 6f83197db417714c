"""Describes charts as plain data, which one painter draws for the window, PNG and PDF."""
