"""Starting a run from a command, and working on it there until it ends."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from app.catalog.models import Project
from app.command_hints import figproof_command
from app.console.progress_bars import transient_bar
from app.db.engine import transaction
from app.errors import FigproofError
from app.formatting import dollars, duration
from app.jobs.queue import Queue
from app.jobs.worker import working
from app.runs.control import Proposal, get_execution, start_run
from app.runs.estimates import Estimate, estimate_run
from app.runs.kinds import get_kind
from app.runs.model_setup import Spending
from app.runs.models import Execution, RunState
from app.runs.overview import Overview
from app.runs.progress import Progress, run_failures, run_progress, unfollowed_scorer
from app.runs.steps import halt

_LOOK_SECONDS = 0.2
_LOG_SECONDS = 10
_INTERRUPTED = "Its command was interrupted."


def say(line: str) -> None:
    print(line, file=sys.stderr, flush=True)


def describe_estimate(estimate: Estimate, concurrency: int) -> str:
    unit = estimate.unit.removesuffix("s") if estimate.to_do == 1 else estimate.unit
    heading = f"{estimate.to_do:,} {unit} to do"
    if finished := estimate.chosen - estimate.to_do:
        heading += f" of the {estimate.chosen:,} chosen (earlier runs finished {finished:,})"
    if not estimate.stages:
        return f"{heading}, with no model and at no cost."
    cost = "at an unknown cost" if estimate.cost is None else f"about {dollars(estimate.cost)}"
    seconds = estimate.seconds(concurrency)
    lines = [
        f"{heading}: {estimate.calls:,} calls, {cost}"
        + (f", {duration(seconds)}" if seconds else "")
        + "."
        + (f" {estimate.reused:,} more replies are already paid for." if estimate.reused else "")
    ]
    lines += [
        f"  {each.stage:<10}{each.calls:>9,} calls {dollars(each.cost):>10}  {each.model}, "
        f"prompt {each.prompt_version}{'' if each.measured else ', tokens guessed'}"
        for each in estimate.stages
        if each.calls
    ]
    return "\n".join(lines)


def run_or_estimate(
    proposal: Proposal, spending: Spending, *, dry_run: bool, as_json: bool
) -> Progress | None:
    """Run a proposal and print the result or, for a dry run, print only its estimate."""
    if _is_all_done(proposal):
        print("null" if as_json else proposal.nothing)
    elif dry_run:
        with transaction() as db:
            estimate = estimate_run(db, proposal)
        words = describe_estimate(estimate, spending.concurrency)
        print(estimate.model_dump_json() if as_json else words)
    else:
        progress = run_proposal(proposal, spending, quiet=as_json)
        print(progress.model_dump_json() if as_json else summarise(progress))
        require_success(progress.id)
        return progress
    return None


def _is_all_done(proposal: Proposal) -> bool:
    """Tell whether no subject needs work, for the kinds of run in which that is no error."""
    with transaction() as db:
        return get_kind(proposal.plan.kind).repeats and not db.scalar(proposal.subjects.limit(1))


def run_proposal(proposal: Proposal, spending: Spending, *, quiet: bool = False) -> Progress:
    """Show the estimate, start the run, and follow it."""
    with attending() as attend:
        with transaction() as db:
            estimate = estimate_run(db, proposal)
            run_id = attend(start_run(db, proposal, spending).run_id)
        if not quiet:
            say(describe_estimate(estimate, spending.concurrency))
        return follow(run_id, quiet=quiet)


@contextmanager
def attending() -> Iterator[Callable[[int], int]]:
    """Pause a run if its command ends early, since nothing else may be there to work on it.

    Pass the run's id to the function that this yields, before committing its start.
    """
    attended = []

    def attend(run_id: int) -> int:
        attended.append(run_id)
        return run_id

    try:
        yield attend
    except (KeyboardInterrupt, BrokenPipeError):
        if not attended:
            raise
        with transaction() as db:
            halt(db, attended[0], _INTERRUPTED)
            started = db.get(Execution, attended[0])
        if started:
            _require_done(_look(attended[0]))
        raise


def follow(run_id: int, *, quiet: bool = False) -> Progress:
    """Work on a run until it ends, and raise if it stops early.

    It may have ended with failures. Print its results, and then call `require_success`.
    """
    import app.runs.batch_task
    import app.runs.tasks  # noqa: F401  Importing them registers the tasks.

    with transaction() as db:
        queue = get_execution(db, run_id).queue
    with working([queue]):
        try:
            _watch(run_id, quiet)
        except KeyboardInterrupt:
            with transaction() as db:
                halt(db, run_id, _INTERRUPTED)
            if queue != Queue.DERIVING:
                say("Pausing, once the calls in flight are answered. Ctrl-C again abandons them.")
    progress = _look(run_id)
    _require_done(progress)
    _mention_unfollowed_scorer(progress)
    if progress.why_nothing:
        say(progress.why_nothing)
    return progress


def _require_done(progress: Progress) -> None:
    if progress.state == RunState.DONE:
        return
    words = [f"Run {progress.id} is {progress.state}.", progress.cause]
    if progress.failed:
        words.append(f"{progress.failed:,} of {progress.total:,} {progress.unit} had a failure.")
    if progress.state == RunState.PAUSED:
        words.append(f"`{figproof_command(f'runs resume {progress.id}')}` goes on from here")
        words.append("(--budget sets a new total)." if progress.budget else "with this run.")
    does = "pays only for" if progress.stages else "does only"
    words.append(f"The same command again starts a new run, which {does} what is missing.")
    raise FigproofError(" ".join(filter(None, words)))


def _look(run_id: int) -> Progress:
    with transaction() as db:
        return run_progress(db, get_execution(db, run_id))


def _watch(run_id: int, quiet: bool) -> None:
    logged = time.monotonic()
    with transient_bar(quiet=quiet, bar_first=True) as display:
        bar = display.add_task("")
        while (now := _look(run_id)).state == RunState.RUNNING:
            done, total = (now.answered, now.expected) if now.stages else (now.done, now.total)
            display.update(bar, completed=done, total=total, description=_line(now))
            if not (quiet or sys.stderr.isatty()) and time.monotonic() > logged + _LOG_SECONDS:
                logged = time.monotonic()
                say(_line(now))
            time.sleep(min(_LOOK_SECONDS + (now.seconds_left or 0) / 50, 1))


def _line(now: Progress) -> str:
    parts = [
        f"{now.done + now.failed:,}/{now.total:,} {now.unit}",
        f"{now.answered:,}/{now.expected:,} calls" if now.stages else "",
        f"{now.made.variants:,} variants" if now.made and not now.stages else "",
        f"{now.failed:,} failed" if now.failed else "",
        "" if now.cost is None or not now.stages else dollars(now.cost),
        f"the server asks for a wait of {duration(now.retry_after)}" if now.retry_after else "",
        "" if now.seconds_left is None else f"{duration(now.seconds_left)} left",
    ]
    return ", ".join(filter(None, parts))


def _mention_unfollowed_scorer(progress: Progress) -> None:
    with transaction() as db:
        project_id = get_execution(db, progress.id).run.project_id
        project = db.get(Project, project_id) if project_id else None
    if project and (scorer := unfollowed_scorer(project, progress)):
        say(
            f"The filter follows {project.scorer}, so it ignores these scores by {scorer}. "
            "The project's settings can change that."
        )


def require_success(run_id: int) -> None:
    """Raise if any step of a run has failed, so that its command exits with an error."""
    with transaction() as db:
        failures = run_failures(db, get_execution(db, run_id))
    if not failures.first:
        return
    retry = figproof_command(f"runs retry {run_id}")
    progress, first = _look(run_id), failures.first[0]
    causes = ", ".join(f"{cause} ({count:,})" for cause, count in failures.by_cause.items())
    raise FigproofError(
        f"{progress.failed:,} of {progress.total:,} {progress.unit} had a failure: {causes}. "
        f"For {first.subject}: {first.message}\n`{retry}` retries only "
        "what failed. So does the same command again, in a new run."
    )


def summarise(progress: Overview) -> str:
    state = "retired" if progress.retired else progress.outcome
    if progress.retired and progress.state == RunState.CANCELLED:
        state = "cancelled and retired"
    parts = [f"{progress.done:,} of {progress.total:,} {progress.unit}"]
    if progress.failed:
        parts.append(f"{progress.failed:,} failed")
    if made := progress.made:
        parts += [f"{made.variants:,} variants", f"{made.accepted:,} accepted"]
    if stated := progress.stated:
        parts += [f"{stated.variants:,} with its facts", f"{stated.held:,} held"]
    cost = "cost unknown" if progress.cost is None else dollars(progress.cost)
    if progress.models:
        parts += [f"{progress.calls:,} calls", cost]
    name = f"Run {progress.id}"
    if progress.name != name:
        name += f" ({progress.name})"
    verb = "has" if state == "failed" else "is"
    return f"{name} {verb} {state}: {', '.join(parts)}."
