"""Generated strokes, pages and recorder events for the studio's tests and benchmark."""

import io
from datetime import date
from itertools import count

import numpy as np
from PIL import Image, ImageDraw, ImageFilter
from pydantic import TypeAdapter

from scribblescope.export.disclosure import Disclosure
from scribblescope.export.provenance import describe_export
from scribblescope.figures.goodenough import CODES
from scribblescope.figures.result import FigureScore
from scribblescope.pages.marks import make_mark
from scribblescope.scribbles.class_pictures import example_stroke
from scribblescope.stages.definitions import KIND_NAMES
from scribblescope.stages.result import DrawingStage
from scribblescope.study.rating.reviews import Review, save_review
from scribblescope.study.rating.stages import StageReview, save_stage
from scribblescope.study.readers import open_reader, save_reading
from scribblescope.study.records.children import Child, save_child
from scribblescope.study.records.drawings import get_drawing, start_recording
from scribblescope.study.records.events import Event, append_event
from scribblescope.study.records.labels import reclassify_next
from scribblescope.study.records.picture_import import add_pictures
from scribblescope.study.records.scores import next_waiting, save_model_score
from scribblescope.study.records.stagings import save_model_stage
from scribblescope.study.records.strokes import list_strokes
from scribblescope.study.records.visits import Visit, open_visit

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
    """The strokes of a simple figure of its own build, in a box 400 wide and 600 high."""
    rng = np.random.default_rng(seed)
    turn = np.linspace(0, 2 * np.pi, 40)
    head, girth, trunk, stance = rng.uniform((48, 40, 70, 30), (88, 95, 120, 85))
    face, neck = 30 + head, 30 + 2 * head

    def oval(x, y, width, height, part=slice(None)):
        return np.column_stack([x + width * np.cos(turn), y + height * np.sin(turn)])[part]

    lines = [oval(200, face, head, head), oval(200, neck + trunk, girth, trunk)]
    lines += [oval(200, face + 12, 26, 20, slice(3, 18)), [(200, face), (194, face + 14)]]
    for side in (-1, 1):
        x, y = 200 + side * rng.uniform(130, 170), neck + rng.uniform(-20, 190)
        lines += [oval(200 + 22 * side, face - 16, 8, 8)]
        lines += [[(200 + 0.8 * girth * side, neck + 0.4 * trunk), (x, y)]]
        lines += [[(x, y), (x + 22 * side, y + spread)] for spread in (-18, 0, 18)]
        hip, heel = (200 + 0.4 * girth * side, neck + 1.92 * trunk), 200 + stance * side
        lines += [[hip, (heel, 560), (heel + 44 * side, 562)]]
    lines += [[(200 + 12 * i, 31 + i * i), (200 + 17 * i, 6 + i * i)] for i in range(-3, 4)]
    return [(np.array(line) + rng.normal(0, 0.7, np.shape(line))).tolist() for line in lines]


def person_page(seed=0, sheet=None):
    """Draw on a small white page, or on a given sheet."""
    page = (sheet or Image.new("RGB", (600, 840), "white")).convert("RGB")
    scale = page.height / 1000
    for line in person(seed):
        points = [((x + 155) * scale, (y + 250) * scale) for x, y in line]
        ImageDraw.Draw(page).line(points, "#333", round(4 * scale), "curve")
    return page


def marked_sheet(token):
    """An A4 sheet at 4.2 pixels a millimetre, laid out as the studio prints one."""
    sheet = Image.new("RGB", (882, 1247), "white")
    modules = 255 - 255 * np.array(make_mark(token).matrix, np.uint8)
    sheet.paste(Image.fromarray(modules).resize((84, 84), Image.Resampling.NEAREST), (59, 59))
    ImageDraw.Draw(sheet).text((59, 160), "P-0001\nAmara Okonkwo", "black")
    return sheet


def as_photo(page, angle=4, seed=0):
    """The page lying askew on a table, in uneven light, a little soft and grainy."""
    table = Image.new("RGB", (int(1.2 * page.width), int(1.15 * page.height)), "#6b4a2f")
    table.paste(page, (page.width // 10, page.height // 14))
    turned = table.rotate(angle, Image.Resampling.BICUBIC, fillcolor="#6b4a2f")
    pixels = np.asarray(turned.filter(ImageFilter.GaussianBlur(0.8)), np.float32)
    light = np.linspace(0.65, 0.92, table.width)[:, None]
    grain = np.random.default_rng(seed).normal(0, 2, (*pixels.shape[:2], 1))
    return Image.fromarray((pixels * light + grain).clip(0, 255).astype(np.uint8))


def as_file(page, form="PNG", **options):
    stream = io.BytesIO()
    page.save(stream, form, **options)
    return stream.getvalue()


def class_pdf(pages):
    first, *others = (person_page(seed) for seed in range(pages))
    return as_file(first, "PDF", save_all=True, append_images=others)


def photograph(study, child_id, *, on_paper=True, day=DAY, free=False):
    data = as_file(person_page(next(_serial)))
    added = add_pictures(
        study, data, "page.png", Visit(date=day), child_id=child_id, on_paper=on_paper, free=free
    )
    return get_drawing(study, added.ids[0])


def scored_elsewhere(study, child_id, *, on_paper=True, day=DAY):
    """A page with no picture, which the worker leaves alone, for where only its review matters."""
    visit_id = open_visit(study, child_id, Visit(date=day))
    page = {"kind": "picture", "on_paper": on_paper, "scoring": "done"}
    return {"id": study.insert("drawings", visit_id=visit_id, **page)}


def model_answer(score=10, status="scored", version="model-1", **chances):
    """A stand-in for the scorer's answer, sure of the first `score` items."""
    items = {code: 0.99 if at < score else 0.01 for at, code in enumerate(CODES)}
    return FigureScore(
        status=status,
        score=score,
        score_low=max(score - 2, 0),
        score_high=score + 3,
        items=items | {code.removeprefix("item_"): chance for code, chance in chances.items()},
        source=np.full((8, 8), 255, np.uint8),
        evidence={"1": (0.5, 0.2)},
        model_version=version,
    )


def score_by_model(study, drawing, *answer, **options):
    save_model_score(study, get_drawing(study, drawing["id"]), model_answer(*answer, **options))
    return get_drawing(study, drawing["id"])


def review(study, drawing, score=12, *, rater="AB", mode="open", checked=None, **fields):
    """Pass the first `score` items and fail the rest. `checked` then lowers the stored count."""
    now = get_drawing(study, drawing["id"])
    replaces = now["review_id"] if mode == "open" or now["settled"] else None
    answer = {"figure_class": "B", "asked": CODES, "items": CODES[:score], "done": True}
    answer["replaces"] = replaces
    form = Review(rater=rater, **answer | {"revision": now["revision"]} | fields)
    save_review(study, drawing["id"], form, mode)
    if checked:
        study.update(
            "scores", get_drawing(study, drawing["id"])["review_id"], items_checked=checked
        )
    return get_drawing(study, drawing["id"])


def model_stage(stage=1, *kinds, **fields):
    """A stand-in for the stager's answer. With `stage` None it found nothing."""
    usual = {"status": "staged" if stage else "blank", "model_version": "stages-1"}
    if stage:
        usual["probabilities"] = tuple(0.85 if n == stage else 0.05 for n in (1, 2, 3, 4))
        usual["kinds"] = {name: 0.9 if name in kinds else 0.1 for name in KIND_NAMES}
    return DrawingStage(source=np.full((8, 8), 255, np.uint8), **usual | fields)


def stage_by_model(study, drawing, *answer, **fields):
    save_model_stage(study, get_drawing(study, drawing["id"]), model_stage(*answer, **fields))
    return get_drawing(study, drawing["id"])


def draw_freely(study, child_id, *answer, day=DAY, **fields):
    drawing = photograph(study, child_id, day=day, free=True)
    return stage_by_model(study, drawing, *answer, **fields)


def rate_stage(study, drawing, stage, *kinds, rater="AB", mode="open", **fields):
    now = get_drawing(study, drawing["id"])
    replaces = now["stage_review_id"] if mode == "open" or now["stage_settled"] else None
    shown = {"revision": now["revision"], "replaces": replaces} | fields
    save_stage(study, now["id"], StageReview(rater=rater, stage=stage, kinds=kinds, **shown), mode)
    return get_drawing(study, drawing["id"])


def stroke_ids(study, drawing):
    return [stroke["stroke_id"] for stroke in list_strokes(study, drawing["id"])]


def methods(study):
    return describe_export(Disclosure(study, identifying=False))["methods"]


def work(study):
    """Do at once what the studio's worker would."""
    while reclassify_next(study):
        pass
    for task in ("figures", "stages"):
        while drawing := next_waiting(study, task):
            save_reading(study, drawing, open_reader(study, task)(drawing))
