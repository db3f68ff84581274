import itertools
import shutil
from importlib.util import find_spec

import pytest

from tests.conftest import needed
from tests.presenting import browsers
from tests.presenting.reader import LAPTOP, Reader

DRIVERS = {"chromium": ["chromedriver"], "firefox": ["firefox-esr", "firefox"]}


@pytest.fixture(scope="session", params=DRIVERS)
def browser(request, tmp_path_factory):
    for package in ("websockets", "pypdf"):
        needed(package, getattr(find_spec(package), "origin", None))
    names = DRIVERS[request.param]
    program = needed(names[0], *map(shutil.which, names))
    start = getattr(browsers, request.param)
    with start(program, tmp_path_factory.mktemp(request.param)) as started:
        yield started


@pytest.fixture
def read(browser, tmp_path):
    """Open a report from a file. It may neither log an error nor ask the network for anything."""
    paths = (tmp_path / f"{number}.html" for number in itertools.count())

    def open_report(page, window=LAPTOP):
        path = next(paths)
        path.write_text(page, encoding="utf-8")
        return Reader(browser, path, window)

    browser.heard.clear()
    yield open_report
    # This line shows that the console is being heard.
    browser.evaluate("console.log('heard'), new Promise((done) => setTimeout(done))")
    assert [entry["text"] for entry in browser.events("log.entryAdded")] == ["heard"]
    asked = [event["request"]["url"] for event in browser.events("network.beforeRequestSent")]
    assert [url for url in asked if not url.startswith(("file:", "data:", "blob:"))] == []
