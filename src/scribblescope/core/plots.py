"""The figure that every plot function returns."""

import io
import warnings

from matplotlib.figure import Figure

from scribblescope.core.outputs import MAKER


class Plot(Figure):
    """A Matplotlib figure that shows in a notebook, with no need of pyplot or a screen."""

    def to_png(self) -> bytes:
        """The picture, marked as ours so that a later run knows that it may be replaced."""
        stream = io.BytesIO()
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", message="Glyph .* missing")  # in a file's name
            self.savefig(stream, format="png", metadata={"Software": MAKER})
        return stream.getvalue()

    def _repr_png_(self) -> bytes:
        return self.to_png()
