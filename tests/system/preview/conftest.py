"""Every test here runs in Chromium, and those marked `firefox_too` in Firefox as well."""
import pytest

from support.browser import Page, start_chromium
from support.firefox import start_firefox


def pytest_configure(config):
    config.addinivalue_line("markers", "firefox_too: runs in Firefox as well as in Chromium")


def pytest_generate_tests(metafunc):
    names = ["chromium", "firefox"] if metafunc.definition.get_closest_marker("firefox_too") else ["chromium"]
    metafunc.parametrize("browser", names, indirect=True, scope="session")


@pytest.fixture(scope="session")
def browser(request, tmp_path_factory):
    is_firefox = request.param == "firefox"
    with start_firefox(tmp_path_factory.mktemp("firefox")) if is_firefox else start_chromium() as driver:
        yield driver


@pytest.fixture
def new_page(browser):
    pages = []

    def make(**settings):
        pages.append(Page(browser, **settings))
        return pages[-1]

    yield make
    errors = []
    for page in reversed(pages):
        errors += page.script_errors()
        page.close()
    assert errors == []


@pytest.fixture
def page(new_page, server):
    return new_page().open(server.url)
