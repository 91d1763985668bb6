"""What an import did, or would do, with each drawing."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from typing import Literal

from scribblescope.core.wording import spell_list, text
from scribblescope.tables.results import Cells, Column, Result

Status = Literal["new", "repeat", "unmatched", "ambiguous", "refused", "skipped"]
Means = Literal["manifest", "pattern", "column", "mark", "name"]

LEFT_OUT: tuple[Status, ...] = ("unmatched", "ambiguous", "refused")


@dataclass(frozen=True)
class Placement:
    """Where one drawing goes, or why it, or its whole file, goes nowhere."""

    file: str
    status: Status
    part: str | None = None
    child: str | None = None
    round: str | None = None
    task: str | None = None
    date: str | None = None
    strokes: int | None = None
    matched_by: Means | None = None
    reason: str | None = None
    device: str | None = None
    free: bool | None = None  # None for ink that gets no stage


@dataclass
class ImportReport(Result):
    """A `Placement` for each drawing, the codes of the children who were added, and any notes."""

    placements: list[Placement] = field(default_factory=list)
    new_children: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    dry_run: bool = False

    columns = (
        Column("file", str, "The file, from the folder or ZIP that was given."),
        Column("part", str, "The drawing's name in its file, or its page."),
        Column("status", str, "new, repeat, unmatched, ambiguous, refused or skipped."),
        Column("child", str, "The child's code."),
        Column("round", str, "The round's name."),
        Column("task", str, "What the child was asked to do."),
        Column("date", str, "The day on which it was drawn."),
        Column("device", str, "What it was drawn on."),
        Column("strokes", int, "The number of strokes. A picture has none."),
        Column("matched_by", str, "What told the child: manifest, pattern, column, mark or name."),
        Column("reason", str, "Why it was left out."),
        Column("free", bool, "Whether it is a free drawing, to be staged. Other ink has none."),
    )

    def records(self) -> Iterator[Cells]:
        return map(asdict, self.placements)

    def having(self, *statuses: Status) -> list[Placement]:
        return [placement for placement in self.placements if placement.status in statuses]

    @property
    def left_out(self) -> list[Placement]:
        """Those that match no child, or several, or could not be read."""
        return self.having(*LEFT_OUT)

    def list_left_out(self) -> list[tuple[str, str | None]]:
        """Give each file that something was left out of, once for each reason."""
        return list(dict.fromkeys((each.file, each.reason) for each in self.left_out))

    def describe(self) -> list[str]:
        """Sum it up, a sentence to a line."""
        new, counts = self.having("new"), Counter(each.status for each in self.placements)
        figures = {
            "drawings": len(new),
            "children": len({each.child for each in new}),
            "new_children": len(self.new_children),
            "strokes": sum(each.strokes or 0 for each in new),
            "free": sum(bool(each.free) for each in new),
            "tests": sum(each.free is False for each in new),
            "repeats": counts["repeat"],
            "left_out": len(self.left_out),
            "skipped": counts["skipped"],
        }
        lines = [
            text(f"imported.{key}", count=n) for key, n in figures.items() if n or key == "drawings"
        ]
        for key in ("round", "task", "device"):
            if names := list(dict.fromkeys(filter(None, (getattr(each, key) for each in new)))):
                shown = spell_list(names) if len(names) <= 12 else f"{', '.join(names[:12])}, …"
                lines.append(text(f"imported.{key}s", count=len(names), names=shown))
        return lines

    def __repr__(self) -> str:
        return f"<ImportReport: {'; '.join(self.describe())}>"
