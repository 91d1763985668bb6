"""What the stroke methods share."""

from collections.abc import Iterator
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from scribblescope.core.errors import InputError
from scribblescope.ink.inputs import as_drawings
from scribblescope.ink.model import Drawing
from scribblescope.learning.method import Method, estimator
from scribblescope.scribbles.evidence import shipped_weights
from scribblescope.scribbles.kellogg import CLASSES


@estimator
class StrokeMethod(Method):
    """A sample is a Stroke, an array of (x, y) rows, or a Drawing of one stroke."""

    def evidence(self) -> bytes | None:
        """The weights by which `classify` doubts small and coarse strokes; 0.1.0 saved none."""
        return self.state_["evidence"].tobytes() if "evidence" in self.state_ else None

    def _fit_prepared(self, samples: list[Any], labels: NDArray[Any]) -> Self:
        super()._fit_prepared(samples, labels)
        self.state_["evidence"] = np.frombuffer(shipped_weights(), np.uint8)
        return self

    def kellogg_classes(self) -> Iterator[int]:
        """`classes_`, which must be Kellogg's numbers: they say how a stroke may be turned."""
        for label in self.classes_.tolist():
            if label not in range(len(CLASSES)):
                raise InputError(f"{label!r} is not a class; use Kellogg's numbers, 0 to 20")
            yield int(label)


def as_single(sample: Any) -> Drawing:
    (drawing,) = as_drawings(sample if isinstance(sample, Drawing) else [sample])
    if len(drawing.strokes) != 1:
        raise InputError(f"a sample is one stroke, but this drawing has {len(drawing.strokes)}")
    return drawing
