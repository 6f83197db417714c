"""The full-screen view for the back of a room."""
