"""The arithmetic: what a workload costs, how warm its cache is, and what a scenario gains."""
