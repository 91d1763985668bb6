"""The figure that every plot function returns."""

import io
import threading
import warnings

from matplotlib import rc_context
from matplotlib.figure import Figure

from scribblescope.core.outputs import MAKER

_SAVING = threading.Lock()  # Matplotlib's settings are shared by all threads


class Plot(Figure):
    """A Matplotlib figure that shows in a notebook, with no need of pyplot or a screen."""

    def to_png(self) -> bytes:
        """The picture, marked as ours so that a later run knows that it may be replaced."""
        stream = io.BytesIO()
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", message="Glyph .* missing")  # in a file's name
            self.savefig(stream, format="png", metadata={"Software": MAKER})
        return stream.getvalue()

    def to_svg(self) -> bytes:
        """The picture, with text that an editor can change, and the same bytes each time."""
        stream = io.BytesIO()
        settings = rc_context({"svg.fonttype": "none", "svg.hashsalt": MAKER})
        with _SAVING, settings, warnings.catch_warnings():
            warnings.filterwarnings("ignore", message="Glyph .* missing")  # the reader's fonts draw
            self.savefig(stream, format="svg", metadata={"Creator": MAKER, "Date": None})
        return stream.getvalue()

    def _repr_png_(self) -> bytes:
        return self.to_png()
