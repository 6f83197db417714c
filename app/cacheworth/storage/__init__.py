"""Plan files and the user's own folder."""
