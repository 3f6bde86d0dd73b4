"""`figproof measure`."""

import json
from typing import Annotated, Any

import typer

from app.catalog.command_options import ProjectName, in_project
from app.console.options import AsJson, checked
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

_SEED_WORDS = {
    "due": "yet to be verified",
    "verified": "verified",
    "contradicted": "contradicted by their facts",
    "open": "left open by their facts",
    "unknown": "that cannot be told",
    "no_facts": "with no facts",
}


def measure(
    project: ProjectName,
    seeds: Annotated[
        bool, typer.Option("--seeds", help="State the seeds' facts, and verify their answers.")
    ] = False,
    model: Annotated[str | None, typer.Option(help="The model for both stages.")] = None,
    solve_model: Annotated[str | None, typer.Option(help="For the blind solves alone.")] = None,
    concurrency: Concurrency = None,
    budget: Budget = None,
    source: Source = None,
    split: Annotated[str | None, typer.Option(help="With --seeds: only this split.")] = None,
    limit: Annotated[int | None, typer.Option(help="With --seeds: at most this many.")] = None,
    run: MadeBy = None,
    price: PriceText = None,
    name: RunName = None,
    dry_run: DryRun = False,
    as_json: AsJson = False,
) -> None:
    """Check each variant's answer and figures, imported ones too.

    One text call states the facts of each variant that has none. An answer that the checks cannot
    confirm is solved again, from the question and the picked figure alone.

    With --seeds, one call states the facts of each seed that has none, from its text and diagram.
    """
    from app.checks.due_checks import finish_measuring, measure_on_request
    from app.checks.outcome_counts import count_outcomes
    from app.console.progress_bars import waiting_bar
    from app.db.startup import open_database
    from app.errors import BadInput
    from app.generation.extract_facts import (
        MeasureIn,
        chosen_variants,
        count_missing,
        measuring_models,
        propose_measuring,
    )
    from app.llm.endpoint import find_endpoint
    from app.runs.model_setup import get_setup
    from app.runs.terminal import require_success, run_or_estimate, run_proposal, summarise

    spending = {"name": name, "concurrency": concurrency, "budget": budget}
    if seeds:
        if solve_model or run:
            raise BadInput("--solve-model and --run are for variants, and do not go with --seeds.")
        options = {"model": model, "source": source, "split": split, "limit": limit, **spending}
        _measure_seeds(project, options, price, dry_run=dry_run, as_json=as_json)
        return
    if split or limit:
        raise BadInput("--split and --limit go only with --seeds.")
    asked = checked(
        MeasureIn, model=model, solve_model=solve_model, source=source, run=run, **spending
    )
    with open_database():
        with in_project(project) as (db, found):
            setup, chosen = get_setup(db, found.id), chosen_variants(found, asked)
            set_price(setup, price, *measuring_models(setup, asked))
            if not dry_run:
                measure_on_request(db, found.id, chosen)
        # The checks come first, since they decide which answers need a call, and with which figure.
        if not dry_run:
            with waiting_bar("Measuring", "variants") as show_waiting:
                finish_measuring(found.id, show_waiting)
        with in_project(project) as (db, found):
            missing = count_missing(db, found, setup, asked)
            proposal = propose_measuring(db, found, setup, asked, missing)
        if dry_run:
            run_or_estimate(proposal, asked, dry_run=True, as_json=as_json)
            return
        calling = missing.either and find_endpoint()
        progress = run_proposal(proposal, asked, quiet=as_json) if calling else None
        with in_project(project) as (db, found):
            outcomes = count_outcomes(db, found, chosen)
        if as_json:
            paid = progress.model_dump(mode="json") if progress else None
            print(json.dumps(outcomes.model_dump() | {"run": paid}))
        else:
            print(f"{summarise(progress)}\n{outcomes}" if progress else outcomes)
        if progress:
            require_success(progress.id)
    if missing.unsolved and not calling:
        typer.echo(f"Answers that wait for a model to solve them: {missing.unsolved:,}.", err=True)
    if missing.unstated and not calling:
        raise BadInput(
            f"{missing.unstated:,} of the variants have no facts, so their answers and givens "
            "were not checked. Set OPENAI_API_KEY, or OPENAI_BASE_URL, for a model to state them."
        )


def _measure_seeds(
    project: str, options: dict[str, Any], price: str | None, *, dry_run: bool, as_json: bool
) -> None:
    from app.checks.seed_verification import count_verifications, finish_verifying
    from app.console.progress_bars import waiting_bar
    from app.db.startup import open_database
    from app.errors import BadInput
    from app.generation.seed_choice import choose_seeds
    from app.generation.seed_facts import MeasureSeedsIn, propose_seed_facts
    from app.llm.endpoint import find_endpoint
    from app.runs.model_setup import get_setup
    from app.runs.terminal import require_success, run_or_estimate, run_proposal, summarise

    asked = checked(MeasureSeedsIn, **options)
    with open_database():
        with in_project(project) as (db, found):
            setup = get_setup(db, found.id)
            set_price(setup, price, asked.model or setup.simplify_model)
            proposal = propose_seed_facts(db, found, setup, asked)
            is_needed = db.scalar(proposal.subjects.limit(1))
        if dry_run:
            run_or_estimate(proposal, asked, dry_run=True, as_json=as_json)
            return
        calling = is_needed and find_endpoint()
        progress = run_proposal(proposal, asked, quiet=as_json) if calling else None
        with waiting_bar("Verifying", "seeds") as show_waiting:
            finish_verifying(found.id, show_waiting)
        with in_project(project) as (db, found):
            counts = count_verifications(db, choose_seeds(found.id, asked).limit(None))
        if as_json:
            print(json.dumps({**counts, "run": progress and progress.model_dump(mode="json")}))
        else:
            if progress:
                print(summarise(progress))
            some = [f"{count:,} {_SEED_WORDS[state]}" for state, count in counts.items() if count]
            print(f"Seeds that runs may use: {', '.join(some) or 'none'}.")
        if progress:
            require_success(progress.id)
    if is_needed and not calling:
        raise BadInput(
            "Some seeds have no facts. Set OPENAI_API_KEY, or OPENAI_BASE_URL, for a model to "
            "state them."
        )
