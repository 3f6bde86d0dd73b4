"""The app behind real HTTP, and a real browser."""

import os
import shutil
import socket
import subprocess
import sys
import threading
from contextlib import ExitStack, contextmanager

import httpx
import pytest
import uvicorn
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect, sync_playwright

from app.accounts.models import TokenKind
from app.accounts.tokens import issue_token
from app.db.engine import transaction
from app.web import create_app


@contextmanager
def serving(application):
    """Serve an ASGI application from a thread, and yield its address."""
    with socket.create_server(("127.0.0.1", 0), backlog=1024) as listener:
        config = uvicorn.Config(application, log_level="warning", timeout_graceful_shutdown=2)
        server = uvicorn.Server(config)
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        server.should_exit = True
        thread.join()


def secret_for(user, kind):
    with transaction() as db:
        return issue_token(db, user, kind)


def serious_axe_findings(page):
    violations = Axe().run(page).response["violations"]
    return [
        (each["id"], [node["html"] for node in each["nodes"]][:3])
        for each in violations
        if each["impact"] in ("serious", "critical")
    ]


@pytest.fixture(scope="session")
def site(postgres):
    with serving(create_app()) as address:
        yield address


@pytest.fixture
def client_for(site, database):
    """An HTTP client with this user's token, or with none."""
    with ExitStack() as stack:

        def make(user=None):
            headers = {"Authorization": f"Bearer {secret_for(user, TokenKind.API)}"} if user else {}
            client = httpx.Client(base_url=site, headers=headers, timeout=60, verify=False)
            return stack.enter_context(client)

        yield make


@pytest.fixture
def client(client_for, admin):
    return client_for(admin)


def find_chromium():
    # The headless shell is Chromium without its windows, and takes half the time.
    first = os.environ.get("CHROMIUM", "chromium-headless-shell")
    names = (first, "chromium", "chromium-browser", "google-chrome")
    return next(filter(None, map(shutil.which, names)), None)


@pytest.fixture(scope="session")
def browser():
    installed = find_chromium()
    if installed is None:
        install = [sys.executable, "-m", "playwright", "install", "--only-shell", "chromium"]
        subprocess.run(install, check=True)
    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=installed, args=["--disable-quic"])


@pytest.fixture
def page_for(browser, site, database):
    """A signed-in page. A script error, a CSP violation or a request elsewhere fails the test."""
    faults = []
    with ExitStack() as stack:

        def make(user=None, **options):
            size = {"width": 1366, "height": 768}
            context = browser.new_context(base_url=site, **{"viewport": size} | options)
            page = stack.enter_context(context).new_page()
            page.on("pageerror", lambda error: faults.append(str(error)))
            page.on("console", lambda m: "Content Security" in m.text and faults.append(m.text))
            page.on("request", lambda r: r.url.startswith((site, "data:")) or faults.append(r.url))
            if user:
                link = f"/sign-in/{secret_for(user, TokenKind.LINK)}"
                assert page.request.get(link, max_redirects=0).status == 303
            return page

        yield make
    assert faults == []


@pytest.fixture
def page(page_for, admin):
    return page_for(admin)


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()
