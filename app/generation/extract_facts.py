"""Measuring on request: a model states missing facts, and solves what the checks cannot confirm."""

from typing import NamedTuple

from pydantic import BaseModel, Field
from sqlalchemy import Select, func, select
from sqlalchemy.orm import Session

from app.catalog.decisions import current_revision
from app.catalog.models import MEASURE, BlindSolve, Project, Statement, Variant
from app.catalog.statements import apply_statements
from app.catalog.summaries import Summary, lock_variants, refresh_selected, refresh_summaries
from app.checks.due_checks import (
    finish_measuring,
    make_due_checks,
    mark_due,
    measure_on_request,
    require_checks,
)
from app.checks.facts import facts_guide
from app.db.engine import in_transaction
from app.field_types import Name
from app.generation.blind_solving import awaits_solve, plan_solving, solve_if_awaited
from app.generation.replies import StatedFacts
from app.generation.stages import in_drawing_thread
from app.generation.storage import VariantText, describe_variants, load_texts
from app.generation.variant_choice import VariantChoice
from app.leaks.store_matches import lock_to_match
from app.llm.endpoint import find_endpoint
from app.runs.control import Proposal, start_run
from app.runs.kinds import Kind
from app.runs.model_setup import Setup, Spending, get_setup, plan_stage
from app.runs.plans import Plan
from app.runs.progress import Progress, run_progress
from app.runs.step_job import Job


class MeasureIn(VariantChoice, Spending):
    model: Name | None = Field(None, description="For both stages, instead of the project's.")
    solve_model: Name | None = Field(None, description="For the blind solves alone.")


class Missing(NamedTuple):
    """How many variants need each kind of call."""

    unstated: int
    unsolved: int
    either: int


class Measuring(BaseModel):
    checking: int = Field(description="Variants whose figures are now being measured.")
    unstated: int = Field(description="Variants that have no facts.")
    unsolved: int = Field(description="Variants that may need a blind solve.")
    run: Progress | None = Field(
        description="It makes those calls. Null if none is needed, or no model can be called."
    )


def chosen_variants(project: Project, asked: VariantChoice) -> Select[int]:
    chosen = select(Variant.id).join(Summary).where(*asked.conditions(project.id))
    return chosen.order_by(Variant.id)


def measuring_models(setup: Setup, asked: MeasureIn) -> tuple[str, str]:
    """Return the model that states facts, and the one that solves blind."""
    return (
        asked.model or setup.simplify_model,
        asked.solve_model or asked.model or setup.solving_model,
    )


def count_missing(db: Session, project: Project, setup: Setup, asked: MeasureIn) -> Missing:
    unstated, unsolved = Variant.facts.is_(None), awaits_solve(measuring_models(setup, asked)[1])
    counts = [func.count().filter(each) for each in (unstated, unsolved, unstated | unsolved)]
    chosen = chosen_variants(project, asked).order_by(None)
    row = db.execute(chosen.with_only_columns(*counts, maintain_column_froms=True)).one()
    return Missing._make(row)


def propose_measuring(
    db: Session, project: Project, setup: Setup, asked: MeasureIn, missing: Missing
) -> Proposal:
    """The estimate has a solve for each variant without facts, though its facts may confirm it."""
    stating, solving = measuring_models(setup, asked)
    subjects = max(missing.either, 1)
    stages = {
        "facts": plan_stage(
            db,
            project.id,
            setup,
            prompt="facts",
            model=stating,
            calls=missing.unstated / subjects,
            tokens=(300 + len(facts_guide()) // 4, 250),
        ),
        "solve": plan_solving(
            db,
            project.id,
            setup.model_copy(update={"solve_model": solving}),
            missing.unsolved / subjects,
        ),
    }
    return Proposal(
        project.id,
        Plan(kind=MEASURE, stages=stages, call=setup.call_options),
        chosen_variants(project, asked).where(Variant.facts.is_(None) | awaits_solve(solving)),
        "No variant lacks its facts or a blind solve, so no model is needed.",
        size=missing.either,
    )


def start_measuring(db: Session, project: Project, asked: MeasureIn) -> Measuring:
    """Have the missing checks made, and start a run for what needs a model.

    The checks go ahead even if no model server is configured.
    """
    setup, run = get_setup(db, project.id), None
    missing = count_missing(db, project, setup, asked)
    if missing.either and find_endpoint():
        proposal = propose_measuring(db, project, setup, asked, missing)
        run = run_progress(db, start_run(db, proposal, asked))
    checking = measure_on_request(db, project.id, chosen_variants(project, asked))
    return Measuring(
        checking=checking, unstated=missing.unstated, unsolved=missing.unsolved, run=run
    )


async def _work(job: Job) -> None:
    if text := await in_transaction(_load_if_without_facts, job.subject_id):
        reply = await job.ask(
            "facts",
            str(text.revision_id),
            StatedFacts,
            facts_guide=facts_guide(),
            question=text.question,
            answer=text.answer,
            image_description=text.image_description,
        )
        if reply:
            await in_transaction(_store, job.run.id, text, reply)
    await in_drawing_thread(make_due_checks, [job.subject_id])
    await solve_if_awaited(job, job.subject_id)


def _load_if_without_facts(db: Session, variant_id: int) -> VariantText | None:
    unstated = db.get_one(Variant, variant_id).facts is None
    return load_texts(db, [variant_id])[0] if unstated else None


def _store(db: Session, run_id: int, text: VariantText, reply: StatedFacts) -> None:
    """Store the facts, even an empty list, so that a chart's facts are not paid for twice."""
    ids = [text.variant_id]
    lock_to_match(db, text.variant_id)
    facts, goal, value = reply.without_blanks()
    stated = {"revision_id": text.revision_id, "facts": facts, "goal": goal, "value": value}
    db.merge(Statement(variant_id=text.variant_id, run_id=run_id, **stated))
    db.flush()
    unstated = db.get_one(Variant, text.variant_id).facts is None
    if unstated and current_revision(db, text.variant_id).id == text.revision_id:
        mark_due(db, apply_statements(db, ids))
        refresh_summaries(db, ids, locked=True)


def _apply_retirement(db: Session, run_id: int) -> None:
    stated = select(Statement.variant_id).filter_by(run_id=run_id).order_by(Statement.variant_id)
    for ids in db.scalars(stated).partitions(5000):
        lock_variants(db, ids)
        changed = apply_statements(db, ids)
        require_checks(db, changed)
        refresh_summaries(db, changed, locked=True)
    refresh_selected(db, select(BlindSolve.variant_id).filter_by(run_id=run_id))


KIND = Kind(
    "variants",
    _work,
    describe_variants,
    repeats=True,
    apply_retirement=_apply_retirement,
    finish_retirement=finish_measuring,
)
