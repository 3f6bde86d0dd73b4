"""This process's connections to the database."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, Concatenate, ParamSpec, TypeVar

import orjson
import psycopg
from sqlalchemy import Engine, create_engine, event
from sqlalchemy.orm import Session

from app.db.planning import plan_long_lists_afresh

P = ParamSpec("P")
T = TypeVar("T")

POOL_SIZE = 24
MOST_CONNECTIONS = 40

PLANNER = "SET jit = off; SET random_page_cost = 1.1; SET timezone = UTC"
# Every search reads all that the search index has not yet sorted in, so that is kept short.
_SHORT_BACKLOG = "SET gin_pending_list_limit = '256kB'"

_engine: Engine | None = None
_url = ""


def connect(url: str) -> None:
    """Point this process at a database, given as libpq takes it."""
    global _engine, _url

    def open_connection() -> psycopg.Connection[Any]:
        connection = psycopg.connect(url, connect_timeout=10, client_encoding="utf8")
        # Planning the statements of a decision takes longer than running them, so keep plans early.
        connection.prepare_threshold = 1
        connection.execute(f"{PLANNER}; {_SHORT_BACKLOG}")
        connection.commit()
        return connection

    disconnect()
    _url = url
    _engine = create_engine(
        "postgresql+psycopg://",
        creator=open_connection,
        pool_size=POOL_SIZE,
        max_overflow=MOST_CONNECTIONS - POOL_SIZE,
        pool_pre_ping=True,
        pool_use_lifo=True,
        hide_parameters=True,
        json_deserializer=orjson.loads,
    )
    event.listen(_engine, "do_execute", plan_long_lists_afresh)


def disconnect() -> None:
    if _engine is not None:
        _engine.dispose()


def database_url() -> str:
    return _url


def get_engine() -> Engine:
    assert _engine is not None, "connect() comes first"
    return _engine


def new_session() -> Session:
    return Session(get_engine(), expire_on_commit=False)


@contextmanager
def transaction() -> Iterator[Session]:
    """Commits at the end of the block, unless it raises."""
    with new_session() as db:
        yield db
        db.commit()


@contextmanager
def repeatable_read() -> Iterator[Session]:
    """A transaction that sees the database as it stood at its first query.

    `LOCK TABLE` is no query, so a transaction that begins with it sees all that it waited for.
    """
    with transaction() as db:
        db.connection(execution_options={"isolation_level": "REPEATABLE READ"})
        yield db


async def in_transaction(
    work: Callable[Concatenate[Session, P], T], *args: P.args, **kwargs: P.kwargs
) -> T:
    """For coroutines: call `work` with a session, in a thread, and commit."""

    def run() -> T:
        with transaction() as db:
            return work(db, *args, **kwargs)

    return await asyncio.to_thread(run)


def driver_connection(db: Session) -> psycopg.Connection[Any]:
    """The psycopg connection under a session, in the same transaction."""
    connection = db.connection().connection.driver_connection
    assert isinstance(connection, psycopg.Connection)
    return connection
