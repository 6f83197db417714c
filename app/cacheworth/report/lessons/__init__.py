"""The lesson: its steps, set up on an example or on the user's plan, and its last page."""
