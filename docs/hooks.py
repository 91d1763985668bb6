"""MkDocs hooks, which let the pages be written for a code host and still make a site."""

import re
from pathlib import Path

import griffe
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files

ROOT = Path(__file__).resolve().parents[1]
# The site's name for each file that lies outside docs/.
OUTSIDE = {
    "index.md": "README.md",
    "CHANGELOG.md": "CHANGELOG.md",
    "LICENSE": "LICENSE",
    "LICENSE-WEIGHTS": "LICENSE-WEIGHTS",
    "examples/notebook.ipynb": "examples/notebook.ipynb",
}
# What the public calls give back, and the names that python.md takes from modules.
ALSO = [
    "scribbles.results.Prediction",
    "scribbles.results.Segment",
    "figures.result.FigureScore",
    "stages.result.DrawingStage",
    "stages.placement.Placement",
    "export.summary.result.Summary",
    "study.importing.results.ImportReport",
    "figures.scorer.Scorer.score_page",
    "figures.scorer.clean_picture",
    "pages.reading.read_pages",
]


class Examples(griffe.Extension):
    """Have each docstring's example shown as code, which takes the heading's plural."""

    def on_instance(self, *, obj: griffe.Object, **_: object) -> None:
        if obj.docstring:
            obj.docstring.value = obj.docstring.value.replace("\nExample:\n", "\nExamples:\n")


def write_reference() -> str:
    from scribblescope import __all__ as public

    names = [*sorted(public, key=str.lower), *ALSO]
    head = "# API reference\n\nMade from the docstrings. [Python](python.md) is the guide.\n\n"
    return head + "\n".join(f"::: scribblescope.{name}\n" for name in names)


def on_files(files: Files, config: MkDocsConfig) -> Files:
    for name, path in OUTSIDE.items():
        files.append(File.generated(config, name, abs_src_path=str(ROOT / path)))
    files.append(File.generated(config, "api.md", content=write_reference()))
    return files


def on_page_markdown(markdown: str, **_: object) -> str:
    """Point links at the site's one folder, and unescape the bars in a table's code."""
    flat = re.sub(r'(\]\(|src=")(?:docs|\.\.)/', r"\1", markdown)
    return re.sub(r"`[^`\n]+`", lambda code: code[0].replace(r"\|", "|"), flat)
