"""Reads files into one log.

A file is cut into chunks of text, and a chunk is decoded into records. Each record's format turns
it into calls, the calls are checked and packed into rows, and the rows are merged into the log.
"""
