"""The segments and arcs of a figure, with coordinates in the problem's own units."""

import cmath
import math
from dataclasses import dataclass

import numpy as np

from app.geometry.construction.figure_parts import Outline
from app.geometry.construction.paper_sheet import Sheet
from app.geometry.construction.style import TEXTBOOK, Style
from app.geometry.facts.terms import Arc, Circle, Placing, Values, around, cross

_EXTENSION = 36


@dataclass(frozen=True)
class Stroke:
    start: complex
    end: complex
    dashed: bool = False


@dataclass(frozen=True)
class CircularArc:
    """A circle, or the arc that turns anticlockwise through `sweep` from the direction `start`."""

    center: complex
    radius: float
    start: float = 0
    sweep: float = math.tau

    def at(self, share: Values) -> Values:
        return self.center + self.radius * np.exp(1j * (self.start + share * self.sweep))


class Drawing:
    """The strokes and curves of an outline, at the coordinates of one solution.

    `pt` is the length of one printer's point in the problem's units. Marks, labels and tolerances
    are sized in it.
    """

    def __init__(self, outline: Outline, placing: Placing, style: Style = TEXTBOOK) -> None:
        self.outline, self.placing, self.style = outline, placing, style
        self.at = {key: complex(point.at(placing)) for key, point in outline.points.items()}
        self.named = {key: self.at[key] for key, point in outline.points.items() if point.name}
        self.labelled = {name: at for name, at in self.named.items() if not name.startswith("_")}
        self.middle = sum(self.named.values()) / (len(self.named) or 1)
        circles = [self.circle(circle) for circle in outline.circles]
        sectors = [self.arc(sector) for sector in outline.sectors]
        self._set_scale([*circles, *sectors])
        self.curves: list[CircularArc] = []
        for curve in [*circles, *sectors]:
            if not any(self._covers(other, curve) for other in self.curves):
                self.curves.append(curve)
        self.strokes: list[Stroke] = []
        for start, end in outline.segments:
            self.add(self.at[start], self.at[end])
        if outline.has_semicircle:
            self.curves = [self._as_semicircle(curve) for curve in self.curves]
            self._set_scale(self.curves)
        self._open_ends: list[complex] = []
        self._extend_lines()
        dashed = [(self.at[a], self.at[b]) for a, b in outline.dashed if {a, b} <= self.at.keys()]
        self.strokes = [
            Stroke(each.start, each.end, any(self.has_ends(each, *ends) for ends in dashed))
            for each in self.strokes
        ]

    def _set_scale(self, curves: list[CircularArc]) -> None:
        extent = np.concatenate(
            [list(self.at.values()), *(b.at(np.linspace(0, 1, 25)) for b in curves)]
        )
        paper = self.outline.paper
        self.sheet = Sheet(paper, self.placing, extent) if paper else None
        extent = np.append(extent, self.sheet.corners if self.sheet else [])
        width, height = np.ptp(extent.real), np.ptp(extent.imag)
        self.pt = float(max(width / self.style.width, height / self.style.height)) or 1.0

    def same(self, one: complex, other: complex) -> bool:
        return abs(one - other) < self.pt

    def has_ends(self, stroke: Stroke, one: complex, other: complex) -> bool:
        return all(self.same(stroke.start, at) or self.same(stroke.end, at) for at in (one, other))

    def circle(self, circle: Circle) -> CircularArc:
        return CircularArc(
            complex(circle.center.at(self.placing)), abs(float(circle.radius(self.placing)))
        )

    def arc(self, arc: Arc) -> CircularArc:
        whole, sweep = self.circle(arc.circle), float(arc.sweep(self.placing))
        first, via, last = (arc.points[i].at(self.placing) - whole.center for i in (0, 1, -1))
        anticlockwise = cmath.phase(via / first) % math.tau <= sweep + 0.01
        return CircularArc(
            whole.center, whole.radius, cmath.phase(first if anticlockwise else last), sweep
        )

    def _covers(self, one: CircularArc, other: CircularArc) -> bool:
        alike = self.same(one.center, other.center) and self.same(one.radius, other.radius)
        return alike and (one.sweep == math.tau or self.same(one.at(0.5), other.at(0.5)))

    def points_on_circle(self, curve: CircularArc) -> list[complex]:
        off_center = [at for at in self.named.values() if not self.same(at, curve.center)]
        return [at for at in off_center if self.same(abs(at - curve.center), curve.radius)]

    def _as_semicircle(self, curve: CircularArc) -> CircularArc:
        """Return the semicircle that holds all the circle's points, and draw its diameter.

        The upper half is preferred. If no half holds them all, the curve is returned unchanged.
        """
        radius_vectors = [at - curve.center for at in self.points_on_circle(curve)]
        for radius_vector in sorted(radius_vectors, key=lambda radius_vector: -radius_vector.real):
            is_diameter = any(self.same(radius_vector, -other) for other in radius_vectors)
            if is_diameter and all(
                (other / radius_vector).imag > -0.01 for other in radius_vectors
            ):
                self.add(curve.center - radius_vector, curve.center + radius_vector)
                return CircularArc(
                    curve.center,
                    curve.radius,
                    cmath.phase(radius_vector),
                    min(curve.sweep, math.pi),
                )
        return curve

    def is_on(self, stroke: Stroke, at: complex) -> bool:
        # This is called so often, on plain numbers, that NumPy would be slow.
        along = stroke.end - stroke.start
        share = min(max(((at - stroke.start) / along).real, 0), 1) if along else 0
        return abs(stroke.start + share * along - at) < self.pt

    def stroke_along(self, start: complex, end: complex) -> Stroke | None:
        return next((s for s in self.strokes if self.is_on(s, start) and self.is_on(s, end)), None)

    def add(self, start: complex, end: complex) -> None:
        """Add a segment, merging it with any collinear stroke that it touches."""
        if self.same(start, end) or self.stroke_along(start, end):
            return
        for stroke in self.strokes:
            ends = [stroke.start, stroke.end, start, end]
            ends.sort(key=lambda at: ((at - start) / (end - start)).real)
            whole = Stroke(ends[0], ends[-1])
            unbroken = (
                abs(ends[-1] - ends[0])
                < abs(end - start) + abs(stroke.end - stroke.start) + self.pt
            )
            if unbroken and all(self.is_on(whole, at) for at in ends):
                self.strokes.remove(stroke)
                self.add(whole.start, whole.end)
                return
        self.strokes.append(Stroke(start, end))

    def stroke_through(self, pair: tuple[str, str]) -> Stroke | None:
        """Return the whole stroke on which two points lie, running from the first to the second."""
        start, end = (self.at[key] for key in pair)
        stroke = self.stroke_along(start, end)
        if stroke and ((stroke.end - stroke.start) * (end - start).conjugate()).real < 0:
            return Stroke(stroke.end, stroke.start)
        return stroke

    def _extend_lines(self) -> None:
        outline = self.outline
        runs = [(s.start, s.end) for s in map(self.stroke_through, outline.rays) if s]
        lines = list(filter(None, map(self.stroke_through, outline.whole_lines)))
        for line in lines:
            # Parallel lines are drawn to the same extent.
            along = line.end - line.start
            ends = [
                line.start + along * ((end - line.start) / along).real
                for other in lines
                if abs(((other.end - other.start) / along).imag) < 1e-3
                for end in (other.start, other.end)
            ]
            ends.sort(key=lambda end: (end / along).real)
            runs += [(ends[0], ends[-1]), (ends[-1], ends[0])]
        if outline.has_transversal:
            both_ways = [run for s in self.strokes for run in ((s.start, s.end), (s.end, s.start))]
            runs += [(start, end) for start, end in both_ways if len(self.rays_from(end)) > 1]
        for start, end in runs:
            self._open_ends.append(end + cmath.rect(_EXTENSION * self.pt, cmath.phase(end - start)))
            self.add(start, self._open_ends[-1])

    def open_ends(self, stroke: Stroke) -> tuple[bool, bool]:
        """Return whether the line goes on without end past the stroke's start, and past its end."""
        return stroke.start in self._open_ends, stroke.end in self._open_ends

    def drawn_hull(self) -> list[complex]:
        """Return the corners of the strokes' convex hull, if all its sides are drawn."""
        from shapely import MultiPoint  # slow to load

        ends = [(end.real, end.imag) for each in self.strokes for end in (each.start, each.end)]
        hull = MultiPoint(ends).convex_hull
        if not hull.area:
            return []
        corners = [complex(*xy) for xy in hull.exterior.coords[:-1]]
        return corners if all(self.stroke_along(*side) for side in around(corners)) else []

    def rays_from(self, at: complex) -> list[complex]:
        """Return the vectors from `at` to the ends of the strokes that pass through it."""
        ends = [end for s in self.strokes if self.is_on(s, at) for end in (s.start, s.end)]
        return [end - at for end in ends if not self.same(end, at)]

    def needs_a_dot(self, at: complex) -> bool:
        """Return whether a point is a centre, or no end or meeting of lines shows where it is."""
        if any(self.same(at, curve.center) for curve in self.curves):
            return True
        rays = self.rays_from(at)
        # A bend or a crossing that is too slight to see does not place the point.
        is_a_corner = any(abs(cross(ray, rays[0])) > 0.2 * abs(ray * rays[0]) for ray in rays)
        if is_a_corner or len(rays) == 1:
            return False
        spokes = [at - c.center for c in self.curves if self.same(abs(at - c.center), c.radius)]
        return not any(
            abs((ray / spoke).real) > 0.2 * abs(ray / spoke) for ray in rays for spoke in spokes
        )

    def points_between(self, start: complex, end: complex) -> list[complex]:
        """Return the named points that lie strictly inside a segment."""
        inner = [at for at in self.named.values() if self.is_on(Stroke(start, end), at)]
        return [at for at in inner if not (self.same(at, start) or self.same(at, end))]

    def is_divided(self, span: Stroke) -> bool:
        """Return whether a segment is cut, so that its label could be read as one piece's."""
        cuts = [at for stroke in self.strokes if (at := self.crossing(span, stroke)) is not None]
        shares = [((at - span.start) / (span.end - span.start)).real for at in cuts]
        middle = [span.start + share * (span.end - span.start) for share in (0.3, 0.7)]
        leaves_a_circle = any(
            len({abs(at - curve.center) < curve.radius + self.pt for at in middle}) > 1
            for curve in self.curves
        )
        return (
            leaves_a_circle
            or bool(self.points_between(span.start, span.end))
            or any(abs(share - 0.5) < 0.12 for share in shares)
        )

    def crossing(self, one: Stroke, other: Stroke) -> complex | None:
        along, across = one.end - one.start, other.end - other.start
        if abs(cross(along, across)) < 1e-3 * abs(along * across):
            return None
        at = one.start + along * cross(other.start - one.start, across) / cross(along, across)
        return at if self.is_on(one, at) and self.is_on(other, at) else None
