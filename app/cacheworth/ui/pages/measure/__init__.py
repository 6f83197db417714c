"""What happened: a usage log, set against the plan."""
