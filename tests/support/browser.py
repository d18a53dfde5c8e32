"""Chromium for tests. BEHOLDER_TEST_SCREENSHOTS names a folder that keeps what `inspect` saw."""

import os
import shutil
from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect, sync_playwright

DESKTOP = {"width": 1280, "height": 800}
PHONE = {"width": 390, "height": 844}
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]

# Patience costs nothing when a test passes, and a busy machine must not fail one.
expect.set_options(timeout=30_000)


def find_chromium():
    names = [os.environ.get("BEHOLDER_TEST_CHROMIUM"), "chromium", "chromium-browser"]
    return next(filter(None, map(shutil.which, filter(None, [*names, "google-chrome"]))), None)


@pytest.fixture(scope="module")
def browser():
    if not (executable := find_chromium()):
        pytest.skip("Chromium is not installed")
    with pytest.MonkeyPatch.context() as patch, sync_playwright() as playwright:
        # Playwright runs an event loop in this thread, which Django mistakes for async code.
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "true")
        chromium = playwright.chromium.launch(executable_path=executable, args=QUIET)
        yield chromium
        chromium.close()


@pytest.fixture
def new_tab(browser):
    """Opens a tab with cookies of its own. A script or policy error fails the test."""
    contexts, errors = [], []

    def note_policy_violation(message):
        if "Content Security Policy" in message.text:
            errors.append(message.text)

    def open_tab(**options):
        contexts.append(browser.new_context(**{"viewport": DESKTOP, **options}))
        tab = contexts[-1].new_page()
        tab.on("pageerror", lambda error: errors.append(error))
        tab.on("console", note_policy_violation)
        return tab

    yield open_tab
    for context in contexts:
        context.close()
    assert errors == []


@pytest.fixture
def tab(new_tab):
    return new_tab()


def sign_in(tab, live_server, client):
    """Carry a signed-in test client's session into the browser."""
    cookie = {"name": "sessionid", "value": client.cookies["sessionid"].value}
    tab.context.add_cookies([{**cookie, "url": live_server.url}])


def inspect(tab, name):
    """At phone and desktop width: axe finds nothing, and nothing sticks out sideways."""
    for label, viewport in (("phone", PHONE), ("desktop", DESKTOP)):
        tab.set_viewport_size(viewport)
        if folder := os.environ.get("BEHOLDER_TEST_SCREENSHOTS"):
            tab.wait_for_load_state()
            tab.screenshot(path=Path(folder) / f"{name}-{label}.png", full_page=True)
        results = Axe().run(tab)
        assert results.violations_count == 0, f"{name} on a {label}: {results.generate_report()}"
        assert tab.evaluate("document.documentElement.scrollWidth") <= viewport["width"], name
