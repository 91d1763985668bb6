"""Measure children's drawing development.

The public names load on first use, so importing the package costs nothing.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from scribblescope.core.errors import InputError as InputError
    from scribblescope.ink.model import Drawing as Drawing
    from scribblescope.ink.model import Stroke as Stroke

_HOMES = {
    "Drawing": "ink.model",
    "InputError": "core.errors",
    "Stroke": "ink.model",
    "classify": "scribbles.classifier",
    "read_ink": "ink.reading",
    "score": "figures.scorer",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
