"""The entry point of `python -m cacheworth` and of the bundle."""

__lazy_modules__ = ["multiprocessing"]

import multiprocessing
import sys

from cacheworth.cli.main import main

if __name__ == "__main__":
    if getattr(sys, "frozen", False):
        # A bundle has no interpreter, so its worker processes start through this file too.
        multiprocessing.freeze_support()
    sys.exit(main())
