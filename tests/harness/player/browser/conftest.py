import pytest
from playwright.sync_api import expect, sync_playwright

from tests.outside import require_program

PATIENCE_MS = 60_000  # for a loaded machine; nothing here is a test of speed
expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture(scope="package")
def browser():
    program = require_program("chromium", "chromium-browser", "google-chrome")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def page(browser):
    """A tab of its own. A script error in any tab of its context fails the test."""
    errors = []
    with browser.new_context(viewport={"width": 1280, "height": 900}) as context:
        context.set_default_timeout(PATIENCE_MS)
        context.on("weberror", lambda failure: errors.append(failure.error))
        yield context.new_page()
    assert errors == []
