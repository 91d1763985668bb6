"""Finding a method by its name, without importing the others."""

from collections.abc import Mapping
from dataclasses import dataclass
from importlib import import_module
from typing import TYPE_CHECKING

from scribblescope.core.errors import InputError

if TYPE_CHECKING:
    from scribblescope.learning.method import Method


@dataclass(frozen=True)
class Registry:
    package: str
    homes: Mapping[str, str]
    """For each name, `module.Class` within the package."""

    def find(self, name: str) -> "type[Method]":
        if name not in self.homes:
            raise InputError(f"there is no method {name!r}; choose from {', '.join(self.homes)}")
        module, _, attribute = self.homes[name].partition(".")
        found: type[Method] = getattr(import_module(f"{self.package}.{module}"), attribute)
        return found
