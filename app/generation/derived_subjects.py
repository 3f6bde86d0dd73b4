"""What the `derived` recipe starts from: verified seeds, and exported variants that have facts.

A step has one subject id. A seed's is its id, and a variant's is the negative of its id.
"""

from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import ColumnElement, Select, func, select, union_all
from sqlalchemy.orm import Session

from app.catalog.models import Project, Run, Seed, SeedVerification, Variant
from app.catalog.status import EXPORTED, has_status
from app.catalog.summaries import Summary
from app.checks.measure import read_problems
from app.checks.seed_verification import claimed_value
from app.command_hints import figproof_command
from app.db.bulk import among
from app.generation.seed_choice import SeedChoice, in_order, is_chosen, no_such_seeds
from app.geometry.problem import Problem
from app.leaks.matches import is_clear

# A seed that is due is verified by its step, so a run need not wait for an import's jobs.
_MAY_BE_USED = Seed.verification.in_([SeedVerification.VERIFIED, SeedVerification.DUE])


class Origin(NamedTuple):
    """The problem that new ones are derived from, and the seed that they will belong to."""

    seed_id: int
    problem: Problem


def choose_origins(project: Project, choice: SeedChoice) -> Select[int]:
    """Select the subject ids of a run."""
    chosen = is_chosen(project.id, choice)
    place = (Seed.id, Seed.source, Seed.key)
    seeds = select(Seed.id.label("subject_id"), *place).where(*chosen, _MAY_BE_USED)
    variants = select(-Variant.id, *place).select_from(Summary).join(Variant).join(Seed)
    both = union_all(seeds, variants.where(*chosen, *_is_usable(project))).subquery().c
    order = (*in_order(choice, both.id, both.source, both.key), both.subject_id.desc())
    return select(both.subject_id).order_by(*order).limit(choice.limit)


def _is_usable(project: Project) -> list[ColumnElement[bool]]:
    """Derived variants are left out, or each repeat of a command would add a generation."""
    exported = has_status(Summary, project.threshold, EXPORTED)
    stated = Variant.facts.is_not(None) & Variant.goal.is_not(None)
    return [Summary.project_id == project.id, exported, Summary.steps.is_(None), stated]


def load_origins(db: Session, run: Run, subject_ids: Sequence[int]) -> dict[int, Origin]:
    """Leave out those that may not be used, such as one that has come to match a benchmark."""
    stated = (Seed.facts, Seed.goal, Seed.value, Seed.answer, Seed.choices)
    seeds = select(Seed.id, Seed.question, *stated).where(among(Seed.id, subject_ids), is_clear())
    verified = seeds.where(Seed.verification == SeedVerification.VERIFIED)
    origins = {
        row.id: Origin(
            row.id, Problem(row.question, "", "", row.facts, row.goal, claimed_value(row))
        )
        for row in db.execute(verified)
    }
    if variant_ids := [-each for each in subject_ids if each < 0]:
        variants = select(Variant.id, Variant.seed_id).join(Summary)
        usable = _is_usable(db.get_one(Project, run.project_id))
        seed_ids = dict(db.execute(variants.where(among(Variant.id, variant_ids), *usable)).all())
        for variant_id, problem in read_problems(db, seed_ids).items():
            origins[-variant_id] = Origin(seed_ids[variant_id], problem)
    return {each: origins[each] for each in subject_ids if each in origins}


def explain_no_origins(db: Session, project: Project, choice: SeedChoice) -> str:
    """Say why a choice has nothing to derive from, and what to do about it."""
    states = select(Seed.verification, func.count()).where(*is_chosen(project.id, choice))
    counts = dict(db.execute(states.group_by(Seed.verification)).all())
    if not counts:
        return no_such_seeds(project)
    total = sum(counts.values())
    needs = "The derived recipe needs seeds whose facts give their answers."
    if stated := total - counts.get(SeedVerification.NO_FACTS, 0):
        return (
            f"{needs} Of those chosen, {stated:,} of {total:,} have facts, and none is verified. "
            "Each seed's page says why. Correct their facts, and import them again."
        )
    measure = figproof_command(f"measure --project {project.slug} --seeds")
    return (
        f"{needs} None of those chosen ({total:,}) has facts. FormalGeo7k and Geometry3K come with "
        "them: import one of those, or import it again if an earlier release did. For other seeds, "
        f"give `facts` and `goal` in the import, or have a model state them: `{measure}`."
    )
