"""Boxes and outlines on a page, in points from its lower left corner."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

Point = tuple[float, float]


class Matrix(NamedTuple):
    """A PDF transformation (ISO 32000-1, 8.3.4)."""

    a: float = 1
    b: float = 0
    c: float = 0
    d: float = 1
    e: float = 0
    f: float = 0

    def apply(self, x: float, y: float) -> Point:
        return self.a * x + self.c * y + self.e, self.b * x + self.d * y + self.f

    def then(self, outer: Matrix) -> Matrix:
        return Matrix(
            self.a * outer.a + self.b * outer.c,
            self.a * outer.b + self.b * outer.d,
            self.c * outer.a + self.d * outer.c,
            self.c * outer.b + self.d * outer.d,
            *outer.apply(self.e, self.f),
        )

    def corners(self, box: Box) -> list[Point]:
        left, bottom, right, top = box
        return [self.apply(left, bottom), self.apply(right, bottom), self.apply(right, top), self.apply(left, top)]


class Box(NamedTuple):
    left: float
    bottom: float
    right: float
    top: float

    @classmethod
    def around(cls, points: Iterable[Point]) -> Box:
        xs, ys = zip(*points, strict=True)
        return cls(min(xs), min(ys), max(xs), max(ys))

    @classmethod
    def of(cls, rectangle: Sequence[float]) -> Box:
        """A PDF rectangle may name its corners in any order."""
        x, y, other_x, other_y = map(float, rectangle)
        return cls.around([(x, y), (other_x, other_y)])

    @property
    def width(self) -> float:
        return max(self.right - self.left, 0)

    @property
    def height(self) -> float:
        return max(self.top - self.bottom, 0)

    @property
    def area(self) -> float:
        return self.width * self.height

    @property
    def centre(self) -> Point:
        return (self.left + self.right) / 2, (self.bottom + self.top) / 2

    def within(self, other: Box) -> Box:
        """The part that both share. It has no area if they do not meet."""
        return Box(
            max(self.left, other.left),
            max(self.bottom, other.bottom),
            min(self.right, other.right),
            min(self.top, other.top),
        )

    def grown(self, margin: float) -> Box:
        return Box(self.left - margin, self.bottom - margin, self.right + margin, self.top + margin)

    def holds(self, point: Point) -> bool:
        return self.left <= point[0] <= self.right and self.bottom <= point[1] <= self.top

    def samples(self) -> list[Point]:
        """Nine points spread over the box, which stand for it in tests against an outline."""
        shares = (1 / 6, 1 / 2, 5 / 6)
        return [(self.left + x * self.width, self.bottom + y * self.height) for x in shares for y in shares]


@dataclass(frozen=True)
class Outline:
    """The inside of a path. A curve is taken as the polygon of its control points."""

    polygons: Sequence[Sequence[Point]]
    even_odd: bool

    @property
    def box(self) -> Box:
        return Box.around(point for polygon in self.polygons for point in polygon)

    def holds(self, point: Point) -> bool:
        """By the winding number (ISO 32000-1, 8.5.3.3)."""
        x, y = point
        winding = 0
        for polygon in self.polygons:
            for (x0, y0), (x1, y1) in zip(polygon, [*polygon[1:], polygon[0]], strict=True):
                if (y0 <= y) != (y1 <= y) and x < x0 + (y - y0) * (x1 - x0) / (y1 - y0):
                    winding += 1 if y1 > y0 else -1
        return winding % 2 == 1 if self.even_odd else winding != 0
