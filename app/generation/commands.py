"""`figproof generate` and `figproof score`."""

from typing import Annotated

import typer

from app.catalog.command_options import ProjectName, in_project
from app.command_hints import figproof_command
from app.console.options import AsJson, checked
from app.errors import BadInput
from app.runs.command_options import (
    Budget,
    Concurrency,
    DryRun,
    MadeBy,
    PriceText,
    RunName,
    Source,
    set_price,
)

_RECIPES = (
    "derived (by deduction, with no model or key), measured (a model, with checks of its answers "
    "and figures), or paper (as published)."
)
StageModel = Annotated[str | None, typer.Option(help="The model for this stage alone.")]


def generate(
    project: ProjectName,
    recipe: Annotated[
        str | None,
        typer.Option(help=_RECIPES),
    ] = None,
    language: Annotated[str | None, typer.Option(help="en or zh, for the derived recipe.")] = None,
    model: Annotated[str | None, typer.Option(help="The model for every stage.")] = None,
    concurrency: Concurrency = None,
    budget: Budget = None,
    source: Source = None,
    split: Annotated[
        str | None, typer.Option(help="Only this split. By default, all but val.")
    ] = None,
    limit: Annotated[int | None, typer.Option(help="Take no more seeds than this.")] = None,
    shuffle: Annotated[
        int | None, typer.Option(metavar="NUMBER", help="Seed a random order, to take a sample.")
    ] = None,
    variants: Annotated[int | None, typer.Option(help="N: variants for each seed.")] = None,
    candidates: Annotated[int | None, typer.Option(help="K: figures for each variant.")] = None,
    difficulty: Annotated[str | None, typer.Option(help="easier or harder.")] = None,
    subject: Annotated[str | None, typer.Option(help="geometry, chart or plot.")] = None,
    simplify_model: StageModel = None,
    draw_model: StageModel = None,
    score_model: StageModel = None,
    solve_model: StageModel = None,
    price: PriceText = None,
    name: RunName = None,
    dry_run: DryRun = False,
    as_json: AsJson = False,
) -> None:
    """Make variants of seeds, and draw and score their figures.

    What is left out comes from the project's settings. The same command again does only what is
    missing.
    """
    from app.db.startup import open_database
    from app.generation.generate_variants import (
        GenerateIn,
        first_prompt,
        propose_generation,
        setup_for,
    )
    from app.llm.endpoint import NO_MODEL, find_endpoint
    from app.runs.model_setup import Setup
    from app.runs.terminal import run_or_estimate

    choice = {"source": source, "split": split, "limit": limit, "shuffle": shuffle}
    spending = {"name": name, "concurrency": concurrency, "budget": budget}
    method = {"recipe": recipe, "model": model, "language": language, "difficulty": difficulty}
    counts = {"variants": variants, "candidates": candidates}
    asked = checked(GenerateIn, **method, **counts, **choice, **spending)
    with open_database():
        with in_project(project) as (db, found):
            setup = checked(
                Setup,
                setup_for(db, found, asked).model_dump(),
                subject=subject,
                simplify_model=simplify_model,
                draw_model=draw_model,
                score_model=score_model,
                solve_model=solve_model,
            )
            set_price(setup, price, *setup.stage_models)
            proposal = propose_generation(db, found, setup, asked)
            prompt = first_prompt(db, proposal)
        # The prompt is longer than a screen, and would push the estimate out of sight.
        if dry_run and prompt and not as_json:
            print(f"The first prompt:\n\n{prompt}\n")
        if proposal.plan.stages and not (dry_run or find_endpoint()):
            raise BadInput(f"{NO_MODEL} Or use --recipe derived, which needs none.")
        progress = run_or_estimate(proposal, asked, dry_run=dry_run, as_json=as_json)
    if not (dry_run or as_json or (progress and progress.why_nothing)):
        print(f"Next, review them: {figproof_command('serve')}")


def score(
    project: ProjectName,
    model: Annotated[str | None, typer.Option(help="By default, the project's.")] = None,
    concurrency: Concurrency = None,
    budget: Budget = None,
    source: Source = None,
    run: MadeBy = None,
    price: PriceText = None,
    name: RunName = None,
    dry_run: DryRun = False,
    as_json: AsJson = False,
) -> None:
    """Score the figures that a model has not yet scored."""
    from app.db.startup import open_database
    from app.generation.score_figures import ScoreIn, propose_scoring
    from app.runs.model_setup import get_setup
    from app.runs.terminal import run_or_estimate

    spending = {"name": name, "concurrency": concurrency, "budget": budget}
    asked = checked(ScoreIn, model=model, source=source, run=run, **spending)
    with open_database():
        with in_project(project) as (db, found):
            setup = get_setup(db, found.id)
            set_price(setup, price, asked.model or setup.score_model)
            proposal = propose_scoring(db, found, setup, asked)
        run_or_estimate(proposal, asked, dry_run=dry_run, as_json=as_json)
