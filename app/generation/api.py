from fastapi import APIRouter

from app.accounts.access import Admin
from app.catalog.lookups import ThisProject
from app.generation.extract_facts import (
    MeasureIn,
    Measuring,
    count_missing,
    propose_measuring,
    start_measuring,
)
from app.generation.generate_variants import GenerateIn, propose_generation, setup_for
from app.generation.score_figures import ScoreIn, propose_scoring
from app.generation.seed_facts import MeasureSeedsIn, propose_seed_facts
from app.runs.control import (
    start_run,
)
from app.runs.estimates import Estimate, estimate_run
from app.runs.model_setup import get_setup
from app.runs.progress import Progress, run_progress
from app.site.database import Db

router = APIRouter(tags=["runs"])


@router.post("/projects/{project}/runs/estimate")
def estimate_generation(_: Admin, project: ThisProject, asked: GenerateIn, db: Db) -> Estimate:
    """Say what a run would cost. No model is called."""
    return estimate_run(db, propose_generation(db, project, setup_for(db, project, asked), asked))


@router.post("/projects/{project}/runs", status_code=202)
def start_generation(_: Admin, project: ThisProject, asked: GenerateIn, db: Db) -> Progress:
    """Start making variants. What an earlier run has paid for is not paid for again."""
    proposal = propose_generation(db, project, setup_for(db, project, asked), asked)
    return run_progress(db, start_run(db, proposal, asked))


@router.post("/projects/{project}/scoring/estimate")
def estimate_scoring(_: Admin, project: ThisProject, asked: ScoreIn, db: Db) -> Estimate:
    """Say what scoring alone would cost. No model is called."""
    return estimate_run(db, propose_scoring(db, project, get_setup(db, project.id), asked))


@router.post("/projects/{project}/scoring", status_code=202)
def start_scoring(_: Admin, project: ThisProject, asked: ScoreIn, db: Db) -> Progress:
    """Start a run that scores the figures which a model has not yet scored."""
    proposal = propose_scoring(db, project, get_setup(db, project.id), asked)
    return run_progress(db, start_run(db, proposal, asked))


@router.post("/projects/{project}/measuring", status_code=202)
def post_measuring(
    _: Admin, project: ThisProject, db: Db, asked: MeasureIn | None = None
) -> Measuring:
    """Check answers and figures. A run states missing facts, and solves the unconfirmed blind."""
    return start_measuring(db, project, asked or MeasureIn())


@router.post("/projects/{project}/measuring/estimate")
def estimate_stating(
    _: Admin, project: ThisProject, db: Db, asked: MeasureIn | None = None
) -> Estimate:
    """Say what the missing facts and blind solves would cost. No model is called."""
    setup = get_setup(db, project.id)
    asked = asked or MeasureIn()
    missing = count_missing(db, project, setup, asked)
    return estimate_run(db, propose_measuring(db, project, setup, asked, missing))


@router.post("/projects/{project}/seeds/measuring", status_code=202)
def start_stating_seeds(
    _: Admin, project: ThisProject, db: Db, asked: MeasureSeedsIn | None = None
) -> Progress:
    """Start a run that states the facts of seeds which have none, and verifies their answers."""
    asked = asked or MeasureSeedsIn()
    proposal = propose_seed_facts(db, project, get_setup(db, project.id), asked)
    return run_progress(db, start_run(db, proposal, asked))


@router.post("/projects/{project}/seeds/measuring/estimate")
def estimate_stating_seeds(
    _: Admin, project: ThisProject, db: Db, asked: MeasureSeedsIn | None = None
) -> Estimate:
    """Say what stating the seeds' facts would cost. No model is called."""
    setup = get_setup(db, project.id)
    return estimate_run(db, propose_seed_facts(db, project, setup, asked or MeasureSeedsIn()))
