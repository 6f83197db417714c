"""Finds each label a place that is clear of the other labels, the dots and the curves."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from cacheworth.report.charts.marks import Point, Side

Segment = tuple[float, float, float, float]

# A label tries these multiples of the usual distance from its anchor, in turn.
_REACHES = (1, 2.6, 4.5)


class Box(NamedTuple):
    """A box is a rectangle in pixels. It is quicker to compare than Qt's."""

    left: float
    top: float
    right: float
    bottom: float

    def overlaps(self, other: Box) -> bool:
        return (
            self.left < other.right
            and other.left < self.right
            and self.top < other.bottom
            and other.top < self.bottom
        )

    def holds(self, other: Box) -> bool:
        return (
            self.left <= other.left
            and other.right <= self.right
            and self.top <= other.top
            and other.bottom <= self.bottom
        )

    def is_crossed_by(self, segments: Iterable[Segment]) -> bool:
        left, top, right, bottom = self
        for x0, y0, x1, y1 in segments:
            if x1 < left or x0 > right:
                continue
            if x0 != x1:
                slope = (y1 - y0) / (x1 - x0)
                y0, y1 = y0 + slope * (max(left, x0) - x0), y0 + slope * (min(right, x1) - x0)
            if (y0 <= bottom or y1 <= bottom) and (y0 >= top or y1 >= top):
                return True
        return False

    def pushed_into(self, room: Box) -> Box:
        dx = max(room.left - self.left, 0) or min(room.right - self.right, 0)
        dy = max(room.top - self.top, 0) or min(room.bottom - self.bottom, 0)
        return Box(self.left + dx, self.top + dy, self.right + dx, self.bottom + dy)


def _beside(anchor: Point, size: Point, side: Side, distance: float) -> Box:
    (x, y), (width, height) = anchor, size
    across = distance * (1.5 if len(side) == 1 else 1)
    left = x - across - width if "w" in side else x + across if "e" in side else x - width / 2
    rise = distance * (1.3 if len(side) == 1 else 0.6)
    top = y - rise - height if "n" in side else y + rise if "s" in side else y - height / 2
    return Box(left, top, left + width, top + height)


class Placer:
    """Places labels one after another. It works in pixels, and segments run left to right."""

    def __init__(self, room: Box, dots: list[Box], segments: list[Segment], gap: float) -> None:
        self._room, self._taken, self._segments, self._gap = room, list(dots), segments, gap

    def place(
        self, size: Point, anchors: Sequence[Point], sides: Sequence[Side], *, clings: bool = False
    ) -> tuple[Box, bool] | None:
        """Returns the box and whether a curve runs through it, or None if there is no room."""
        crossed = None
        for reach in _REACHES[:1] if clings else _REACHES:
            for box in self._free_boxes(size, anchors, sides, self._gap * reach):
                if not box.is_crossed_by(self._segments):
                    return self._take(box), False
                crossed = crossed or box
        if clings:
            crossed = next(self._free_boxes(size, anchors, ("w", "e"), 0), crossed)
        return (self._take(crossed), True) if crossed else None

    def _free_boxes(
        self, size: Point, anchors: Sequence[Point], sides: Sequence[Side], distance: float
    ) -> Iterator[Box]:
        """Boxes that fit as they are come first, and then those that must be pushed in."""
        outside = []
        for anchor in anchors:
            for side in sides:
                box = _beside(anchor, size, side, distance)
                if not self._room.holds(box):
                    outside.append(box)
                elif not any(map(box.overlaps, self._taken)):
                    yield box
        for box in (box.pushed_into(self._room) for box in outside):
            if self._room.holds(box) and not any(map(box.overlaps, self._taken)):
                yield box

    def _take(self, box: Box) -> Box:
        margin = self._gap / 2
        self._taken.append(Box(box.left - margin, box.top, box.right + margin, box.bottom))
        return box
