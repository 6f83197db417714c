"""The Propose page sets the scenarios against Today, and says which to do."""
