"""Usage files to records to buckets."""
