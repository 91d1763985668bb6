import pytest

from scribblescope.web.keys import Keys
from scribblescope.web.state import Studio
from tests.study.fixtures import released_study, study  # noqa: F401
from tests.web import driving


@pytest.fixture
def studio(study, tmp_path_factory):  # noqa: F811
    return Studio(study, Keys(study.path, tmp_path_factory.mktemp("keys")))


@pytest.fixture
def client(studio):
    with driving.in_process(studio) as opened:
        yield opened


@pytest.fixture(scope="module")
def browser():
    with driving.chromium() as launched:
        yield launched


@pytest.fixture
def open_page(browser):
    """Open pages, each in a browser of its own. None may crash or ask another host for anything.

    The browser is the owner's, unless `owner` is false.
    """
    contexts, faults = [], []

    def check(request):
        if request.url.split("/")[2:3] not in ([], [""]) and "//127.0.0.1:" not in request.url:
            faults.append(request.url)

    def open_one(url, size=driving.LAPTOP, *, owner=True, **options):
        contexts.append(context := browser.new_context(viewport=size, **options))
        context.set_default_timeout(driving.PATIENCE_MS)
        context.on("weberror", lambda fault: faults.append(fault.error))
        context.on("request", check)
        context.on("console", lambda m: "Security Policy" in m.text and faults.append(m.text))
        if owner:
            driving.admit(context, url)
        page = context.new_page()
        page.goto(url)
        return page

    yield open_one
    for context in contexts:
        context.close()
    assert faults == []


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """One studio for all of a file's tests, since starting one is slow."""
    running = driving.Server(tmp_path_factory.mktemp("studio") / "test.study")
    yield running
    assert "Traceback" not in running.kill()


@pytest.fixture
def serve(tmp_path):
    servers = []

    def start(*options):
        servers.append(driving.Server(tmp_path / "test.study", *options))
        return servers[-1]

    yield start
    for server in servers:
        said = server.kill()
        assert "Traceback" not in said, said
