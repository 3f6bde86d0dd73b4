"""The forms that start a run, each with its estimate beside it."""

from typing import Annotated, Any, get_args

from fastapi import APIRouter, Form, Request, Response
from sqlalchemy.orm import Session

from app import limits
from app.accounts.access import Admin
from app.catalog.counts import count_seeds
from app.catalog.lookups import ThisProject
from app.catalog.models import Project
from app.generation.derived_recipe import DerivedOptions
from app.generation.extract_facts import (
    MeasureIn,
    count_missing,
    propose_measuring,
    start_measuring,
)
from app.generation.generate_variants import (
    GenerateIn,
    first_prompt,
    propose_generation,
    setup_for,
)
from app.generation.score_figures import ScoreIn, propose_scoring
from app.generation.seed_facts import MeasureSeedsIn, propose_seed_facts
from app.llm.endpoint import find_endpoint
from app.runs.control import Proposal, start_run
from app.runs.estimate_panel import show_estimate
from app.runs.model_setup import RecipeName, Spending, get_setup
from app.runs.overview import runs_to_choose_from
from app.site.database import Db
from app.site.pages import redirect, render

router = APIRouter(prefix="/projects/{project}/runs")


@router.get("/new")
def generation_form(request: Request, _: Admin, project: ThisProject, db: Db) -> Response:
    setup = get_setup(db, project.id)
    return render(
        request,
        "generation/new.html",
        setup=setup,
        recipe=setup.recipe if find_endpoint() else "derived",
        derived=DerivedOptions(),
        most=limits.GENERATED_PER_STAGE,
        recipes=get_args(RecipeName),
        **_seed_menus(db, project),
    )


@router.post("/new/estimate")
def estimate_generation(
    request: Request, _: Admin, project: ThisProject, asked: Annotated[GenerateIn, Form()], db: Db
) -> Response:
    proposal = propose_generation(db, project, setup_for(db, project, asked), asked)
    return show_estimate(request, db, proposal, asked, first_prompt)


@router.post("/new")
def start_generation(
    request: Request, _: Admin, project: ThisProject, asked: Annotated[GenerateIn, Form()], db: Db
) -> Response:
    proposal = propose_generation(db, project, setup_for(db, project, asked), asked)
    return _start_and_show(request, db, project, proposal, asked)


@router.get("/score")
def scoring_form(request: Request, _: Admin, project: ThisProject, db: Db) -> Response:
    return _variants_form(request, db, project, "generation/score.html")


def _variants_form(request: Request, db: Session, project: Project, template: str) -> Response:
    return render(
        request,
        template,
        setup=get_setup(db, project.id),
        sources=sorted({row.source for row in count_seeds(db, project) if row.source}),
        runs=runs_to_choose_from(db, project),
    )


@router.post("/score/estimate")
def estimate_scoring(
    request: Request, _: Admin, project: ThisProject, asked: Annotated[ScoreIn, Form()], db: Db
) -> Response:
    proposal = propose_scoring(db, project, get_setup(db, project.id), asked)
    return show_estimate(request, db, proposal, asked)


@router.post("/score")
def start_scoring(
    request: Request, _: Admin, project: ThisProject, asked: Annotated[ScoreIn, Form()], db: Db
) -> Response:
    proposal = propose_scoring(db, project, get_setup(db, project.id), asked)
    return _start_and_show(request, db, project, proposal, asked)


@router.get("/measure")
def measuring_form(request: Request, _: Admin, project: ThisProject, db: Db) -> Response:
    return _variants_form(request, db, project, "generation/measure.html")


@router.post("/measure/estimate")
def estimate_measuring(
    request: Request, _: Admin, project: ThisProject, asked: Annotated[MeasureIn, Form()], db: Db
) -> Response:
    setup = get_setup(db, project.id)
    missing = count_missing(db, project, setup, asked)
    if missing.either and find_endpoint():
        proposal = propose_measuring(db, project, setup, asked, missing)
        return show_estimate(request, db, proposal, asked)
    return render(request, "generation/_no_calls.html", missing=missing)


@router.post("/measure")
def measure_and_show(
    request: Request, _: Admin, project: ThisProject, asked: Annotated[MeasureIn, Form()], db: Db
) -> Response:
    run, home = start_measuring(db, project, asked).run, f"/projects/{project.slug}"
    return redirect(request, f"{home}/runs/{run.id}" if run else home)


@router.get("/measure-seeds")
def seed_facts_form(request: Request, _: Admin, project: ThisProject, db: Db) -> Response:
    return render(
        request,
        "generation/measure_seeds.html",
        setup=get_setup(db, project.id),
        **_seed_menus(db, project),
    )


@router.post("/measure-seeds/estimate")
def estimate_seed_facts(
    request: Request,
    _: Admin,
    project: ThisProject,
    asked: Annotated[MeasureSeedsIn, Form()],
    db: Db,
) -> Response:
    proposal = propose_seed_facts(db, project, get_setup(db, project.id), asked)
    return show_estimate(request, db, proposal, asked)


@router.post("/measure-seeds")
def start_seed_facts(
    request: Request,
    _: Admin,
    project: ThisProject,
    asked: Annotated[MeasureSeedsIn, Form()],
    db: Db,
) -> Response:
    proposal = propose_seed_facts(db, project, get_setup(db, project.id), asked)
    return _start_and_show(request, db, project, proposal, asked)


def _seed_menus(db: Session, project: Project) -> dict[str, Any]:
    seeds = [row for row in count_seeds(db, project) if not row.benchmark]
    return {
        "sources": sorted({row.source for row in seeds if row.source}),
        "splits": sorted({row.split for row in seeds if row.split}),
    }


def _start_and_show(
    request: Request, db: Session, project: Project, proposal: Proposal, asked: Spending
) -> Response:
    run_id = start_run(db, proposal, asked).run_id
    return redirect(request, f"/projects/{project.slug}/runs/{run_id}")
