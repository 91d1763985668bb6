"""The errors that a user can cause and mend. Their text is shown as it is, with no traceback."""

from importlib.util import find_spec

from scribblescope.core.wording import say, spell_labelled


class ScribblescopeError(Exception):
    """Something the user can put right; the message says what."""


class InputError(ScribblescopeError, ValueError):
    """An input was refused. The message names the file, the line where known, and the cause."""

    def __init__(self, cause: str, source: str | None = None, line: int | None = None) -> None:
        super().__init__(cause)
        self.cause = cause
        self.source = source
        self.line = line

    def __str__(self) -> str:
        place = [self.source, None if self.line is None else say("line {line}", line=self.line)]
        where = ", ".join(part for part in place if part)
        return spell_labelled(where, self.cause) if where else self.cause

    def at(self, source: str | None = None, line: int | None = None) -> "InputError":
        """Fill in the place, where the code that found the fault did not know it."""
        self.source = self.source or source
        self.line = self.line or line
        return self


class OutputError(ScribblescopeError):
    """A result may not be written where it was asked for."""


class ValidityWarning(UserWarning):
    """A result was computed, but means less than it seems to."""


def has_modules(*modules: str) -> bool:
    return all(map(find_spec, modules))


def how_to_install(extra: str) -> str:
    return say(
        'In its folder, run: python run.py --with {extra}  (or: pip install ".[{extra}]")',
        extra=extra,
    )


def require_extra(extra: str, purpose: str, *modules: str) -> None:
    if not has_modules(*modules):
        raise ScribblescopeError(
            say(
                "{purpose} needs scribblescope's [{extra}] extra. {advice}",
                purpose=purpose,
                extra=extra,
                advice=how_to_install(extra),
            )
        )
