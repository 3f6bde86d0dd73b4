"""The `derived` recipe as a run: no key, no copies, and nothing from a benchmark."""

import re
from collections import Counter

import pytest
from playwright.sync_api import expect
from sqlalchemy import select

from app.catalog.models import Candidate, Project
from app.catalog.projects import get_project
from app.checks.due_checks import finish_measuring
from app.checks.measure import read_problem
from app.db.engine import transaction
from app.errors import BadInput
from app.generation import derived_recipe
from app.geometry import deriving
from app.geometry.check_results import verdict
from app.geometry.checks import check_problem
from app.images.models import Image
from app.jobs.queue import Queue
from app.jobs.worker import working
from tests.audits.conftest import Auditing
from tests.exports.support import card, decide
from tests.faults.recomputation import audit
from tests.support.records import data_uri, seed, store, variant
from tests.support.runs import items_of, settled, start
from tests.support.seed_facts import QUESTION, STATED, scaled_seed, stated_seed
from tests.support.web import serious_axe_findings

API = "/api/v1/projects/p"


@pytest.fixture(autouse=True)
def _no_key(monkeypatch):
    for name in ("OPENAI_API_KEY", "OPENAI_BASE_URL"):
        monkeypatch.delenv(name, raising=False)


def derive(project, **fields):
    return finish(start(project, recipe="derived", **{"variants": 2} | fields))


def finish(*run_ids):
    import app.runs.batch_task  # noqa: F401

    with working([Queue.DERIVING]):
        return [settled(each) for each in run_ids][-1]


def test_problems_pass_with_no_key_and_are_filtered_by_their_steps(project, client, database):
    legs = stated_seed("legs", value=None)
    store(project, legs, stated_seed("wrong", value="16"), seed("bare"))
    started = client.post(f"{API}/runs", json={"recipe": "derived"}).raise_for_status().json()
    run = finish(started["id"])
    items = items_of(project)
    assert (run.total, run.done, run.calls, run.made.accepted) == (1, 1, 0, len(items))
    assert {(each.status, each.measured) for each in items} == {("passed", "holds")}
    with transaction() as db:
        assert {verdict(check_problem(read_problem(db, each.id))) for each in items} == {"holds"}

    short = {each.key for each in items if each.steps == 1}
    long = {each.key for each in items} - short
    assert short
    assert long
    for bound, keys in (({"max_steps": 1}, short), ({"min_steps": 2}, long)):
        listed = client.get(f"{API}/variants", params=bound).json()["items"]
        assert {each["key"] for each in listed} == keys
        rows = client.get(f"{API}/export", params=bound | {"format": "llava"}).json()
        assert {row["id"] for row in rows} == keys
    assert list(audit(database)) == []


def test_an_export_that_is_imported_again_passes_on_its_checks(project, client):
    store(project, stated_seed("legs"))
    derive(project, variants=1)
    number = client.post(f"{API}/exports", json={"format": "figproof"}).json()["number"]
    exported = client.get(f"{API}/exports/{number}/download").raise_for_status().content
    client.post("/api/v1/projects", json={"slug": "copy"}).raise_for_status()
    client.post("/api/v1/projects/copy/ingest", content=exported).raise_for_status()
    with transaction() as db:
        copy = get_project(db, "copy")
    finish_measuring(copy.id)
    ((made,), (copied,)) = items_of(project), items_of(copy)
    assert (copied.key, copied.steps, copied.status) == (made.key, made.steps, "passed")


def test_a_seed_that_breaks_the_prover_fails_alone_and_can_be_retried(project, client, monkeypatch):
    store(project, scaled_seed("good", 1), scaled_seed("bad", 7))
    derive_problems = deriving.derive_problems

    def breaking(problem, **options):
        assert problem.value != "35"
        return derive_problems(problem, **options)

    with monkeypatch.context() as patch:
        patch.setattr(derived_recipe, "in_processes", lambda work, items: (work(x) for x in items))
        patch.setattr(deriving, "derive_problems", breaking)
        run = derive(project, variants=1)
    assert (run.done, run.failed, run.made.variants) == (1, 1, 1)
    client.post(f"/api/v1/runs/{run.id}/retry").raise_for_status()
    assert finish(run.id).done == 2


def test_no_problem_is_stored_twice(project, client, database):
    store(project, stated_seed("one"), stated_seed("its copy"))
    at_once = [start(project, recipe="derived", variants=2) for _ in range(2)]
    assert finish(*at_once).made.variants == 2
    first = items_of(project)
    assert len(first) == 2
    again = derive(project)
    assert (again.skipped, again.made.variants) == (2, 2)

    more = derive(project, variants=3, candidates=2)
    items = items_of(project)
    assert [each.id for each in items[:2]] == [each.id for each in first]
    assert [len({c.image_url for c in each.candidates}) for each in items] == [2, 2, 2]
    for run_id in (*at_once, again.id):
        client.post(f"/api/v1/runs/{run_id}/retire").raise_for_status()
    assert {each.status for each in items_of(project)} == {"passed"}
    client.post(f"/api/v1/runs/{more.id}/retire").raise_for_status()
    assert {each.status for each in items_of(project)} == {"retired"}
    assert list(audit(database)) == []


def test_an_exported_variant_is_used_and_a_derived_one_is_not(project):
    text = {"question": QUESTION, "answer": "15", **STATED}
    store(project, seed("s", variant("kept", (0.95,)) | text, variant("low", (0.1,)) | text))
    finish_measuring(project.id)
    run = derive(project, language="zh", difficulty="harder")
    assert (run.total, run.made.variants) == (1, 2)
    for each in items_of(project)[2:]:
        assert each.kind in ("follow_up", "inverse", "hidden_step")
        assert "求" in each.question or "多少" in each.question
    again = derive(project, language="zh", difficulty="harder")
    assert (again.total, again.skipped, again.made.variants) == (1, 1, 2)


def test_benchmarks_are_never_used_and_new_problems_are_matched(project):
    with transaction() as db:
        db.add(other := Project(slug="other"))
    store(other, stated_seed("legs"))
    derive(other, variants=1)
    (made,) = items_of(other)
    with transaction() as db:
        figures = select(Image.data).join(Candidate, Candidate.image_hash == Image.hash)
        image = db.scalar(figures.filter_by(variant_id=made.id))

    store(project, stated_seed("legs", source="test", benchmark=True))
    store(project, stated_seed("copy", origin="test/legs"))
    with pytest.raises(BadInput, match="Benchmarks, and seeds that match one, are never used"):
        derive(project)

    store(project, seed("leak", source="test", benchmark=True, image=data_uri(image)))
    store(project, stated_seed("clear", question="How long is the hypotenuse?"))
    assert derive(project).total == 1
    statuses = {each.key: each.status for each in items_of(project)}
    assert statuses[made.key] == "held"


def test_a_run_with_no_usable_seed_says_why(project):
    store(project, seed("bare"))
    with pytest.raises(BadInput, match=r"None of those chosen \(1\) has facts.*--seeds"):
        derive(project)
    store(project, stated_seed("wrong", value="16"))
    with pytest.raises(BadInput, match="1 of 2 have facts, and none is verified"):
        derive(project)
    with pytest.raises(BadInput, match="Only the derived recipe takes a language"):
        start(project, language="zh")
    with pytest.raises(BadInput, match="calls no model"):
        derive(project, model="any")


def test_the_form_offers_it_and_the_run_pauses_and_resumes(project, page):
    store(project, stated_seed("legs"))
    page.goto("/projects/p")
    page.get_by_role("link", name="Derive problems").click()
    expect(page.get_by_label("Recipe")).to_have_value("derived")
    expect(page.get_by_label("Budget")).to_be_hidden()
    page.get_by_label("Recipe").select_option("measured")
    expect(page.get_by_text("No model can be called")).to_be_visible()
    expect(page.get_by_label("How many")).to_have_value("20")
    page.get_by_label("Budget").fill("0")
    page.get_by_label("Recipe").select_option("derived")
    page.get_by_label("Problems for each seed").fill("1")
    expect(page.get_by_text("It needs no key")).to_be_visible()
    assert serious_axe_findings(page) == []
    page.get_by_role("button", name="Start").click()
    page.get_by_role("button", name="Pause").click()
    expect(page.get_by_role("button", name="Resume")).to_be_visible()
    run_id = int(page.url.rpartition("/")[2])
    assert finish(run_id).done == 0
    page.get_by_role("button", name="Resume").click()
    expect(page.get_by_role("button", name="Pause")).to_be_visible()
    assert finish(run_id).made.accepted == 1
    page.goto(f"/variants/{items_of(project)[0].id}")
    expect(page.locator(".badge", has_text="step").last).to_be_visible()


def audit_all_as_right(client):
    auditor = Auditing(client)
    drawn, judgement = auditor.draw(), {"right_figures": [1], "answer": "right"}
    while item := auditor.next(drawn):
        client.put(f"{drawn}/review/items/{item['position']}", json=judgement).raise_for_status()


def test_an_audit_does_not_count_a_derived_problem_as_approved(project, client):
    store(project, stated_seed("legs"))
    derive(project)
    decide(client, items_of(project)[0], "approve", 0)
    audit_all_as_right(client)
    assert "2, among them 1 of the 1 that were approved" in card(client, preset="reviewed")
    assert "2, among them 2 of the 2 that were exportable." in card(client)


def test_pages_and_the_card_say_how_it_was_made_and_offer_no_threshold(project, client):
    store(project, stated_seed("legs"))
    derive(project, variants=4)
    items = items_of(project)
    dashboard = client.get("/projects/p").text
    assert "threshold" not in dashboard.lower()
    bars = re.findall(r'max_steps=(\d)".*?"number">(\d+)<', dashboard, re.DOTALL)
    assert {int(steps): int(n) for steps, n in bars} == Counter(each.steps for each in items)
    assert f"of {len(items)} variants are ready to export" in dashboard
    assert "Score from" not in client.get("/projects/p/browse").text
    for path in ("review/queues", "audits"):
        assert "threshold" not in client.get(f"/projects/p/{path}").text

    audit_all_as_right(client)
    report = client.get("/projects/p/audits/1").text
    assert "of the export is right." in report
    assert "threshold" not in report

    text = card(client, preset="mix")
    assert f"deduced from a seed's facts, and worded by rule | {len(items)} |" in text
    assert "as their datasets give them | 1 |" in text
    assert "written by a model" not in text
    assert "threshold" not in text


def test_a_run_that_derives_nothing_does_not_ask_for_a_review(project, figproof):
    proof = stated_seed("proof", goal='EuclideanDistance["A","B"] == 15', value=None)
    store(project, proof)
    done = figproof("generate", "--project", "p", "--recipe", "derived")
    assert "No problem could be derived" in done.stderr
    assert "Next" not in done.stdout
