"""A report's page, and the check that its folder holds nothing that would be lost."""

import re
from collections.abc import Mapping, Sequence
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from scribblescope.core.files import read_head, replacing
from scribblescope.core.outputs import check_output
from scribblescope.evaluation.comparison.trials import Trial, describe_seen, list_caveats
from scribblescope.evaluation.datasets.dataset import Dataset
from scribblescope.tables.writing import holds_columns

_OUR_PAGE = re.compile(rb"<title>(Methods compared|Labels to check): (scribbles|figures)</title>")


def check_folder(
    folder: Path, page: str, tables: Mapping[str, Sequence[str]], data: Dataset, overwrite: bool
) -> None:
    """Raise `OutputError` unless the page, and a CSV file for each table, may be written."""
    check = partial(check_output, inputs=data.files, overwrite=overwrite)
    check(folder / page, is_ours=lambda file: bool(_OUR_PAGE.search(read_head(file, 1000))))
    for name, columns in tables.items():
        check(folder / f"{name}.csv", is_ours=partial(holds_columns, layouts=[columns]))
    folder.mkdir(parents=True, exist_ok=True)


def write_page(path: Path, data: Dataset, trials: Sequence[Trial], **values: Any) -> Path:
    """Fill the template of the same name as `path`."""
    loader = PackageLoader("scribblescope.evaluation.comparison")
    pages = Environment(loader=loader, autoescape=True, undefined=StrictUndefined)
    warning = describe_seen(data, {trial.title: trial.first for trial in trials})
    html = pages.get_template(path.name).render(
        data=data,
        trials=trials,
        warning=warning,
        notes=[note for note in list_caveats(data, trials) if note != warning],
        version=version("scribblescope"),
        **values,
    )
    with replacing(path) as scratch:
        scratch.write_text(html, encoding="utf-8")
    return path
