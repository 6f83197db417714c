"""The terms in which a format is written: records, and the calls that they describe."""
