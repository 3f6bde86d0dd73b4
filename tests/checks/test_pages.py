"""Facts and checks in a browser."""

import pytest
from playwright.sync_api import expect

from app.checks.due_checks import finish_measuring
from app.rendering.background import finish_drawing
from tests.checks.support import (
    FACTS,
    MISDRAWN,
    add,
    checks_of,
    drawn_by_us,
    exported,
    problem,
    triangle,
)
from tests.review.test_card import MARKUP, OVERFLOWING
from tests.support.records import candidate
from tests.support.web import serious_axe_findings

# The darkest pixel of the image under the middle of each highlighted segment.
INK_UNDER_THE_MARKS = """(canvas) => {
  const image = canvas.querySelector("img"), box = image.getBoundingClientRect();
  const { naturalWidth: w, naturalHeight: h } = image;
  const scale = Math.min(box.width / w, box.height / h);
  const pixels = new OffscreenCanvas(w, h).getContext("2d");
  pixels.drawImage(image, 0, 0);
  const middle = (r) => [r.left + r.width / 2, r.top + r.height / 2];
  return [...canvas.querySelectorAll(".highlight line")].map((line) => {
    const [[x, y], [cx, cy]] = [middle(line.getBoundingClientRect()), middle(box)];
    const [left, top] = [w / 2 + (x - cx) / scale - 3, h / 2 + (y - cy) / scale - 3];
    return Math.min(...pixels.getImageData(left, top, 7, 7).data);
  });
}"""


@pytest.fixture
def misdrawn(project, item):
    add(project, "v", problem(), drawn_by_us(triangle(55), 0.98), drawn_by_us(triangle(), 0.5))
    finish_drawing(project.id)
    return item("v")


@pytest.mark.parametrize(
    ("address", "point"), [("/projects/p/review?queue=held", "hover"), ("/variants/{}", "focus")]
)
def test_pointing_at_a_check_marks_that_part_of_the_figure(page, misdrawn, address, point):
    page.goto(address.format(misdrawn.id))
    facts = page.get_by_role("list", name="Facts").get_by_role("listitem")
    expect(facts).to_have_text(["Facts", "∠ABC = 40°", "∠BCA = 60°", "so ∠BAC = 80°"])
    getattr(page.get_by_text(MISDRAWN), point)()
    if point == "focus":
        page.mouse.move(3, 300)
    expect(page.locator(".highlight")).to_have_count(1)
    canvas = page.locator("[data-candidate]", has_text=MISDRAWN).locator(".canvas")
    ink = canvas.evaluate(INK_UNDER_THE_MARKS)
    assert len(ink) == 2 and max(ink) < 128
    assert serious_axe_findings(page) == []
    getattr(page.get_by_role("link", name="Browse"), point)()
    expect(page.locator(".highlight")).to_have_count(0)


def test_one_key_redraws_to_scale_and_another_approves_it(page, misdrawn, client):
    page.goto("/projects/p/review?queue=held")
    expect(page.get_by_text(MISDRAWN)).to_be_visible()
    page.keyboard.press("r")
    expect(page.get_by_role("region", name="Candidate 3")).to_contain_text("constructed")
    assert page.evaluate(OVERFLOWING) == []
    page.keyboard.press("3")
    expect(page.get_by_text("Nothing is left")).to_be_visible()
    assert exported(client, only_holds=True) == ["v"]


def test_a_variants_page_redraws_too(page, misdrawn):
    page.goto(f"/variants/{misdrawn.id}")
    page.get_by_role("button", name="Redraw to scale").click()
    expect(page.get_by_role("heading", name="Candidate 3")).to_be_visible()


def test_facts_are_corrected_with_each_error_at_its_place(page, project, item):
    add(project, "v", problem(facts=[FACTS[0], MARKUP]), candidate(0.95))
    page.emulate_media(color_scheme="dark")
    page.goto(f"/variants/{item('v').id}")
    expect(page.get_by_role("list", name="Facts")).to_contain_text(f"{MARKUP} (cannot be read)")
    page.get_by_role("link", name="Correct the facts").click()

    first, second = (page.get_by_role("textbox", name=f"Fact {n}") for n in (1, 2))
    expect(first).to_have_accessible_description("∠ABC = 40°")
    page.keyboard.press("Control+Enter")
    expect(second).to_be_focused()
    expect(second).to_have_attribute("aria-invalid", "true")
    assert serious_axe_findings(page) == []
    second.fill("")
    page.keyboard.press("Enter")
    page.keyboard.insert_text(FACTS[1])
    page.keyboard.press("Control+Enter")

    expect(page.get_by_role("region", name="The problem")).to_contain_text("possible, answer")
    page.keyboard.press("Enter")
    expect(page.locator("#last")).to_contain_text("Saved")
    assert item("v").status == "approved"


def test_an_imported_image_says_how_it_was_measured(page, project, monkeypatch):
    for name in ("OPENAI_API_KEY", "OPENAI_BASE_URL"):
        monkeypatch.delenv(name, raising=False)
    add(project, "v", problem(), candidate(0.98, program=triangle(55)))
    add(project, "no program", problem(), candidate(0.98, 1))
    page.goto("/projects/p")
    page.get_by_role("link", name="Measure").click()
    page.get_by_role("button", name="Start").click()
    page.wait_for_url("**/projects/p")
    finish_measuring(project.id)

    page.goto("/projects/p/review?queue=held")
    expect(page.get_by_text("Measured from its program")).to_be_visible()
    page.get_by_text(MISDRAWN).hover()
    expect(page.locator(".highlight image")).to_be_visible()


@pytest.mark.parametrize("address", ["/projects/p/review?variant={}", "/variants/{}"])
def test_the_false_step_is_marked_in_the_answer(page, project, item, client, address):
    answer = (
        r"The angles add up to $180^\circ$. <b>First</b>, $\angle B + \angle C = 110^\circ$."
        "\n"
        r"So $\angle BAC = 180^\circ - 100^\circ = 80^\circ$."
    )
    add(project, "v", problem() | {"answer": answer}, drawn_by_us(triangle(), 0.98))
    finish_drawing(project.id)
    page.goto(address.format(item("v").id))
    expect(page.locator("mark.false-step annotation")).to_have_text(
        r"\angle B + \angle C = 110^\circ"
    )
    expect(page.get_by_text("but ∠B + ∠C is 100°")).to_be_visible()
    expect(page.get_by_text("<b>First</b>").first).to_be_visible()
    assert serious_axe_findings(page) == []
    start, end = checks_of(client, item("v"))["solution"]["span"]
    assert answer[start:end] == r"\angle B + \angle C = 110^\circ"
