"""Generated strokes, pages and recorder events for the studio's tests and benchmark."""

import io
from datetime import date
from itertools import count

import numpy as np
from PIL import Image, ImageDraw
from pydantic import TypeAdapter

from scribblescope.figures.goodenough import CODES
from scribblescope.figures.result import FigureScore
from scribblescope.study.children import Child, save_child
from scribblescope.study.drawings import get_drawing, start_recording
from scribblescope.study.events import Event, append_event
from scribblescope.study.pictures import add_pictures
from scribblescope.study.reviews import Review, save_review
from scribblescope.study.scores import save_model_score
from scribblescope.study.visits import Visit
from scribblescope.web.class_pictures import example_stroke

DOT, VERTICAL, HORIZONTAL, DIAGONAL, ZIGZAG, LOOPS, SPIRAL = 1, 2, 3, 4, 12, 14, 15
DAY = date(2024, 6, 15)
EPOCH = 1_718_400_000_000.0

_serial = count(1)
_events = TypeAdapter(Event)


def shape(class_id, left=100, top=100, size=200, every=1):
    """The class's textbook stroke as (x, y) points."""
    stroke = example_stroke(class_id)
    points = np.column_stack([stroke.x, stroke.y])[::every] * size / 100 + (left, top)
    return points.round(2).tolist()


def event(kind, **fields):
    number = next(_serial)
    return {"type": kind, "id": f"e{number}", "time": EPOCH + 3000 * number, **fields}


def canvas_event(width=1000, height=700):
    screen = {"screen_width": 1200, "screen_height": 900, "pixel_ratio": 1}
    return event("canvas", width=width, height=height, **screen)


def stroke_event(points, **fields):
    x, y = map(list, zip(*points, strict=True))
    usual = {"pointer": "pen", "colour": "#22262b", "brush_size": 4}
    return event("stroke", x=x, y=y, **{"t": [5.0 * i for i in range(len(x))], **usual, **fields})


def send(study, drawing, *events):
    for entry in events:
        append_event(study, drawing["uid"], _events.validate_python(entry))


def add_child(study, code="C1", **details):
    return save_child(study, Child(code=code, **details))


def record(study, child_id, *class_ids, kind="recorded", **visit):
    drawing = start_recording(study, child_id, Visit(**{"date": DAY, **visit}), kind)
    send(study, drawing, canvas_event(), *(stroke_event(shape(number)) for number in class_ids))
    return get_drawing(study, drawing["id"])


def person(seed=0):
    """The strokes of a simple figure, in a box 400 wide and 600 high."""
    rng = np.random.default_rng(seed)
    turn = np.linspace(0, 2 * np.pi, 40)

    def oval(x, y, width, height, part=slice(None)):
        return np.column_stack([x + width * np.cos(turn), y + height * np.sin(turn)])[part]

    lines = [oval(200, 110, 66, 72), oval(200, 290, 72, 108), oval(200, 125, 30, 24, slice(3, 18))]
    lines += [[(200, 108), (194, 126), (205, 126)]]
    for side in (-1, 1):
        hand = np.array([200 + 160 * side, 290 + rng.uniform(-80, 30)])
        lines += [oval(200 + 25 * side, 92, 9, 9), [(200 + 58 * side, 226), hand]]
        lines += [[hand, hand + (22 * side, spread)] for spread in (-18, 0, 18)]  # noqa: RUF005
        lines += [[(200 + 30 * side, 388), (200 + 48 * side, 550), (200 + 92 * side, 552)]]
    lines += [[(200 + 13 * i, 41 + i * i), (200 + 18 * i, 14 + i * i)] for i in range(-3, 4)]
    return [(np.array(line) + rng.normal(0, 0.7, np.shape(line))).tolist() for line in lines]


def person_page(seed=0):
    page = Image.new("RGB", (700, 980), "white")
    for line in person(seed):
        ImageDraw.Draw(page).line([(x + 150, y + 190) for x, y in line], "#333", 4, "curve")
    return page


def as_file(page, form="PNG", **options):
    stream = io.BytesIO()
    page.save(stream, form, **options)
    return stream.getvalue()


def class_pdf(pages):
    first, *others = (person_page(seed) for seed in range(pages))
    return as_file(first, "PDF", save_all=True, append_images=others)


def photograph(study, child_id, *, on_paper=True, day=DAY):
    data = as_file(person_page(next(_serial)))
    added = add_pictures(
        study, data, "page.png", Visit(date=day), child_id=child_id, on_paper=on_paper
    )
    return get_drawing(study, added.ids[0])


def model_answer(score=10, status="scored", version="model-1", **chances):
    """A stand-in for the scorer's answer, sure of the first `score` items."""
    items = {code: 0.99 if at < score else 0.01 for at, code in enumerate(CODES)}
    return FigureScore(
        status=status,
        score=score,
        score_low=max(score - 2, 0),
        score_high=score + 3,
        items=items | {code.removeprefix("item_"): chance for code, chance in chances.items()},
        picture=np.full((8, 8), 255, np.uint8),
        evidence={"1": (0.5, 0.2)},
        model_version=version,
    )


def score_by_model(study, drawing, *answer, **options):
    save_model_score(study, get_drawing(study, drawing["id"]), model_answer(*answer, **options))
    return get_drawing(study, drawing["id"])


def review(study, drawing, score=12, *, rater="AB", done=True, figure_class="B"):
    revision = get_drawing(study, drawing["id"])["revision"]
    answer = {"figure_class": figure_class, "items": CODES[:score], "done": done}
    save_review(study, drawing["id"], Review(rater=rater, revision=revision, **answer))
    return get_drawing(study, drawing["id"])
