"""Verifying each seed's published answer from its facts.

Whoever changes a seed's facts marks it as due, in the same transaction. Any number of jobs and
commands may then verify it: a result is stored only if the seed still reads the same.
"""

import re
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from textwrap import shorten
from typing import Any

from procrastinate.types import JSONDict
from sqlalchemy import Row, Select, func, select, text, update
from sqlalchemy.orm import Session

from app.answers.agreement import agrees
from app.answers.choices import answer_value
from app.answers.reading import read_value
from app.answers.values import Angle, Quantity
from app.batches import batches
from app.catalog.models import Seed, SeedVerification
from app.db.bulk import among
from app.db.engine import transaction
from app.geometry.formal.fact_source import in_degrees
from app.geometry.formal.formalgeo import value_source
from app.geometry.formal.geometry3k_terms import quantity_source
from app.geometry.formal.translation import Translation, Untranslated
from app.geometry.formal.verification import verify
from app.jobs.queue import COMPUTING, enqueue, jobs
from app.processes import in_processes
from app.wolfram.expr import Expr, Symbol
from app.wolfram.syntax.printing import to_source

_FEW = 50
# A job is short, since an export that a person is waiting for cannot start until one ends.
_PER_BATCH = 20
_OUTCOMES = {
    "verified": SeedVerification.VERIFIED,
    "contradicted": SeedVerification.CONTRADICTED,
    "left open": SeedVerification.OPEN,
    "unknown": SeedVerification.UNKNOWN,
}
# A constant, so that a prepared statement can use the partial index.
_IS_DUE = text("seeds.verification = 'due'")
_DUE = select(
    Seed.id,
    Seed.question,
    Seed.choices,
    Seed.answer,
    Seed.facts,
    Seed.goal,
    Seed.value,
    Seed.untranslated,
    Seed.facts_run_id,
).where(_IS_DUE)


def stated(
    facts: Sequence[str] | None,
    goal: str | None,
    value: str | None,
    untranslated: Sequence[str] | None = None,
    facts_run_id: int | None = None,
) -> dict[str, Any]:
    """Give the columns of a seed whose facts are new. The caller then calls `verify_later`."""
    is_due = facts or untranslated
    return {
        "facts": list(facts) if facts else None,
        "goal": goal,
        "value": value,
        "untranslated": list(untranslated) if untranslated else None,
        "facts_run_id": facts_run_id,
        "stated_facts": None,
        "verification": SeedVerification.DUE if is_due else SeedVerification.NO_FACTS,
        "verification_message": None,
    }


def verify_later(db: Session, seed_ids: Collection[int]) -> None:
    in_pool = len(seed_ids) > _FEW
    parts = batches(sorted(seed_ids), _PER_BATCH)
    each: list[JSONDict] = [{"seed_ids": [*ids], "in_pool": in_pool} for ids in parts]
    enqueue(db, verify_seeds, *each)


@jobs.task(name="verify_seeds", **COMPUTING)
def verify_seeds(seed_ids: list[int], in_pool: bool = False) -> None:
    verify_due(seed_ids, in_pool=in_pool)


def count_due(db: Session, project_id: int) -> int:
    return db.scalars(select(func.count()).where(Seed.project_id == project_id, _IS_DUE)).one()


def count_verifications(db: Session, chosen: Select[int]) -> dict[SeedVerification, int]:
    counts = select(Seed.verification, func.count()).where(Seed.id.in_(chosen))
    found = dict(db.execute(counts.group_by(Seed.verification)).all())
    return {state: found.get(state, 0) for state in SeedVerification}


def verify_few(project_id: int) -> None:
    """Let a small import answer with its seeds verified. A large one leaves them to the jobs."""
    with transaction() as db:
        due = select(Seed.id).where(Seed.project_id == project_id, _IS_DUE)
        ids = db.scalars(due.limit(_FEW + 1)).all()
    if 0 < len(ids) <= _FEW:
        verify_due(ids)


def finish_verifying(project_id: int, on_progress: Callable[[int], None] | None = None) -> None:
    """Verify the project's seeds that are due. Hold no lock."""
    due = select(Seed.id).where(Seed.project_id == project_id, _IS_DUE)
    with transaction() as db:
        # The jobs start from the other end.
        ids = db.scalars(due.order_by(Seed.id.desc())).all()
    for number, some in enumerate(batches(ids, _PER_BATCH)):
        if on_progress:
            on_progress(len(ids) - number * _PER_BATCH)
        verify_due(some)


def verify_due(seed_ids: Collection[int], *, in_pool: bool = False) -> None:
    """Verify those of these seeds that are due. Call it with no lock held.

    With `in_pool`, other processes solve them, so that several threads use several cores.
    """
    due = _DUE.where(among(Seed.id, seed_ids))
    with transaction() as db:
        seeds = db.execute(due).all()
    found = list((in_processes if in_pool else map)(_verified_columns, seeds))
    for seed, columns in zip(seeds, found, strict=True):
        # One row at a time, since an import locks many and in another order.
        with transaction() as db:
            now = _DUE.where(Seed.id == seed.id).with_for_update(key_share=True)
            if db.execute(now).first() == seed:
                db.execute(update(Seed).filter_by(id=seed.id).values(columns))


def claimed_value(seed: Row[*tuple[Any, ...]]) -> str | None:
    """Give a seed's value. If it has a goal and no value, its published answer stands in."""
    value: str | None = seed.value
    if seed.goal and not value:
        answer = answer_value(seed.answer, seed.choices)
        match read_value(answer):
            case Quantity(Symbol(name=name)) if re.fullmatch("[A-H]", name):
                # This is the letter of a choice that the seed does not have.
                return value
            case Quantity(amount, unit) if unit != "%":
                return _as_written(amount, answer)
            case Angle(degrees, 0, 0):
                return in_degrees(_as_written(degrees, answer))
    return value


def _as_written(amount: Expr, answer: str) -> str:
    """Keep the last zeros of a decimal, since they say how far it was rounded."""
    decimals: list[str] = re.findall(r"[0-9]+\.[0-9]+", answer)
    return next((each for each in decimals if float(each) == amount), to_source(amount))


def _verified_columns(seed: Row[*tuple[Any, ...]]) -> dict[str, Any]:
    untranslated = tuple(seed.untranslated or ())
    value = seed.value if seed.facts_run_id else claimed_value(seed)
    statement = Translation(tuple(seed.facts or ()), seed.goal, value, untranslated)
    found = verify(statement, seed.question)
    outcome, words = _OUTCOMES[found.outcome], found.words
    if outcome == SeedVerification.VERIFIED and seed.value:
        answer = answer_value(seed.answer, seed.choices)
        is_the_answer = _is_the_answer(seed, answer)
        if is_the_answer is None:
            outcome = SeedVerification.UNKNOWN
            words += " The published answer cannot be compared with that."
        elif not is_the_answer:
            outcome = SeedVerification.CONTRADICTED
            words += f" The published answer is {shorten(answer, 80)}."
        elif seed.facts_run_id and _states_its_answer(seed):
            outcome, words = SeedVerification.UNKNOWN, "The model gave the answer as a fact."
    columns = {"verification": outcome, "verification_message": words}
    if found.translation != statement:
        return columns | {"facts": list(found.translation.facts), "stated_facts": seed.facts}
    return columns


def _states_its_answer(seed: Row[*tuple[Any, ...]]) -> bool:
    """The model is shown the answer, and a fact that repeats it would verify anything."""
    value = seed.value.replace(" ", "")
    suspects = (fact for fact in seed.facts if value in fact.replace(" ", "").split("=="))
    alone = (Translation((fact,), seed.goal, seed.value) for fact in suspects)
    return any(verify(each).outcome == "verified" for each in alone)


def _is_the_answer(seed: Row[*tuple[Any, ...]], answer: str) -> bool | None:
    """Whoever stated the facts may have given them another value than the published answer."""
    with suppress(Untranslated):
        if seed.value == value_source(answer, seed.goal):
            return True
    with suppress(Untranslated):
        written = quantity_source(answer)
        if seed.value in (written, in_degrees(written)):
            return True
    return agrees(answer, seed.question, "", seed.value) if answer.strip() else None
