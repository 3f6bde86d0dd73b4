"""Finding each named point from its label, as a reader does."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from app.geometry.facts.terms import Values
from app.geometry.figure.labels import center_of, gap_from, point_mentioned, point_named
from app.geometry.figure.lines_and_marks import Sketch
from app.geometry.figure.point_candidates import DOT, TICK, PointCandidates
from app.geometry.figure.strokes import position
from app.wolfram.scene import Label

# Costs are in letter heights. A label may name a bare place on a line, or stand in empty space.
_ON_A_LINE, _IN_EMPTY_SPACE = 1.7, 6.0
# A position that costs at most this much more than the best is kept as an alternative.
_MARGIN = 1.0
# A bare place is sought this many letter heights to either side of its label, the nearest first.
_STEPS = 1.2 * np.array(sorted(np.linspace(-1, 1, 21), key=abs))


@dataclass(frozen=True)
class LabelledPoint:
    """The likeliest position of a labelled point, and `others` that the label could also mean."""

    label: Label
    at: complex
    others: tuple[complex, ...] = ()


def find_points(
    labels: list[Label], sketch: Sketch, candidates: PointCandidates, wanted: Collection[str]
) -> dict[str, LabelledPoint]:
    """Match each point label to a position in the drawing.

    The `wanted` names are matched first, so that a label such as N for north displaces none of
    them.
    """
    named = [(name, label) for label in labels if (name := point_named(label, wanted))]
    plainly = {name for name, _ in named}
    mentioned = [(name, label) for label in labels if (name := point_mentioned(label))]
    named += [(name, label) for name, label in mentioned if name in wanted and name not in plainly]
    places = np.append(candidates.at, [tick.at for tick in sketch.ticks])
    penalties = np.append(candidates.penalty, [TICK] * len(sketch.ticks))
    free = np.ones(len(places), dtype=bool)
    found: dict[str, LabelledPoint] = {}
    for first_choice in (True, False):
        group = [(name, label) for name, label in named if (name in wanted) == first_choice]
        costs = np.array([_costs(label, places, penalties, sketch) for _, label in group])
        costs = np.where(free, costs.reshape(len(group), len(places)), np.inf)
        bare = [_unmarked_places(label, sketch) for _, label in group]
        chosen = _assign(costs, [cost for cost, _ in bare])
        free[list(chosen.values())] = False
        for row, (name, label) in enumerate(group):
            bare_cost, along = bare[row]
            index = chosen.get(row)
            best = bare_cost if index is None else costs[row, index]
            # If the label is matched to a dot, a farther place with no dot is no alternative.
            dotted = index is not None and penalties[index] == DOT
            margin = np.where(dotted, np.where(penalties == DOT, _MARGIN, penalties + 0.1), _MARGIN)
            if index is None:
                margin = 2 * margin
            others = list(places[free & (costs[row] <= best + margin)])
            if bare_cost <= best + _MARGIN / 2 and not dotted:
                others += along
            at = complex(along[0] if index is None else places[index])
            if name in found:  # named twice, as a shared vertex of two shapes drawn apart is
                earlier = found[name]
                label, at, others = earlier.label, earlier.at, [*earlier.others, at, *others]
            found[name] = LabelledPoint(label, at, tuple(map(complex, others)))
    return found


def _label_distance(label: Label, at: Values, sketch: Sketch) -> Values:
    beyond_the_name = max(label.box.width - label.size, 0) / 2
    from_center = np.maximum(abs(at - center_of(label)) - beyond_the_name, 0)
    return (gap_from(label.box, at) + from_center) / 2 / sketch.letter_height(label)


def _costs(label: Label, places: Values, penalties: Values, sketch: Sketch) -> Values:
    apart = _label_distance(label, places, sketch)
    anchored = (abs(places - position(label.anchor)) < sketch.slack / 4) & (apart < 3)
    return np.where(anchored, -1, apart + penalties)


def _unmarked_places(label: Label, sketch: Sketch) -> tuple[float, list[complex]]:
    """Return a cost and positions for a label that names no dot, end or intersection.

    The positions lie along the nearest line or circle, the likeliest first.
    """
    anchor = position(label.anchor)
    steps = _STEPS * sketch.letter_height(label)
    options = [(_IN_EMPTY_SPACE, np.array([anchor]))]
    for line in sketch.lines:
        reach = ((anchor - line.start) / line.direction).real
        row = line.start + line.direction * np.clip(reach + steps, 0, line.length)
        options.append((_ON_A_LINE + _label_distance(label, row[0], sketch), row))
    for circle in sketch.circles:
        spoke = circle.nearest(anchor) - circle.center
        row = circle.center + spoke * np.exp(1j * steps / circle.radius)
        options.append((_ON_A_LINE + _label_distance(label, row[0], sketch), row))
    cost, row = min(options, key=lambda option: option[0])
    if abs(row[0] - anchor) < sketch.slack / 8 and cost < _IN_EMPTY_SPACE:
        cost -= 1
    return float(cost), list(row)


def _assign(costs: Values, bare: list[float]) -> dict[int, int]:
    """Assign labels to places at the least total cost. `bare` is the cost of taking no place."""
    if not bare:
        return {}
    choices = np.hstack([costs, np.where(np.eye(len(bare), dtype=bool), bare, np.inf)])
    columns = choices.argmin(axis=1)
    # Usually no two labels want the same place, and then SciPy, which is slow to load, is spared.
    if len(set(columns)) < len(columns):
        from scipy.optimize import linear_sum_assignment

        _, columns = linear_sum_assignment(choices)
    return {row: int(at) for row, at in enumerate(columns) if at < costs.shape[1]}
