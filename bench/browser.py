"""Timings that need a real browser."""

from collections.abc import Iterator
from contextlib import contextmanager

from playwright.sync_api import Page, Response, sync_playwright

from bench.harness import Server, percentiles
from tests.support.web import find_chromium

KEYS = 100
READING_MS = 250
# The timer set in a frame's callback fires once that frame has been painted.
TIME_PAINTS = """() => {
    window.times = [];
    let pressed;
    addEventListener("keydown", (event) => (pressed = event.timeStamp), true);
    const stage = document.getElementById("stage");
    const note = () => times.push((performance.now() - pressed) / 1000);
    const later = () => requestAnimationFrame(() => setTimeout(note));
    new MutationObserver(() => stage.querySelector("article") && later())
        .observe(stage, { childList: true });
}"""


@contextmanager
def page_on(url: str) -> Iterator[Page]:
    """A page that can reach nothing but this server."""
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=find_chromium(),
            args=["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
        )
        yield browser.new_page(base_url=url, viewport={"width": 1366, "height": 768})


def script_bytes(page: Page, path: str, shows: str) -> int:
    """The uncompressed size of the scripts that a page has loaded by the time it shows a text."""
    responses: list[Response] = []
    page.on("response", lambda response: responses.append(response))
    page.goto(path)
    page.get_by_text(shows).first.wait_for(timeout=120_000)
    page.wait_for_timeout(1000)
    scripts = {each.url: each for each in responses if each.request.resource_type == "script"}
    return sum(len(each.body()) for each in scripts.values())


def key_to_paint(server: Server, project: str) -> dict[str, float]:
    with page_on(server.url) as page:
        page.set_extra_http_headers({"Authorization": server.client().headers["Authorization"]})
        page.goto(f"/projects/{project}/review")
        page.get_by_role("article").wait_for()
        page.evaluate(TIME_PAINTS)
        for number in range(KEYS):
            page.wait_for_timeout(READING_MS)
            page.keyboard.press(("1", "x", "Enter")[number % 3])
        page.wait_for_timeout(1000)
        times = page.evaluate("times")
    return percentiles(times) | {"keys": KEYS, "painted": len(times)}
