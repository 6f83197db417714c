"""Finds the files of a log, and turns them into records."""
