"""Importing seeds' facts, and verifying their published answers."""

import json

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from sqlalchemy import select, text, update

from app.catalog.models import Seed
from app.checks import seed_verification
from app.checks.seed_verification import count_due, finish_verifying, stated
from app.db.engine import transaction
from app.jobs.queue import Queue
from app.jobs.worker import working
from tests.ingest.helpers import jsonl, read, write, zipped
from tests.ingest.project_state import state
from tests.support.commands import eventually
from tests.support.records import png
from tests.support.seed_facts import LEGS, stated_seed

API = "/api/v1/projects/p"
ANGLE_AT_C = 'PlanarAngle[{"A", "C", "B"}]'
NEARLY_15 = 'EuclideanDistance["A", "B"] + 3/100'
FORMALGEO = {
    "problem_id": 1,
    "problem_text_en": "As shown, AC=9, BC=12 and AC⊥BC. Find AB.",
    "problem_text_cn": "如图，AC=9，BC=12，AC⊥BC。求AB。",
    "goal_cdl": "Value(LengthOfLine(AB))",
    "problem_answer": "15",
}
STATEMENT = {
    "construction_cdl": ["Shape(AC,CB,BA)"],
    "text_cdl": ["Equal(LengthOfLine(AC),9)", "PerpendicularBetweenLine(AC,BC)"],
    "image_cdl": ["Equal(LengthOfLine(BC),12)"],
}
GEOMETRY3K = {
    "problem_text": "Find x.",
    "choices": ["13", "15"],
    "answer": "B",
    "data_type": "train",
}
LOGIC = {
    "dissolved_text_logic_form": ["Find(x)"],
    "diagram_logic_form": [
        "Equals(LengthOf(Line(A, C)), 9)",
        "Equals(LengthOf(Line(B, C)), 12)",
        "Equals(LengthOf(Line(A, B)), x)",
        "Perpendicular(Line(A, C), Line(B, C))",
    ],
    "line_instances": ["AB", "BC", "AC"],
    "point_positions": {"A": [0, 90], "B": [120, 0], "C": [0, 0]},
}


def send(client, *rows, **query):
    return client.post(f"{API}/ingest", params=query, content=jsonl(*rows)).json()


def only_seed():
    with transaction() as db:
        return db.scalars(select(Seed)).one()


def geometry3k(logic):
    files = {"data.json": json.dumps(GEOMETRY3K), "logic_form.json": logic}
    return {f"train/7/{name}": each for name, each in {**files, "img_diagram.png": png(1)}.items()}


@pytest.mark.parametrize(
    ("change", "outcome", "words"),
    [
        ({}, "verified", "The facts give 15 for AB."),
        ({"choices": ["13", "15 cm"], "answer": "B"}, "verified", "give 15"),
        ({"answer": "16", "value": "16"}, "contradicted", "the answer says 16"),
        ({"answer": "16"}, "contradicted", "The published answer is 16."),
        ({"value": None}, "verified", "give 15"),
        ({"value": None, "choices": ["13", "15 cm"], "answer": "B"}, "verified", "give 15"),
        ({"value": None, "answer": "16"}, "contradicted", "the answer says 16"),
        ({"value": None, "answer": "It is long."}, "unknown", "No goal with a value"),
        ({"value": None, "goal": ANGLE_AT_C, "answer": "90°"}, "verified", "give 90°"),
        ({"value": None, "goal": ANGLE_AT_C, "answer": "90"}, "verified", "give 90°"),
        ({"value": None, "answer": "B"}, "unknown", "No goal with a value"),
        ({"value": None, "goal": NEARLY_15, "answer": "15.0 cm"}, "verified", "give 15"),
        ({"value": None, "goal": NEARLY_15, "answer": "15.00"}, "contradicted", "give 15.03"),
        ({"answer": ""}, "unknown", "cannot be compared"),
        ({"facts": LEGS[:2]}, "open", "leave AB open"),
        ({"facts": [*LEGS[:2], "Wobbly[1]"]}, "unknown", "Wobbly"),
    ],
)
def test_a_published_answer_is_verified_only_if_the_facts_give_it(
    client, project, change, outcome, words
):
    send(client, stated_seed("a", **change))
    assert only_seed().verification == outcome
    assert words in only_seed().verification_message


def test_importing_again_adds_facts_and_an_undo_takes_them_away(client, project):
    send(client, FORMALGEO)
    before = state()
    assert only_seed().verification == "no_facts"
    preview = send(client, FORMALGEO | STATEMENT, preview=True)
    assert (preview["changed"], preview["with_facts"]) == (1, 1)
    assert state() == before
    assert send(client, FORMALGEO | STATEMENT)["changed"] == 1
    seed = only_seed()
    assert (seed.verification, seed.question_zh) == ("verified", FORMALGEO["problem_text_cn"])
    assert send(client, FORMALGEO | STATEMENT)["unchanged"] == 1
    assert send(client, FORMALGEO)["unchanged"] == 1
    client.post(f"{API}/imports/2/undo").raise_for_status()
    assert state(but=("imports", "import_batches")).items() <= before.items()


def test_a_statement_that_translates_in_part_is_not_called_open(client, project):
    report = send(client, FORMALGEO | STATEMENT | {"image_cdl": ["IsWobbly(BC)"]})
    assert "translated only in part" in report["notes"][0]
    assert only_seed().verification == "unknown"
    assert "IsWobbly" in only_seed().verification_message


def test_an_orientation_that_is_left_out_is_no_change_to_the_next_import(client, project):
    impossible = 'GeometricAssertion[{{"A","B","C"}, {"A","C","B"}}, "SameOrientation"]'
    record = stated_seed("a", facts=[*LEGS, impossible])
    send(client, record)
    assert (only_seed().verification, only_seed().facts) == ("verified", LEGS)
    assert send(client, record)["unchanged"] == 1


def test_a_mended_answer_is_verified_again(client, project):
    send(client, stated_seed("a", answer="51"))
    send(client, {"id": "a", "question": only_seed().question, "answer": "15"})
    assert only_seed().verification == "verified"


def test_a_models_facts_outlast_an_undo_but_not_a_new_answer(client, project):
    plain = {"id": "a", "question": "Find AB.", "answer": "15"}
    send(client, plain)
    send(client, plain | {"split": "train"})
    with transaction() as db:
        db.execute(update(Seed).values(stated(LEGS, "x", "15", facts_run_id=1)))
    client.post(f"{API}/imports/2/undo").raise_for_status()
    assert (only_seed().split, only_seed().facts) == (None, LEGS)
    assert client.get(f"{API}/imports/1/undo").json()["work"]["run_results"] == 1
    send(client, plain | {"answer": "16"})
    assert (only_seed().facts, only_seed().verification) == (None, "no_facts")


def test_a_large_import_leaves_verifying_to_jobs(client, project, monkeypatch):
    monkeypatch.setattr(seed_verification, "_FEW", 1)
    send(client, stated_seed("a"), stated_seed("b", question="What is AB?"))
    with transaction() as db:
        assert count_due(db, project.id) == 2
        with working([Queue.COMPUTE]):
            eventually(lambda: count_due(db, project.id) == 0)


def test_verifying_is_split_into_short_jobs_that_an_export_can_go_between(client, project):
    send(client, *(stated_seed(f"s{n}", question=f"Find AB, part {n}.") for n in range(51)))
    with transaction() as db:
        queued = text("SELECT args FROM procrastinate_jobs WHERE task_name = 'verify_seeds'")
        jobs = db.scalars(queued).all()
        assert sorted(len(job["seed_ids"]) for job in jobs) == [11, 20, 20]
        assert all(job["in_pool"] for job in jobs)
        with working([Queue.COMPUTE]):
            eventually(lambda: count_due(db, project.id) == 0)


def test_a_result_for_facts_that_changed_meanwhile_is_dropped(client, project, monkeypatch):
    monkeypatch.setattr(seed_verification, "_FEW", 0)
    send(client, stated_seed("a"))
    verify = seed_verification.verify

    def verify_during_an_import(*arguments):
        send(client, stated_seed("a", facts=LEGS[:2]))
        return verify(*arguments)

    with monkeypatch.context() as patched:
        patched.setattr(seed_verification, "verify", verify_during_an_import)
        finish_verifying(project.id)
    assert only_seed().verification == "due"
    finish_verifying(project.id)
    assert only_seed().verification == "open"


def test_geometry3k_has_its_facts_from_the_logic_forms(client, project):
    report = client.post(f"{API}/ingest", content=zipped(geometry3k(json.dumps(LOGIC)))).json()
    assert report["notes"] == []
    assert (only_seed().verification, only_seed().goal) == ("verified", "x")


def test_a_problem_is_kept_if_its_logic_forms_are_damaged(tmp_path):
    found = read(write(tmp_path, geometry3k('{"diagram_logic_form": [')))
    assert (len(found.seeds), found.errors) == (1, [])
    assert "train/7/logic_form.json" in found.notes[0]


_JSON = st.recursive(
    st.none() | st.booleans() | st.floats(-1e308, 1e308) | st.integers() | st.text("ABC(),1\0"),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from("ABC"), inner),
    max_leaves=6,
)


@settings(max_examples=30)
@example("line_instances", "text_cdl", 5)
@given(st.sampled_from([*LOGIC]), st.sampled_from([*STATEMENT]), _JSON)
def test_no_shape_of_a_statement_loses_its_problem(tmp_path, logic_key, statement_key, value):
    files = geometry3k(json.dumps(LOGIC | {logic_key: value}))
    files["problems/1.json"] = json.dumps(FORMALGEO | STATEMENT | {statement_key: value})
    found = read(write(tmp_path, files))
    assert len(found.seeds) == 2
