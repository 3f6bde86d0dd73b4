"""Runs against the scripted model server."""

import pytest
from sqlalchemy import select

from app.catalog.models import Project, Variant
from app.catalog.variant_items import load_items
from app.db.engine import transaction
from app.generation.generate_variants import GenerateIn, propose_generation, setup_for
from app.jobs.worker import working
from app.runs import step_job
from app.runs.control import get_execution, start_run
from app.runs.job_queue import calls_queue
from app.runs.model_setup import Setup, save_setup
from app.runs.models import Step
from app.runs.progress import run_progress
from tests.support.commands import eventually
from tests.support.model_scripts import made_up
from tests.support.model_server import ModelServer
from tests.support.records import data_uri, png, seed, store


@pytest.fixture
def model(monkeypatch):
    """A server that makes its replies up. This process and its commands have its key."""
    monkeypatch.setattr(step_job, "FIRST_BACKOFF_SECONDS", 0.002)
    with ModelServer(made_up).running() as server:
        for name, value in server.environment.items():
            monkeypatch.setenv(name, value)
        yield server


@pytest.fixture
def worker(database, model):
    """Does whatever runs are started during the test."""
    import app.runs.tasks  # noqa: F401

    with working([calls_queue()]):
        yield


def add_seeds(project, count, first=0, **fields):
    numbers = range(first, first + count)
    records = (seed(f"s{number}", image=data_uri(png(number)), **fields) for number in numbers)
    assert store(project, *records).errors == []


def configure(project, **settings):
    with transaction() as db:
        save_setup(db, project.id, Setup(**{"recipe": "paper"} | settings))


def start(project, **fields):
    asked = GenerateIn(**{"recipe": "paper"} | fields)
    with transaction() as db:
        proposal = propose_generation(db, project, setup_for(db, project, asked), asked)
        return start_run(db, proposal, asked).run_id


def progress_of(run_id):
    with transaction() as db:
        return run_progress(db, get_execution(db, run_id))


def settled(run_id):
    """Its progress, once it has stopped and none of its jobs is left."""

    def stopped():
        with transaction() as db:
            busy = db.scalar(select(Step.id).filter_by(run_id=run_id, state="admitted").limit(1))
        return not busy and (now := progress_of(run_id)).state != "running" and now

    return eventually(stopped, 120)


def items_of(project):
    with transaction() as db:
        ids = select(Variant.id).filter_by(project_id=project.id).order_by(Variant.id)
        return load_items(db, db.get_one(Project, project.id), db.scalars(ids).all())
