"""A meeting walks from Today's bill to a decision. These are its words and exhibits."""
