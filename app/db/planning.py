"""Keeping query plans right while tables grow faster than Postgres updates its statistics.

A connection keeps its plans, including those that check foreign keys. One that was made when a
table was small goes on scanning the whole table until that is next analysed.
"""

from collections.abc import Collection
from typing import Any

import psycopg
from sqlalchemy import Exists, SQLColumnExpression, literal_column, select, text
from sqlalchemy.orm import Session

from app.db.base import Base

# Fewer rows than this cost less under an old plan than it costs to plan again.
_BULK_ROWS = 100


def plan_long_lists_afresh(cursor: Any, statement: str, values: Any, *_: object) -> bool:
    """Execute a statement that has a long list without preparing it, and say whether it had one.

    A prepared statement's plan takes every list for a short one, and reads it through for each row.
    """
    given = values.values() if isinstance(values, dict) else values
    is_long = any(isinstance(each, list) and len(each) >= _BULK_ROWS for each in given)
    if not is_long or isinstance(cursor, psycopg.ServerCursor):
        return False
    cursor.execute(statement, values, prepare=False)
    return True


def prefer_indexes(db: Session) -> None:
    """For the rest of this transaction, scan a whole table only where no index can serve."""
    db.execute(text("SET LOCAL enable_seqscan = off"))


def exists_by_lookup(*conditions: SQLColumnExpression[bool]) -> Exists:
    """Like `exists().where(...)`, but looked up for each outer row, and never made into a join.

    This is for conditions on a value that may be newer than the statistics, such as a model's name.
    Postgres would expect one such row, and compare every outer row with all that there are.
    """
    return select(literal_column("1")).where(*conditions).offset(literal_column("0")).exists()


def plan_for_bulk_write(db: Session, rows: int) -> None:
    """If there are many rows, make the rest of this transaction use indexes."""
    if rows >= _BULK_ROWS:
        prefer_indexes(db)
        db.execute(text("DISCARD PLANS"))


def replan_after_growth(db: Session, tables: Collection[str]) -> None:
    """Make every connection plan again for these tables, once this transaction commits.

    A small sample of their keys is enough for that. Autovacuum gathers the full statistics later.
    """
    keys = [
        f"{table.name} ({', '.join(table.primary_key.columns.keys())})"
        for table in Base.metadata.tables.values()
        if table.name in tables
    ]
    if keys:
        db.execute(text("SET LOCAL default_statistics_target = 1"))
        db.execute(text(f"ANALYZE (SKIP_LOCKED) {', '.join(keys)}"))
        db.execute(text("SET LOCAL default_statistics_target = DEFAULT"))
