"""Every page is built from these small widgets."""
