"""Real Postgres: one server for the test run, emptied before each test that uses it."""

import os
import secrets
import shutil
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

import psycopg
import pytest
from sqlalchemy import event, select, text

from app.accounts.models import Role
from app.accounts.people import ensure_user
from app.catalog.models import Project, Variant
from app.catalog.projects import create_project
from app.catalog.variant_items import load_items
from app.db.embedded import EmbeddedPostgres
from app.db.engine import connect, disconnect, get_engine, transaction
from app.db.migrate import migrate
from tests.support.forked_commands import run_forked
from tests.support.records import seed, store, variant

FIGPROOF = str(Path(sys.executable).with_name("figproof"))


@contextmanager
def reachable_folder():
    """pytest's own folders are private, and as root Postgres runs as another user."""
    folder = Path(tempfile.mkdtemp(prefix="figproof-test-"))
    folder.chmod(0o755)
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def wipe():
    with transaction() as db:
        tables = db.scalars(text("SELECT tablename FROM pg_tables WHERE schemaname = 'public'"))
        deletes = [f"DELETE FROM {name}" for name in tables if name != "alembic_version"]
        db.execute(text(";".join(["SET LOCAL session_replication_role = replica", *deletes])))


def _skip_disk_flushes(url):
    """This database is thrown away. The tests of crashes have servers of their own."""
    with psycopg.connect(url, autocommit=True) as connection:
        connection.execute("ALTER SYSTEM SET fsync = off")
        connection.execute("SELECT pg_reload_conf()")


@pytest.fixture
def home():
    with reachable_folder() as folder:
        yield folder


@pytest.fixture(scope="session")
def postgres():
    with reachable_folder() as folder:
        server = EmbeddedPostgres(folder)
        with server.in_use():
            _skip_disk_flushes(server.url)
            connect(server.url)
            migrate()
            yield server
            disconnect()


@pytest.fixture
def database(postgres):
    """The URL of the migrated, empty database that this process is connected to."""
    wipe()
    return postgres.url


@pytest.fixture
def blank_database(postgres):
    """The URL of a database with no tables."""
    name = f"blank_{secrets.token_hex(4)}"
    with psycopg.connect(postgres.url, autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}")
    return postgres.url.replace("/postgres?", f"/{name}?")


@pytest.fixture
def project(database):
    with transaction() as db:
        return create_project(db, "p")


@pytest.fixture
def make_user(database):
    def make(name, role="reviewer"):
        with transaction() as db:
            return ensure_user(db, name, Role(role))

    return make


@pytest.fixture
def admin(make_user):
    return make_user("admin", "admin")


@pytest.fixture
def item(project):
    """The variant with this key, as it stands now."""

    def load(key):
        with transaction() as db:
            ids = select(Variant.id).where(Variant.project_id == project.id, Variant.key == key)
            return load_items(db, db.get_one(Project, project.id), db.scalars(ids).all())[0]

    return load


@pytest.fixture
def make_variant(project, item):
    def make(key, scores=(0.95,), **fields):
        assert store(project, seed(f"of-{key}", variant(key, scores, **fields))).errors == []
        return item(key)

    return make


@contextmanager
def _listening(moment, listener):
    event.listen(get_engine(), moment, listener)
    try:
        yield
    finally:
        event.remove(get_engine(), moment, listener)


@pytest.fixture
def count_queries(database):
    @contextmanager
    def count():
        statements = []

        def note(connection, cursor, statement, *_):
            statements.append(statement)

        with _listening("before_cursor_execute", note):
            yield statements

    return count


@pytest.fixture
def count_fetched(database):
    """List how many rows each statement sends back to Python."""

    @contextmanager
    def count():
        rows = []

        def note(connection, cursor, *_):
            if cursor.description:
                rows.append(cursor.rowcount)

        with _listening("after_cursor_execute", note):
            yield rows

    return count


@pytest.fixture
def count_rows(database):
    """List how many rows Postgres handles for each SELECT, in all the nodes of its plan."""

    def handled(node):
        removed = sum(count for name, count in node.items() if name.startswith("Rows Removed"))
        own = (node["Actual Rows"] + removed) * node["Actual Loops"]
        return own + sum(map(handled, node.get("Plans", ())))

    @contextmanager
    def count():
        rows = []

        def note(connection, cursor, statement, parameters, *_):
            if statement.lstrip().startswith("SELECT"):
                cursor.execute(f"EXPLAIN (ANALYZE, FORMAT JSON) {statement}", parameters)
                rows.append(handled(cursor.fetchone()[0][0]["Plan"]))

        with _listening("before_cursor_execute", note):
            yield rows

    return count


@pytest.fixture
def figproof(database):
    """Run the real command on the test database."""

    def run(*arguments, **environment):
        on_database = os.environ | {"FIGPROOF_DATABASE_URL": database}
        return run_forked(on_database | environment, *arguments)

    return run
