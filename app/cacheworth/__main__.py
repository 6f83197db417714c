"""Entry point for `python -m cacheworth` and for the bundle."""

import multiprocessing
import sys

if __name__ == "__main__":
    # A bundle's reading workers start through this same file.
    multiprocessing.freeze_support()
    from cacheworth.cli.main import main

    sys.exit(main())
