"""Charts as plain descriptions, which one painter draws for the window, PNG and PDF."""
