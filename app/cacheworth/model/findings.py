"""What a plan keeps from the Measure page."""

from cacheworth.model.base import Frozen


class Findings(Frozen):
    """Alert thresholds and the last before-and-after verdict."""
