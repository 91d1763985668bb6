"""Kellogg's four stages, and the eight kinds of scribble that can be told apart on paper.

The stages' names and order are Rhoda Kellogg's (Analyzing Children's Art, 1969), as commonly
cited. The boundaries, and the grouping of her 20 scribbles into kinds, are this project's.
"""

from dataclasses import dataclass

from scribblescope.scribbles import kellogg


@dataclass(frozen=True)
class Stage:
    number: int
    name: str
    description: str


@dataclass(frozen=True)
class Kind:
    name: str
    description: str

    @property
    def classes(self) -> tuple[int, ...]:
        """The basic scribbles that it joins, since paper hides where a stroke ends."""
        return kellogg.KINDS[self.name]


STAGES = (
    Stage(1, "scribble", "Basic scribbles alone, with no outline that looks meant as a shape."),
    Stage(2, "shape", "A circle, box, triangle, cross or closed blob, or a few lying apart."),
    Stage(3, "design", "Shapes or lines joined on purpose, as in a sun, that depict nothing."),
    Stage(4, "picture", "Something that can be recognised, however roughly it is drawn."),
)
KINDS = (
    Kind("dots", "Taps and very small blots."),
    Kind("lines", "Single passes, straight or curved."),
    Kind("hatching", "Close passes to and fro."),
    Kind("roving", "A line that wanders, open or tangled."),
    Kind("zigzag", "A zigzag or wave that moves along."),
    Kind("loops", "One loop, or a row of them."),
    Kind("spiral", "A coil that winds in or out."),
    Kind("circling", "Many round turns over one another."),
)
KIND_NAMES = tuple(kind.name for kind in KINDS)

ONLY_THE_DRAWING = "A stage describes one drawing, never a child: children of any age use all four."
