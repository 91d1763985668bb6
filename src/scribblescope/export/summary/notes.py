"""What a reader of a summary must know: about this study's data, and about the method."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from scribblescope.core.statistics import FEWEST_CHILDREN, FEWEST_UNUSUAL
from scribblescope.core.wording import text
from scribblescope.export.disclosure import Disclosure
from scribblescope.export.summary.choosing import Options
from scribblescope.export.summary.measures import EQUAL_STROKES
from scribblescope.export.summary.pools import Sample
from scribblescope.study.models import count_pending
from scribblescope.study.records.stagings import stage_standing

Note = tuple[str, dict[str, Any]]
"""A key of the catalogue with its fields, to be worded in the reader's language."""


def list_notes(
    source: Disclosure, sample: Sample, options: Options, left_out: Counter[str]
) -> Iterator[Note]:
    drawings = sample.drawings
    inked = [drawing for drawing in drawings if drawing["strokes"]]
    staged = [stage_standing(drawing) for drawing in drawings if drawing["staging"]]
    counts = {
        **left_out,
        "no_age": sum(drawing["age_months"] is None for drawing in drawings),
        "whole_years": len({d["child_id"] for d in drawings if d["age_in_years"]}),
        "no_units": sum(drawing["units"] is None for drawing in inked),
        "unscored": sum(drawing["scoring"] in ("waiting", "failed") for drawing in drawings),
        "unstaged": sum(not result.usable for result in staged),
        "pending": count_pending(source.study, "scribbles"),
    }
    yield from ((f"summary_note.{key}", {"count": n}) for key, n in counts.items() if n)
    if len(setups := {(drawing["device"], drawing["units"]) for drawing in inked}) > 1:
        yield "summary_note.setups", {"count": len(setups)}
    if len({drawing["on_paper"] for drawing in drawings if drawing["scoring"]}) > 1:
        yield "summary_note.media", {}
    tasks = defaultdict(set)
    for drawing in drawings:
        if drawing["age_months"] is not None:
            tasks[drawing["age_months"] // options.band_months].add(drawing["task"])
    if "task" not in options.by and len(set().union(*tasks.values())) > 1:
        yield "summary_note.tasks", {}
    if source.own.held_back:
        yield "export.columns_held_back", {"headings": ", ".join(source.own.held_back)}
    if inked:
        yield "summary_note.model", {}
    if staged:
        yield "summary_note.stages", {}


def describe_method(sample: Sample, options: Options, notes: Sequence[Note]) -> str:
    """Give the sentences that a summary adds to the methods paragraph."""
    children = len({drawing["child_id"] for drawing in sample.drawings})
    sizes = {"drawings": len(sample.drawings), "strokes": len(sample.classes)}
    sentences = [text("methods.summarised", count=children, **sizes)]
    for name, values in options.where.items():
        sentences.append(text("methods.where", name=name, values=" or ".join(values)))
    if options.min_size:
        unit = next((d["units"] for d in sample.drawings if d["units"]), "units")
        sentences.append(text("methods.min_size", size=options.min_size, unit=unit))
    sentences += [text(key, **fields) for key, fields in notes if key.split(".")[1] in _CITED]
    if len(sample.classes):
        first, second = EQUAL_STROKES
        sentences.append(text("methods.pooled", first=first, second=second))
    if any(drawing["staging"] for drawing in sample.drawings):
        sentences.append(text("methods.stage_shares"))
    if options.by:
        sentences.append(text("methods.by", names=" and ".join(options.by)))
    limits = {"fewest": FEWEST_CHILDREN, "unusual": FEWEST_UNUSUAL}
    sentences.append(text("methods.by_age", months=options.band_months, **limits))
    return " ".join(sentences)


_CITED = (
    *("excluded", "unmatched", "opted_out", "collected"),
    *("unclassified", "small", "unsure", "unstaged", "whole_years"),
)
