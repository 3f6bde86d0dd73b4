import psycopg
import pytest
from sqlalchemy import text

from app.db.bulk import with_ids
from app.db.engine import transaction
from app.db.planning import plan_for_bulk_write
from tests.support.records import seed, store, variant


def test_only_a_bulk_write_turns_scans_off_and_only_for_itself(database):
    for rows, expected in ((1, "on"), (5000, "off"), (1, "on")):
        with transaction() as db:
            plan_for_bulk_write(db, rows)
            assert db.scalar(text("SHOW enable_seqscan")) == expected


@pytest.mark.parametrize(("ids", "is_prepared"), [(3, True), (5000, False)])
def test_a_statement_with_a_long_list_is_planned_for_that_list(database, ids, is_prepared):
    statement = f"SELECT {ids} = ANY (:a)"
    prepared = text("SELECT count(*) FROM pg_prepared_statements WHERE statement LIKE :start")
    with transaction() as db:
        for _ in range(12):
            assert db.scalar(with_ids(statement, range(1, ids + 1)))
        assert db.scalar(prepared, {"start": f"SELECT {ids} = ANY%"}) == is_prepared


def test_a_bulk_write_drops_a_foreign_keys_plan_for_a_small_table(database):
    scans = text("SELECT pg_stat_get_xact_numscans('parents'::regclass)")
    with transaction() as db:
        for statement in (
            "CREATE TEMP TABLE parents (id int PRIMARY KEY)",
            "CREATE TEMP TABLE children (parent int REFERENCES parents)",
            "INSERT INTO parents VALUES (0)",
            "ANALYZE parents",
            "INSERT INTO children SELECT 0 FROM generate_series(1, 20)",
        ):
            db.execute(text(statement))
        before = db.scalar(scans)
        assert before >= 20
        plan_for_bulk_write(db, 500)
        for table in ("parents", "children"):
            db.execute(text(f"INSERT INTO {table} SELECT generate_series(1, 500)"))
        assert db.scalar(scans) == before
        db.rollback()


def test_other_connections_plan_again_after_an_import(database, project):
    store(project, seed("first", variant("first")))
    with psycopg.connect(database, autocommit=True) as other:
        other.execute("VACUUM FULL ANALYZE variants")
        other.execute("PREPARE one AS SELECT * FROM variants WHERE id = 1")
        assert "Seq Scan" in other.execute("EXPLAIN EXECUTE one").fetchone()[0]
        store(project, *(seed(f"s{n}", variant(f"v{n}", candidates=[])) for n in range(1000)))
        assert "Index Scan" in other.execute("EXPLAIN EXECUTE one").fetchone()[0]


def test_a_search_turns_scans_off_and_a_plain_list_does_not(client, make_variant, count_queries):
    make_variant("v")
    for query, expected in (({}, False), ({"q": "problem"}, True)):
        with count_queries() as statements:
            assert client.get("/api/v1/projects/p/variants", params=query).status_code == 200
        assert any("enable_seqscan" in each for each in statements) == expected


def test_only_the_index_of_names_can_look_a_seed_up_by_its_name(database):
    """With no statistics Postgres may take any index that could serve, and read a whole project."""
    look_up = "EXPLAIN SELECT id FROM seeds WHERE project_id = 1 AND "
    names = "SELECT conname FROM pg_constraint WHERE conrelid = 'seeds'::regclass AND contype = 'u'"
    with transaction() as db:

        def plan(condition):
            return " ".join(db.scalars(text(look_up + condition)))

        db.execute(text("SET LOCAL enable_seqscan = off"))
        db.execute(text(f"ALTER TABLE seeds DROP CONSTRAINT {db.scalar(text(names))}"))
        assert "Seq Scan" in plan("source = 's' AND key = 'k'")
        assert "seeds_question_idx" in plan("hashtext(question) = 7")
        assert "seeds_by_group_idx" in plan("source = 's' AND coalesce(split, '') = ''")
        db.rollback()
