"""Cut a picture into the backbone's patches.

A drawing is mostly bare paper, so the bare patches are stood in for by a few weighted ones. That
halves the work, and the saving buys a finer grid.
"""

from dataclasses import dataclass

import numpy as np

from scribblescope.core.arrays import Bools, Floats, Ints
from scribblescope.pages.model import Pixels
from scribblescope.pages.pixels import darkest_channel, resize
from scribblescope.pages.tones import even_out, split_layers

PATCH = 14
LONGEST = 44  # patches along a side, at most

_MOST_ZOOM = 2.2  # enlarging a small picture further shows nothing new
_FEWEST = 140  # patches, for a picture of any size
_BARE = 14  # root mean square darkness, of 255, once the faintest lines have been made firm
_BLOCK = 4  # patches a side that share a stand-in
_WITHIN = (np.indices((PATCH, PATCH), np.float32)[::-1].reshape(2, -1) + 0.5) / PATCH  # x and y


@dataclass(frozen=True, slots=True, eq=False)
class Patches:
    """The marked patches of a `grid` (rows, columns), and then the stand-ins.

    `pixels` is (patches, PATCH * PATCH * 3), `cells` numbers them row by row, and `counts` says
    how many each stands for. `places` is (patches, 4): the x and y of the patch's marks, and its
    width and height, in fractions of the picture. A stand-in has no width or height.
    """

    pixels: Pixels
    cells: Ints
    counts: Ints
    places: Floats
    grid: tuple[int, int]


def choose_grid(height: float, width: float, area: int) -> tuple[int, int]:
    """The rows and columns, about `area` in all, for a picture of so many pixels."""
    area = min(area, max(_FEWEST, int(height * width * (_MOST_ZOOM / PATCH) ** 2)))
    scale = min((area / (height * width)) ** 0.5, LONGEST / max(height, width))
    return max(2, round(height * scale)), max(2, round(width * scale))


def prepare_picture(pixels: Pixels, grid: tuple[int, int]) -> Pixels:
    """What the backbone is shown of a photo or scan, at the size of a grid."""
    return even_out(split_layers(resize(pixels, grid[1] * PATCH, grid[0] * PATCH)))


def cut_patches(picture: Pixels) -> Patches:
    """Cut up a picture that `prepare_picture` made."""
    rows, columns = (length // PATCH for length in picture.shape[:2])
    tiles = picture.reshape(rows, PATCH, columns, PATCH * 3).swapaxes(1, 2)
    pixels = tiles.reshape(rows * columns, -1)
    power = np.square(255 - darkest_channel(pixels.reshape(len(pixels), -1, 3)), dtype=np.float32)
    marked = power.mean(axis=1) > _BARE**2
    own = np.flatnonzero(marked)
    stand_ins, counts = _stand_in(~marked.reshape(rows, columns))
    cells = np.concatenate([own, stand_ins])
    mass = power[cells] + 1
    x, y = np.einsum("cp,ap->ac", mass, _WITHIN) / mass.sum(axis=1)
    places = np.column_stack([cells % columns + x, cells // columns + y, *[marked[cells]] * 2])
    return Patches(
        pixels=pixels[cells],
        cells=cells,
        counts=np.concatenate([np.ones_like(own), counts]),
        places=(places / ((columns, rows) * 2)).astype(np.float32),
        grid=(rows, columns),
    )


def _stand_in(bare: Bools) -> tuple[Ints, Ints]:
    """In each block of patches, the middle one of those that are bare, and how many there are."""
    cells = np.flatnonzero(bare)
    row, column = np.divmod(cells, bare.shape[1])
    blocks = row // _BLOCK * bare.shape[1] + column // _BLOCK
    counts = np.bincount(blocks)
    down, across = (a - np.bincount(blocks, a)[blocks] / counts[blocks] for a in (row, column))
    counts = counts[counts > 0]
    return cells[np.lexsort((down**2 + across**2, blocks))[counts.cumsum() - counts]], counts
