"""Kellogg's 20 basic scribbles, and class 0 for every other stroke.

The numbers and names are Rhoda Kellogg's (Analyzing Children's Art, 1969), as commonly cited. She
gave pictures and no rules, so the descriptions and class 0 are this project's.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class ScribbleClass:
    id: int
    name: str
    description: str


_TABLE = (
    ("None of these", "Anything else, such as a corner, V, S, box, star, letter or outline."),
    ("Dot", "A tap or a very small blot."),
    ("Single vertical line", "One almost straight pass, at most 22.5 degrees from upright."),
    ("Single horizontal line", "One almost straight pass, at most 22.5 degrees from level."),
    ("Single diagonal line", "One almost straight pass, slanted between upright and level."),
    ("Single curved line", "An open, smooth arc bending to one side, from a bow to a C or U."),
    ("Multiple vertical line", "At least three close, straight, upright passes to and fro."),
    ("Multiple horizontal line", "At least three close, straight, level passes to and fro."),
    ("Multiple diagonal line", "At least three close, straight, slanted passes to and fro."),
    ("Multiple curved line", "At least three passes to and fro that bow alike, as a wiper's do."),
    ("Roving open line", "An uneven wander that bends to both sides without crossing itself."),
    ("Roving enclosing line", "An uneven wander or loose tangle whose crossings enclose areas."),
    ("Zigzag or waving line", "Three or more even, open, side-to-side turns that move along."),
    ("Single loop line", "One loop between two clear tails."),
    ("Multiple loop line", "Two or more loops in a row, mostly apart, as in a joined-up eee."),
    ("Spiral line", "A turn and a half or more, winding in or out with hardly a crossing."),
    ("Multiple-line overlaid circle", "Many crossing round turns on one spot, its middle inked."),
    ("Multiple-line circumference circle", "A ring gone round twice or more, its middle clear."),
    ("Circular line spread out", "Many overlapping round turns around a moving centre."),
    ("Single crossed circle", "One circle or oval whose ends cross and leave short tails."),
    ("Imperfect circle", "One circle or oval whose ends meet, almost meet or run side by side."),
)

CLASSES = tuple(ScribbleClass(number, *entry) for number, entry in enumerate(_TABLE))
"""All 21 classes; `CLASSES[n]` is class n."""

KINDS = {
    "dots": (1,),
    "lines": (2, 3, 4, 5),
    "hatching": (6, 7, 8, 9),
    "roving": (10, 11),
    "zigzag": (12,),
    "loops": (13, 14),
    "spiral": (15,),
    "circling": (16, 17, 18),
}
"""The eight kinds of scribble that the classes merge into. A single circle is a shape."""

DOT = 1
SLANTED = (2, 3, 4, 6, 7, 8)
"""The classes that a rotation changes."""
