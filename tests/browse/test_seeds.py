import pytest

from app.catalog.projects import create_project
from app.db.engine import transaction
from tests.support.records import data_uri, png, seed, store, variant
from tests.support.seed_facts import stated_seed

SEEDS = "/api/v1/projects/p/seeds"
MARKUP = "<img src=x onerror=alert(1)>"
ANGLE = r"If $m \angle A B C = 40^\circ$, find x."


@pytest.fixture
def seeds(project, client):
    diagram = data_uri(png(7))
    store(
        project,
        seed("angle", variant("a0"), source="one", split="train", question=ANGLE),
        seed(
            "han", source="two", question="在三角形ABC中，求AB。", choices=["3", "47"], answer="B"
        ),
        seed("copy", source="one", split="train", image=diagram),
        seed(MARKUP, source=MARKUP, question=MARKUP, answer=MARKUP, details={MARKUP: MARKUP}),
        seed("exam", source="one", split="test", image=diagram, benchmark=True),
    )
    with transaction() as db:
        other = create_project(db, "other")
    store(other, seed("angle", source="one", split="train", question=ANGLE))
    return {each["key"]: each["id"] for each in client.get(SEEDS).json()["items"]}


def keys(client, **query):
    """Every seed that matches, read two at a time."""
    found, cursor = [], 0
    while cursor is not None:
        page = client.get(SEEDS, params=query | {"limit": 2, "cursor": cursor}).json()
        found, cursor = found + [each["key"] for each in page["items"]], page["next"]
    return found


def test_seeds_are_filtered_and_searched_as_they_read(client, seeds):
    for query, expected in [
        ({}, ["angle", "han", "copy", MARKUP, "exam"]),
        ({"source": "one", "split": ""}, ["angle", "copy", "exam"]),
        ({"split": "train"}, ["angle", "copy"]),
        ({"benchmark": True}, ["exam"]),
        ({"held": True}, ["copy"]),
        ({"held": True, "source": "two"}, []),
        ({"held": False, "benchmark": False, "source": "one"}, ["angle"]),
        ({"q": "∠ABC＝40°"}, ["angle"]),
        ({"q": "三角"}, ["han"]),
        ({"q": "han"}, ["han"]),
        ({"q": "han", "source": "one"}, []),
        ({"q": "seed", "held": False}, ["exam"]),
        ({"q": "%"}, []),
    ]:
        assert keys(client, **query) == expected, query


def test_a_corrected_question_is_found_by_its_new_words(client, project):
    store(project, seed("a", question="Find the radius."))
    store(project, seed("a", question="Find the diameter."))
    assert (keys(client, q="radius"), keys(client, q="diameter")) == ([], ["a"])


def test_a_search_reaches_past_the_first_block_of_ids(client, project):
    rare = {3, 1050, 1099}
    store(project, *(seed(str(n), question=f"{n} {'kite' * (n in rare)}") for n in range(1100)))
    assert keys(client, q="kite") == ["3", "1050", "1099"]
    first = client.get("/projects/p/seeds").text
    assert "1,100 seeds" in first
    assert first.count('class="tile"') == 48
    assert "Show more" in first


def test_the_pages_show_answers_matches_and_variants(client, seeds, item):
    pages = {key: client.get(f"/seeds/{seed_id}").text for key, seed_id in seeds.items()}
    grid = client.get("/projects/p/seeds").text
    assert ">47<" in grid
    assert "(choice B)" in pages["han"]
    assert f'href="/variants/{item("a0").id}"' in pages["angle"]
    assert f'href="/seeds/{seeds["exam"]}"' in pages["copy"]
    assert f'href="/seeds/{seeds["copy"]}"' in pages["exam"]
    assert "Matches" not in pages["angle"]
    assert MARKUP not in grid + pages[MARKUP]
    assert client.get(f"/api/v1/seeds/{seeds['copy']}").json()["held"] is True
    assert client.get("/seeds/999").status_code == 404


def test_a_seeds_page_hides_a_verdict_from_whoever_owes_one(
    client, client_for, make_user, seeds, item
):
    client.patch("/api/v1/projects/p", json={"overlap": 2})
    draft = {"verdict": "reject", "version": item("a0").version}
    client.post(f"/api/v1/variants/{item('a0').id}/decisions", json=draft)
    path = f"/seeds/{seeds['angle']}"
    assert "rejected" in client.get(path).text
    assert "rejected" not in client_for(make_user("rae")).get(path).text


def test_seeds_show_their_facts_and_are_filtered_by_their_verification(client, project):
    chinese = {"question_cn": "求AB的长。"}
    right = [stated_seed(key, split=key, details=chinese) for key in ("a", "b", "c")]
    store(project, right[0], stated_seed("wrong", answer="16"), seed("plain"), *right[1:])
    for query, expected in [
        ({"verification": "verified"}, ["a", "b", "c"]),
        ({"verification": "verified", "split": "b"}, ["b"]),
        ({"verification": "verified", "import": 1}, ["a", "b", "c"]),
        ({"verification": "contradicted", "q": "triangle"}, ["wrong"]),
        ({"verification": "no_facts"}, ["plain"]),
        ({"verification": "due"}, []),
    ]:
        assert keys(client, **query) == expected, query
    grid = client.get("/projects/p/seeds?verification=contradicted").text
    assert ('value="contradicted" selected' in grid, "1 seed\n" in grid) == (True, True)
    page = client.get(f"/seeds/{client.get(SEEDS).json()['items'][0]['id']}").text
    for words in ("求AB的长。", "∠ACB = 90°", "The facts give 15 for AB."):
        assert words in page


def test_a_goal_with_no_value_is_to_prove_only_if_it_is_a_relation(client, project):
    relation = 'EuclideanDistance["A","B"] == 15'
    store(project, stated_seed("a", value=None), stated_seed("b", value=None, goal=relation))
    ids = {each["key"]: each["id"] for each in client.get(SEEDS).json()["items"]}
    assert "to find: AB<" in client.get(f"/seeds/{ids['a']}").text
    assert "to prove: AB = 15<" in client.get(f"/seeds/{ids['b']}").text
