"""Writing many rows at once."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from psycopg import sql
from sqlalchemy import (
    ARRAY,
    BigInteger,
    ColumnElement,
    TextClause,
    any_,
    bindparam,
    cast,
    literal,
    select,
    text,
)
from sqlalchemy.orm import QueryableAttribute, Session

from app.db.engine import driver_connection

# A list of ids. It is behind a SELECT, or Postgres would plan again for each number of them.
IDS = cast(select(bindparam("ids", type_=ARRAY(BigInteger))).scalar_subquery(), ARRAY(BigInteger))


def copy_rows(db: Session, table: str, columns: Sequence[str], rows: Iterable[Any]) -> None:
    names = sql.SQL(", ").join(map(sql.Identifier, columns))
    statement = sql.SQL("COPY {} ({}) FROM STDIN").format(sql.Identifier(table), names)
    with driver_connection(db).cursor() as cursor, cursor.copy(statement) as copy:
        for row in rows:
            copy.write_row(row)


def fresh_ids(db: Session, table: str, expected: int) -> Iterator[int]:
    """Ids for rows that refer to each other before they are written. None is taken until needed."""
    query = (
        "SELECT array_agg(nextval((SELECT pg_get_serial_sequence(%s, 'id')::regclass)))"
        " FROM generate_series(1, %s)"
    )
    while True:
        for (ids,) in driver_connection(db).execute(query, (table, max(expected, 1)), binary=True):
            yield from ids


def among(
    column: QueryableAttribute[Any] | ColumnElement[Any], ids: Iterable[int]
) -> ColumnElement[bool]:
    """Like IN, but one parameter and one statement for any number of ids."""
    return column == any_(literal(list(ids), ARRAY(BigInteger)))


def with_ids(statement: str, *ids: Iterable[int]) -> TextClause:
    """Bind lists of ids to a statement's parameters `:a`, `:b`, `:c` and so on."""
    lists = zip("abcdefgh", map(list, ids), strict=False)
    return text(statement).bindparams(*(bindparam(*each, ARRAY(BigInteger)) for each in lists))
