"""A known drawing, written in every layout that is read, comes back stroke for stroke."""

import json
from itertools import pairwise

import numpy as np
import pytest

from scribblescope import Drawing, Stroke, write_inkml, write_svg
from tests.ink.making import points, read, workbook


def draw(seed):
    """Curves in separate columns of a page, with rows of x, y and t in ms."""
    rng, strokes, now = np.random.default_rng(seed), [], 1000
    for place in range(rng.integers(2, 5)):
        count = rng.integers(12, 40)
        headings = rng.uniform(0, 7) + np.cumsum(rng.normal(rng.normal(0, 0.1), 0.1, count))
        path = 300 * (place + 1) + 200j + np.cumsum(rng.uniform(2, 3) * np.exp(1j * headings))
        times = now + 10 * np.arange(count)
        strokes.append(
            [
                (round(p.real, 2), round(p.imag, 2), t)
                for p, t in zip(path.tolist(), times.tolist(), strict=True)
            ]
        )
        now = int(times[-1] + rng.integers(200, 900))
    return strokes


def rows(header, row, air=None, before="", after="", between=""):
    """A writer of text, given templates for a sample and for one in the air after each stroke."""

    def write(strokes):
        lines = [before, header]
        for s, stroke in enumerate(strokes, 1):
            for n, (x, y, t) in enumerate(stroke):
                at = 0 if n == 0 else 2 if n == len(stroke) - 1 else 1
                facts = {"s": s, "x": x, "y": y, "t": t, "own": 10 * n, "seconds": t / 1000}
                facts |= {"first": int(at == 0), "last": int(at == 2), "once": "" if n else s}
                facts |= {
                    "word": ("down", "move", "up")[at],
                    "android": "021"[at],
                    "ios": "013"[at],
                }
                lines.append(row.format(**facts))
            lines += [air.format(x=x + n, y=y, t=t + n) for n in (10, 20, 30) if air] + [between]
        return "\n".join(filter(None, [*lines, after]))

    return write


def as_drawing(strokes):
    return Drawing([Stroke(x, y, t=t) for x, y, t in map(by_channel, strokes)])


def by_channel(stroke):
    return [list(values) for values in zip(*stroke, strict=True)]


def objects(stroke, names="xyt"):
    return [dict(zip(names, point, strict=True)) for point in stroke]


def flat(strokes):
    return [{"stroke": s} | point for s, own in enumerate(strokes) for point in objects(own)]


def columns(strokes):
    return {name: [point[name] for point in flat(strokes)] for name in ("stroke", *"xyt")}


def psychopy(strokes):
    samples = [
        (x, -y, t / 1000, down)
        for own in strokes
        for x, y, t, down in [*((*point, 1) for point in own), (0, 0, own[-1][2] + 10, 0)]
    ]
    cells = ",".join(f'"{values}"' for values in by_channel(samples))
    return f"pad.x,pad.y,pad.time,pad.leftButton,trials.thisN\n,,,,\n{cells},0"


def gesture(strokes):
    own = ("".join('<Point X="{}" Y="{}" T="{}"/>'.format(*p) for p in s) for s in strokes)
    return '<Gesture Subject="2">' + "".join(f"<Stroke>{s}</Stroke>" for s in own) + "</Gesture>"


def svg_pieces(strokes):
    pieces = (
        (n, " ".join(f"{x},{y}" for x, y, _ in own[start : end + 1]))
        for own in strokes
        for n, (start, end) in enumerate(pairwise([*range(0, len(own) - 1, 3), len(own)]))
    )
    lines = (f'<polyline stroke-width="{2 + n % 3}" points="{own}"/>' for n, own in pieces)
    return f'<svg stroke="black" fill="none">{"".join(lines)}</svg>'


TIMED = {
    "stroke numbers": rows("stroke,x,y,t", "{s},{x},{y},{t}"),
    "numbers given once": rows("stroke;x;y;t", "{once};{x};{y};{t}"),
    "a pen's state": rows("x,y,t,pen_down", "{x},{y},{t},1", "{x},{y},{t},0"),
    "pressure": rows("x,y,t,force", "{x},{y},{t},0.5", "{x},{y},{t},0"),
    "a flag on last points": rows("x,y,t,pen_state", "{x},{y},{t},{last}"),
    "a flag on first points": rows("x,y,t,pen_state", "{x},{y},{t},{first}"),
    "a lift after last points": rows("x,y,t,pen_up", "{x},{y},{t},{last}"),
    "named flags": rows("x,y,t,end_of_stroke", "{x},{y},{t},{last}"),
    "events": rows("x,y,t,event", "{x},{y},{t},pointer{word}", "{x},{y},{t},pointermove"),
    "Android's codes": rows("x,y,t,action", "{x},{y},{t},{android}", "{x},{y},{t},7"),
    "iOS's codes": rows("x,y,t,phase", "{x},{y},{t},{ios}"),
    "gaps in time": rows("x,y,t", "{x},{y},{t}"),
    "a clock for each stroke": rows("x,y,t", "{x},{y},{own}"),
    "PencilKit": rows("strokeIndex,x,y,timeOffset", "{s},{x},{y},{seconds}"),
    "a footer": rows(
        "x,y,t,stroke", "{x},{y},{t},{s}", after="Finished after: 4 s\nHand,left\n2024-05-01"
    ),
    "no header": rows("", "{x} {y} 300 {t}", "{x} {y} 0 {t}", before="99"),
    "no header, time first of the two": rows("", "{x} {y} {t} 300", "{x} {y} {t} 0"),
    "rows between strokes": rows("x,y,t", "{x},{y},{t}", between="-1,-1,-1"),
    "bare channels": lambda strokes: json.dumps([*map(by_channel, strokes)]),
    "numbered columns": rows("", "{t}\t{x}\t{y}\t{android}", before="tablet\n1\n0,0"),
    "SVC": rows("", "{x} {y} {t} 1 90 45 50", "{x} {y} {t} 0 90 45 0", before="1"),
    "Excel": lambda strokes: workbook(
        ink=[[*columns(strokes)], *(p.values() for p in flat(strokes))]
    ),
    "PsychoPy": psychopy,
    "a row for each stroke": lambda strokes: "\n".join(
        ["x;y;t", *(";".join(map(str, by_channel(own))) for own in strokes)]
    ),
    "Quick, Draw!": lambda strokes: json.dumps({"drawing": [*map(by_channel, strokes)]}),
    "signature_pad": lambda strokes: json.dumps(
        [{"penColor": "red", "points": objects(own, ("x", "y", "time"))} for own in strokes]
    ),
    "lists of points": lambda strokes: json.dumps({"strokes": [*map(objects, strokes)]}, indent=1),
    "a list for each column": lambda strokes: json.dumps(columns(strokes)),
    "columns for each stroke": lambda strokes: json.dumps(
        {"strokes": objects(map(by_channel, strokes))}
    ),
    "records": lambda strokes: json.dumps(flat(strokes)),
    "a record a line": lambda strokes: "\n".join(map(json.dumps, flat(strokes))),
    "the $N recogniser": gesture,
    "InkML": lambda strokes: write_inkml(as_drawing(strokes)),
}
UNTIMED = {
    "empty lines": rows("x y", "{x} {y}", between=" "),
    "pairs": lambda strokes: json.dumps([[point[:2] for point in own] for own in strokes]),
    "jsPsych": lambda strokes: json.dumps(
        [{"trial_index": 1, "strokes": [objects((p[:2] for p in own), "xy") for own in strokes]}]
    ),
    "SVG": lambda strokes: write_svg(as_drawing(strokes)),
    "SVG in pieces": svg_pieces,
}
COLUMNS = {"numbered columns": {"t": "1", "x": "2", "y": "3", "event": "4"}}


@pytest.mark.parametrize("layout", TIMED | UNTIMED)
def test_a_drawing_comes_back(layout):
    for seed in range(12):
        strokes = draw(seed)
        (drawing,) = read((TIMED | UNTIMED)[layout](strokes), columns=COLUMNS.get(layout, {}))
        assert points(drawing) == [[point[:2] for point in own] for own in strokes], seed
        for stroke in drawing.strokes if layout in TIMED else ():
            assert np.diff(stroke.t) == pytest.approx(10), seed
