"""`datapackage.json`: each table's columns with their types and units, for programs to read.

It is a Tabular Data Package (https://specs.frictionlessdata.io/tabular-data-package/).
"""

from collections.abc import Iterable, Mapping
from hashlib import file_digest
from pathlib import Path
from typing import Any

import orjson

from scribblescope.core.outputs import MAKER
from scribblescope.core.wording import text
from scribblescope.export.columns import Columns
from scribblescope.study.models import SOFTWARE

NAME = "datapackage.json"
_TYPES = {str: "string", int: "integer", float: "number"}


def save_datapackage(
    folder: Path, tables: Mapping[str, tuple[str, Columns]], others: Iterable[str] = ()
) -> None:
    """Describe the saved files of a folder.

    `tables` gives, by each CSV file's path in the folder, its key in the catalogue and its columns.
    `others` are the paths of further files, of which only the checksums are kept.
    """
    package = {
        "profile": "tabular-data-package",
        "name": MAKER,
        "scribblescope_version": SOFTWARE,
        "resources": [_describe_table(folder, path, *about) for path, about in tables.items()],
        "files": {path: checksum(folder / path) for path in others},
    }
    (folder / NAME).write_bytes(orjson.dumps(package, option=orjson.OPT_INDENT_2))


def read_checksums(folder: Path) -> dict[str, str]:
    """Give by path what the folder's files were when we wrote them; nothing if we did not."""
    try:
        package = orjson.loads((folder / NAME).read_bytes())
        tables = {table["path"]: table["hash"] for table in package["resources"]}
        own = {NAME: checksum(folder / NAME)}
        return dict(tables | package["files"] | own) if package["name"] == MAKER else {}
    except (OSError, LookupError, TypeError, ValueError):
        return {}


def checksum(path: Path) -> str:
    with path.open("rb") as stream:
        return f"sha256:{file_digest(stream, 'sha256').hexdigest()}"


def _describe_table(folder: Path, path: str, key: str, columns: Columns) -> dict[str, Any]:
    fields = [
        {"name": column.name, "type": _TYPES[column.type], "description": column.description}
        | ({"unit": column.unit} if column.unit else {})
        for column in columns
    ]
    return {
        "profile": "tabular-data-resource",
        "name": Path(path).stem,
        "path": path,
        "description": text(key),
        "format": "csv",
        "mediatype": "text/csv",
        "encoding": "utf-8",
        "hash": checksum(folder / path),
        "schema": {"fields": fields, "missingValues": [""]},
    }
