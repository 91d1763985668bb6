import re
from pathlib import Path

import pytest

import scribblescope
from scribblescope.scribbles.kellogg import CLASSES

ROOT = Path(__file__).resolve().parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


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
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            titles = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", t.lower()).replace(" ", "-") for t in titles]


def test_the_model_card_defines_each_class_as_the_code_does():
    card = (ROOT / "docs/scribble-model.md").read_text("utf-8")
    for entry in CLASSES:
        assert f"| {entry.id} {entry.name} | {entry.description} |" in card
