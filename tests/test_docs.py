import re
import shlex
import shutil
from importlib.util import find_spec
from pathlib import Path

import pytest
import xlsxwriter
from matplotlib.figure import Figure
from typer.main import get_command
from typer.testing import CliRunner

import scribblescope
from scribblescope.cli.app import app
from scribblescope.scribbles.kellogg import CLASSES

ROOT = Path(__file__).resolve().parents[1]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
CHILDREN = [("child", "age_years", "sex"), ("C001", 4, "f"), ("C002", 6, "m")]
# A server never ends, a cluster is not at hand, and DATA is the reader's to fill in.
NOT_RUN = re.compile(r"^serve|--scheduler|\b[A-Z]{3,}\b")


def list_lines(page):
    """The lines of a page's code blocks, and each piece of code in its sentences."""
    parts = re.split(r"^```.*", page.read_text("utf-8").replace("\\\n", ""), flags=re.MULTILINE)
    blocks = [line.split(" #")[0] for block in parts[1::2] for line in block.splitlines()]
    return blocks + re.findall(r"`([^`]+)`", "".join(parts[::2]))


def list_commands(page):
    """Each of our commands that has arguments, without the program's name."""
    whole = r"(?:scribblescope|python run\.py) (?!test\b)([a-z]+ +\S.*)"
    found = [match[1] for line in list_lines(page) if (match := re.fullmatch(whole, line.strip()))]
    return [line for line in found if line != "train scribbles"]  # named there, and not typed


@pytest.fixture(scope="module")
def lab(tmp_path_factory, make_strokes):
    """A folder with the files that the pages speak of."""
    folder = tmp_path_factory.mktemp("lab")
    shutil.copytree(ROOT / "examples", folder / "examples")
    shutil.copy(ROOT / "tests/stored/release-0.1.0.study", folder / "toddlers.study")
    (folder / "children.csv").write_text("\n".join(",".join(map(str, row)) for row in CHILDREN))
    with xlsxwriter.Workbook(folder / "children.xlsx") as book:
        sheet = book.add_worksheet()
        for number, row in enumerate(CHILDREN):
            sheet.write_row(number, 0, row)
    for child, _, _ in CHILDREN[1:]:
        [stroke], _ = make_strokes([2], 1, seed=int(child[1:]))
        rows = (f"1,{x},{y}" for x, y in zip(stroke.x, stroke.y, strict=True))
        (folder / "data" / child).mkdir(parents=True)
        (folder / "data" / child / "free.csv").write_text("\n".join(["stroke,x,y", *rows]))
    return folder


@pytest.mark.parametrize("page", [*filter(list_commands, PAGES)], ids=lambda page: page.name)
def test_the_commands_run(page, lab, tmp_path, monkeypatch, backbone):
    monkeypatch.chdir(shutil.copytree(lab, tmp_path / "lab"))
    # Drawing the figures would take most of the time, and each has a test of its own.
    monkeypatch.setattr(Figure, "savefig", lambda *_, **__: None)
    lines = list_commands(page)
    if any("lab.study" in line for line in lines) and not lines[0].startswith("import"):
        scribblescope.import_drawings("lab.study", "data", children="children.csv")
    for line in lines:
        name, *arguments = shlex.split(line)
        if NOT_RUN.search(line):
            known = {flag for one in get_command(app).commands[name].params for flag in one.opts}
            assert {word for word in arguments if word.startswith("-")} <= known, line
        else:
            done = CliRunner().invoke(app, [name, *arguments], catch_exceptions=False)
            assert done.exit_code == 0, f"{line}\n{done.output}"


def test_the_scripts_and_modules_exist():
    lines = "\n".join(line for page in PAGES for line in list_lines(page))
    modules = set(re.findall(r"python3? -m ([\w.]+)", lines))
    files = set(re.findall(r"(?:python3?|pytest|bash) ([\w./]+(?:\.py|/run))", lines))
    assert "benchmarks.coverage" in modules
    assert "pack.py" in files
    assert [module for module in modules if not find_spec(module)] == []
    assert [file for file in files if not (ROOT / file).exists()] == []


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text("utf-8")
    assert [page.name for page in PAGES[1:] if f"{page.name})" not in readme] == []


def test_the_python_page_names_everything():
    page = (ROOT / "docs/python.md").read_text("utf-8")
    assert [name for name in scribblescope.__all__ if name not in page] == []


@pytest.mark.parametrize(
    "page", [page for page in PAGES if "```python" in page.read_text("utf-8")], ids=lambda p: p.name
)
def test_the_examples_run(page, monkeypatch, backbone):
    monkeypatch.chdir(ROOT)
    exec("\n".join(re.findall(r"```python\n(.*?)```", page.read_text("utf-8"), re.DOTALL)), {})


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    link = r'(?:\]\(|src=")(?!http)([^)#"]*)#?([^)"]*)'
    for file, anchor in re.findall(link, page.read_text("utf-8")):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            titles = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", t.lower()).replace(" ", "-") for t in titles]


def test_the_model_card_defines_each_class_as_the_code_does():
    card = (ROOT / "docs/scribble-model.md").read_text("utf-8")
    for entry in CLASSES:
        assert f"| {entry.id} {entry.name} | {entry.description} |" in card
