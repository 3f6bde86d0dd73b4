import re

import pytest
from playwright.sync_api import expect

from tests.support.records import seed, store, variant
from tests.support.web import serious_axe_findings

MARKUP = "<img src=x onerror=alert(1)>"


@pytest.fixture
def variants(make_variant):
    return [
        make_variant("high", [0.95, 0.2]),
        make_variant("near", [0.88], question="在三角形ABC中，求 $AB^2$。"),
        make_variant(MARKUP, [], question=MARKUP, answer=MARKUP),
    ]


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_pages_are_accessible_and_keep_markup_as_text(page_for, admin, variants, scheme):
    page = page_for(admin, color_scheme=scheme)
    paths = ["", "/browse", "/seeds", "/settings"]
    for path in ["/", *(f"/projects/p{each}" for each in paths), f"/variants/{variants[2].id}"]:
        page.goto(path)
        assert serious_axe_findings(page) == [], path
        assert page.locator("img[src=x]").count() == 0
    expect(page.locator("h1")).to_have_text(MARKUP)


def test_filters_live_in_the_address(page, variants):
    page.goto("/projects/p/browse")
    page.get_by_label("Score from").fill("95")
    expect(page.get_by_role("alert")).to_contain_text("A score is a number from 0 to 1")
    page.get_by_label("Score from").clear()
    expect(page.get_by_role("alert")).to_have_count(0)
    page.get_by_label("Search").fill("三角")
    page.get_by_label("below").check()
    page.wait_for_url("**status=below&q=*")
    page.reload()
    expect(page.locator(".tile .key")).to_have_text(["near"])
    expect(page.get_by_label("below")).to_be_checked()


def test_a_bulk_decision_can_be_undone_after_back(page, variants, item):
    page.goto("/projects/p/browse")
    page.get_by_label("Select those shown").check()
    page.get_by_role("button", name="Approve 2 picks").click()
    expect(page.locator("#outcome")).to_contain_text("2 variants. Left alone, having no pick")
    expect(page.locator(".tile .override")).to_have_text(["rescued"])
    page.locator(".tile a").first.click()
    expect(page.locator("h1")).to_have_text("high")
    page.go_back()
    page.once("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Undo").click()
    expect(page.locator("#outcome")).to_contain_text("Undone: Approved 2 variants.")
    assert [item("high").status, item("near").status] == ["passed", "below"]


def test_the_threshold_is_previewed_before_it_is_saved(page, variants, item):
    page.goto("/projects/p")
    page.get_by_label("Threshold", exact=True).fill("85")
    expect(page.get_by_role("alert")).to_contain_text("A threshold is a number from 0 to 1")
    page.get_by_label("Threshold slider").fill("0.85")
    expect(page.locator(".scores .notice")).to_contain_text("2 would be exported (+1)")
    page.get_by_role("link", name="2 passed").click()
    page.locator("[name=has_figure]").select_option("has one")
    page.wait_for_url("**has_figure=True&threshold=0.85")
    expect(page.locator(".tile .passed")).to_have_count(2)
    page.get_by_role("link", name="Back to the preview").click()
    assert item("near").status == "below"
    page.get_by_role("button", name="Save the threshold").click()
    expect(page.locator(".scores .notice")).to_contain_text("At 0.85, 2 of 3")
    assert item("near").status == "passed"


def test_all_that_match_a_preview_are_those_that_it_shows(client, variants):
    def matching(query):
        return {each["id"] for each in client.get(f"/projects/p/browse/matching?{query}").json()}

    assert matching("status=passed") == {variants[0].id}
    assert matching("status=passed&threshold=0.85") == {variants[0].id, variants[1].id}


def test_a_description_is_cleared_only_by_an_empty_field(client, project):
    def saved(**form):
        client.post("/projects/p/settings", data=form)
        return client.get("/api/v1/projects/p").json()["description"]

    assert saved(description="Circles") == "Circles"
    assert saved(threshold="0.8") == "Circles"
    assert saved(description="") == ""


def test_bare_latex_is_marked_for_typesetting(client, make_variant):
    made = make_variant("a", question=r"Find \angle ABC.", answer=r"2\sqrt{13}")
    assert r"Find $\angle ABC$." in client.get("/projects/p/browse").text
    shown = client.get(f"/variants/{made.id}").text
    assert r"Find $\angle ABC$." in shown
    assert r"$2\sqrt{13}$" in shown


def test_ticks_stay_on_their_variants_and_agree_with_the_action(page, client, project, item):
    store(project, *(seed(f"s{n}", variant(f"v{n}")) for n in range(52)))
    ticked = page.locator(".tile:has(:checked) .key")
    page.goto("/projects/p/browse?status=passed")
    for key in ("v1", "v3"):
        page.get_by_label(f"Select {key}", exact=True).check()
    page.locator(".tile a").first.click()
    expect(page.locator("h1")).to_have_text("v0")
    client.post("/api/v1/projects/p/batches", json={"verdict": "reject", "matching": {"q": "v0"}})
    page.go_back()
    expect(ticked).to_have_text(["v1", "v3"])

    page.get_by_label("all that match").click()
    expect(page.get_by_role("button", name="Reject 51 variants")).to_be_enabled()
    page.get_by_label("Select v2", exact=True).uncheck()
    page.once("dialog", lambda dialog: dialog.dismiss())
    with page.expect_event("dialog") as asked:
        page.get_by_role("button", name="Reject 50 variants").click()
    assert asked.value.message == "Reject 50 variants, including 3 that this page does not show?"
    page.get_by_role("link", name="Show more").click()
    expect(ticked).to_have_count(50)
    page.get_by_role("button", name="Reject 50 variants").click()
    expect(page.locator(".tile .key")).to_have_text(["v2"])
    assert item("v51").status == "rejected"


@pytest.mark.parametrize(
    ("path", "queries"),
    [
        ("/", 3),
        ("/projects/p", 6),
        ("/projects/p/browse?status=held", 10),
        # One of these turns sequential scans off for the search.
        ("/projects/p/browse?q=nothing", 12),
        ("/api/v1/projects/p/variants?limit=1", 4),
        ("/variants/{id}", 11),
    ],
)
@pytest.mark.parametrize("size", [2, 60])
def test_query_counts(client, project, item, count_queries, path, queries, size):
    store(project, *(seed(f"s{n}", variant(f"v{n}", [0.5] * (size // 8))) for n in range(size)))
    path = path.format(id=item("v0").id)
    with count_queries() as seen:
        assert client.get(path).status_code == 200
    assert len(seen) == queries, seen


def test_a_variants_page_has_its_chosen_figure_first_and_its_seed_last(client, make_variant):
    page = client.get(f"/variants/{make_variant('v', [0.2, 0.95, 0.5]).id}").text
    headings = re.findall(r"<h2>(Problem|Candidate \d|Seed)", page)
    assert headings == ["Problem", "Candidate 2", "Candidate 1", "Candidate 3", "Seed"]
