"""The prompt, traffic and contract that the sliders are derived from."""
