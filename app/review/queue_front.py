"""Finding the front of a queue, at the same cost however long the queue is."""

from functools import lru_cache
from typing import Any

from sqlalchemy import ColumnElement, Integer, Select, any_, func, literal_column, select, union_all
from sqlalchemy.orm import Session

from app.catalog.listing import find_variants
from app.catalog.models import Project
from app.catalog.status import Status, Stratum, has_status
from app.catalog.summaries import UNSCORED, Standing, Summary
from app.db.bulk import IDS
from app.field_types import thousandths
from app.review.leases import has_room
from app.review.queues import QueueChoice
from app.review.second_opinions import second_opinions

# The most that are leased at once.
BATCH = 24
# This many are found for whoever wants one, since others may take some before it is leased.
_FEW = 6
_UNSCORED = Summary.best == literal_column(str(UNSCORED))

Rows = Select[*tuple[Any, ...]]


def find_free(
    db: Session, project: Project, choice: QueueChoice, user_id: int, count: int
) -> list[int]:
    """The first few variants of a queue that this person, who wants `count`, could lease now."""
    if not choice.statuses:
        return []
    settings = (project.id, project.threshold, project.overlap, _FEW if count == 1 else BATCH)
    for query in _queries(*settings, choice.model_dump_json()):
        if found := list(db.scalars(query, {"me": user_id})):
            return found
    return [] if choice.by_score else _oldest_first(db, project, choice, user_id)


def _oldest_first(db: Session, project: Project, choice: QueueChoice, user_id: int) -> list[int]:
    """Pages of the browse list, growing so as to get past any number of leases in a few steps."""
    filters = choice.filters.model_copy(update={"status": choice.statuses})
    those_free = _those_free(
        project.overlap, choice.revisiting, project.threshold, *choice.statuses
    )
    after, limit = 0, BATCH
    while page := find_variants(db, project, filters, after=after, limit=limit):
        if found := list(db.scalars(those_free, {"me": user_id, "ids": page})):
            return found
        after, limit = page[-1], 4 * limit
    return []


@lru_cache(maxsize=256)
def _those_free(overlap: int, revisiting: bool, threshold: float, *statuses: Status) -> Rows:
    """The status is read again with the leases, since settling a dispute ends both at once."""
    among_ids = _free(overlap, revisiting).where(Summary.variant_id == any_(IDS))
    still_there = among_ids.where(has_status(Summary, threshold, statuses))
    return still_there.order_by(Summary.variant_id).limit(BATCH)


def _free(overlap: int, revisiting: bool) -> Rows:
    return select(Summary.variant_id).where(has_room(overlap, revisiting=revisiting))


@lru_cache(maxsize=256)
def _queries(
    project_id: int, threshold: float, overlap: int, limit: int, choice_json: str
) -> list[Rows]:
    """To be tried in turn. Building them takes longer than running them, so they are kept."""
    project = Project(id=project_id, threshold=threshold, overlap=overlap)
    choice = QueueChoice.model_validate_json(choice_json)
    free = _free(overlap, choice.revisiting)
    queries: list[Rows] = []
    if overlap > 1 and not choice.revisiting:
        begun = second_opinions(free, project, choice.statuses, choice.filters, limit=limit)
        queries.append(begun)
    if choice.by_score and (strata := choice.strata(Summary, project)):
        queries += _nearest_first(free, strata, thousandths(threshold), limit)
    return queries


def _nearest_first(free: Rows, strata: list[Stratum], bar: int, limit: int) -> list[Rows]:
    """Outwards from the threshold, then those with no score, and last those with no figure."""
    distance = func.abs(Summary.best - bar).label("distance")
    upwards = (Summary.best >= bar, (Summary.best, Summary.variant_id))
    downwards = (Summary.best.between(0, bar - 1), (Summary.best.desc(), Summary.variant_id.desc()))
    walks: list[Rows] = []
    for each in strata:
        either_side = each.standing in (Standing.UNSOUND, Standing.UNCONFIRMED, Standing.MATCHED)
        own_side = upwards if each.status == Status.PASSED else downwards
        for side, order in (upwards, downwards) if either_side else (own_side,):
            walks.append(free.add_columns(distance).where(each.condition, side).order_by(*order))

    def unscored(figure: ColumnElement[bool]) -> Rows:
        by_id = free.where(_UNSCORED, figure).order_by(Summary.variant_id)
        return _merge([by_id.where(each.condition) for each in strata], limit, "variant_id")

    has_figure = Summary.has_figure.expression
    return [
        _merge(walks, limit, "distance", "variant_id"),
        unscored(has_figure),
        unscored(~has_figure),
    ]


def _merge(walks: list[Rows], limit: int, *order: str) -> Rows:
    """Each walk follows an index, so only its first few rows are read."""
    batch = literal_column(str(limit), Integer)
    heads = union_all(*(walk.limit(batch) for walk in walks)).subquery()
    return select(heads.c.variant_id).order_by(*(heads.c[name] for name in order)).limit(batch)
