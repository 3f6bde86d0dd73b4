"""A variant as the API and the lists show it."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from pydantic import BaseModel, Field, TypeAdapter
from sqlalchemy import Select, any_, bindparam, literal_column, select
from sqlalchemy.orm import Session

from app.catalog.models import Outcome, Project, Revision, Variant
from app.catalog.status import Override, Status, override_of, status_of
from app.catalog.summaries import NeedsPicture, Summary
from app.db.bulk import IDS


class CandidateOut(BaseModel):
    id: int
    position: int
    score: float | None
    image_url: str | None
    error: str | None
    # Every run that drew it is retired.
    retired: bool


class Item(BaseModel):
    id: int
    key: str
    status: Status
    version: int
    question: str
    answer: str
    source: str
    kind: str | None = Field(None, description="How it was made from its seed.")
    steps: int | None = Field(None, description="The steps of its solution, if it was derived.")
    override: Override | None
    measured: Outcome
    unconfirmed: bool = Field(
        False, description="Its recipe needs a confirmation that it lacks, so it cannot pass."
    )
    needs_picture: NeedsPicture = Field(
        "unknown", description="Whether the question's words alone leave the answer open."
    )
    pass_rate: float | None = Field(None, description="By the model that the project follows.")
    text_only_rate: float | None = Field(None, description="The same, without the picture.")
    other_answer: bool = Field(False, description="That model's replies agree on another answer.")
    pick_id: int | None
    # The candidate that would be exported: the approved one, or else the pick.
    figure_id: int | None
    candidates: list[CandidateOut]


_ITEMS = TypeAdapter(list[Item])
_PROJECT_OF = select(Project).where(Project.id == Variant.project_id, Variant.id == bindparam("id"))
_CANDIDATES = """(
    SELECT coalesce(json_agg(c ORDER BY position), '[]') FROM (
        SELECT id, position, '/images/' || image_hash AS image_url, error,
            is_retired(run_id, later_run_ids) AS retired, (
            SELECT value FROM scores
            WHERE candidate_id = candidates.id AND revision_id = summaries.revision_id
                AND scorer = projects.scorer AND (
                    NOT is_retired(run_id, later_run_ids)
                    OR is_retired(candidates.run_id, candidates.later_run_ids)
                )
            ORDER BY id DESC LIMIT 1
        ) AS score
        FROM candidates WHERE variant_id = summaries.variant_id AND NOT undone
    ) c
)"""


def load_items(db: Session, project: Project, variant_ids: Sequence[int]) -> list[Item]:
    """Load variants with one query, in the order asked for."""
    rows = db.execute(_query(project.threshold), {"ids": list(variant_ids)}).mappings()
    by_id = {row["id"]: dict(row) for row in rows}
    return _ITEMS.validate_python([by_id[each] for each in variant_ids if each in by_id])


def load_item(db: Session, variant_id: int) -> Item:
    """Load one variant, which must exist."""
    return load_items(db, project_of(db, variant_id), [variant_id])[0]


def project_of(db: Session, variant_id: int) -> Project:
    return db.scalars(_PROJECT_OF, {"id": variant_id}).one()


@lru_cache(maxsize=64)
def _query(threshold: float) -> Select[*tuple[Any, ...]]:
    return (
        select(
            Variant.id,
            Variant.key,
            Variant.version,
            Variant.kind,
            Variant.steps,
            Revision.question,
            Revision.answer,
            Summary.source,
            Summary.measured,
            Summary.unconfirmed,
            Summary.needs_picture,
            (Summary.pass_rate / 1000.0).label("pass_rate"),
            (Summary.text_only_rate / 1000.0).label("text_only_rate"),
            Summary.other_answer,
            Summary.pick_id,
            Summary.figure_id,
            status_of(Summary, threshold).label("status"),
            override_of(Summary, threshold).label("override"),
            literal_column(_CANDIDATES).label("candidates"),
        )
        .select_from(Summary)
        .join(Variant, Variant.id == Summary.variant_id)
        .join(Project, Project.id == Summary.project_id)
        .join(Revision, Revision.id == Summary.revision_id)
        .where(Summary.variant_id == any_(IDS))
    )
