import json
import shutil

import cv2
import numpy as np
import pytest
from PIL import Image, ImageDraw

import scribblescope
from scribblescope.figures.goodenough import CODES
from scribblescope.figures.reasons import Reason
from scribblescope.figures.review import doubt_blank
from scribblescope.figures.scorer import MODEL_FILES, MODEL_FOLDER, Scorer, name_version
from scribblescope.pages.backbone import GRAPH
from scribblescope.pages.framing import rotate
from scribblescope.pages.quality import measure_quality
from tests.pages.making import under_a_lamp
from tests.study.making import marked_sheet, person_page
from training.figures import photos, scenery
from training.figures.data import load_samples
from training.figures.generator import generate_figure
from training.figures.samples import draw_sheet
from training.pictures import media

SHEET = draw_sheet("simple", 4)


def stick_figure():
    turn = np.linspace(0, 2 * np.pi, 40)
    lines = [
        (50 + 20 * np.cos(turn), 20 + 20 * np.sin(turn)),
        ([42, 42], [12, 17]),
        ([58, 58], [12, 17]),
        ([41, 46, 54, 59], [26, 30, 30, 26]),
        ([50, 50], [40, 95]),
        ([18, 50, 82], [72, 55, 72]),
        ([28, 50, 72], [135, 95, 135]),
    ]
    return scribblescope.Drawing([scribblescope.Stroke(x, y) for x, y in lines])


@pytest.fixture(scope="module")
def upright(scorer):
    return scorer.score_page(SHEET, paper=True)


def test_a_scored_page_is_consistent_with_itself(upright):
    assert (upright.status, upright.reason, upright.rotation) == ("scored", "", 0)
    assert tuple(upright.items) == CODES
    assert upright.score_low < upright.score < upright.score_high
    assert sum(upright.items.values()) == pytest.approx(upright.score, abs=0.53)
    assert upright.age_equivalent_months == 36 + 3 * upright.score
    assert {"14b", "16d"} <= set(upright.needs_eye)
    assert "1926 norms, unreviewed" in upright.describe_age()


def test_scores_follow_the_items_that_were_drawn(scorer):
    figures = [generate_figure(np.random.default_rng([99, seed])) for seed in range(16)]
    found = np.array([list(scorer.score_page(f.pixels).items.values()) for f in figures])
    truth = np.array([figure.items for figure in figures])
    assert np.mean(((found > 0.5) == truth)[~np.isnan(truth)]) > 0.88
    assert np.corrcoef(found.sum(axis=1), np.nansum(truth, axis=1))[0, 1] > 0.85


def test_recorded_ink_gets_items_and_evidence_but_no_age(scorer):
    result = scorer.score_page(stick_figure())
    assert (result.status, result.age_equivalent_months, result.describe_age()) == (
        "scored",
        None,
        "",
    )
    assert {"1", "2", "3", "4a", "7a", "7c"} <= set(result.passed)
    assert not {"8a", "9a", "10a", "12e"} & set(result.passed)
    heights = {code: result.evidence[code][1] for code in ("7a", "7c", "3", "2")}
    assert heights == pytest.approx({"7a": 0.13, "7c": 0.23, "3": 0.48, "2": 0.84}, abs=0.13)


@pytest.mark.parametrize("degrees", [90, 180, 270])
def test_a_turned_page_is_set_upright(scorer, upright, degrees):
    result = scorer.score_page(rotate(SHEET, degrees))
    assert (result.status, result.rotation) == ("scored", 360 - degrees)
    assert abs(result.score - upright.score) <= 2


def test_the_users_rotation_is_obeyed(scorer):
    result = scorer.score_page(SHEET, rotation=180)
    assert result.rotation == 180
    assert Reason.UPRIGHT in result.reasons


def test_a_photo_scores_as_its_scan_does(scorer, upright):
    rng = np.random.default_rng(1)
    sheet = photos.colour_sheet(photos.add_clutter(SHEET, rng), rng, ruling="lines")
    result = scorer.score_page(photos.photograph(sheet, rng))
    assert result.status == "scored"
    assert abs(result.score - upright.score) <= 2


def in_a_scene(seed):
    rng, figure = np.random.default_rng(seed), trimmed(SHEET)
    things = [cv2.resize(scenery.generate_thing(rng), (500, 500)) for _ in range(2)]
    return np.hstack(
        [
            *(np.pad(one, [(400, 200), (0, 0)], constant_values=255) for one in things),
            figure,
            SHEET[:, :60] | 255,
        ]
    )


def in_a_frame():
    page = np.pad(SHEET, 110, constant_values=255)
    scenery.draw_frame(page, np.random.default_rng(0), (100, 100, 880, 1220))
    return page


def pressed_lightly():
    fading = np.linspace(0.7, 0.03, len(SHEET))[:, None]
    return under_a_lamp(255 - (255 - SHEET) * fading)


def photocopied():
    return np.asarray(Image.fromarray((SHEET * 0.93).astype(np.uint8)).convert("1").convert("L"))


def on_squared_paper():
    page = SHEET.copy()
    page[::26], page[:, ::26] = page[::26].clip(max=170), page[:, ::26].clip(max=170)
    return page


def between_white_margins():
    return np.pad(under_a_lamp(SHEET), [(100, 300), (120, 120), (0, 0)], constant_values=255)


@pytest.mark.parametrize(
    "make",
    [in_a_frame, pressed_lightly, photocopied, on_squared_paper, between_white_margins],
)
def test_what_is_around_a_figure_leaves_its_score_alone(scorer, upright, make):
    result = scorer.score_page(make())
    assert (result.status, result.score) == ("scored", pytest.approx(upright.score, abs=2))


def test_a_person_in_a_scene_is_scored_as_that_person(scorer, upright):
    results = [scorer.score_page(in_a_scene(seed)) for seed in range(5)]
    assert [result.score for result in results] == pytest.approx([upright.score] * 5, abs=2)
    assert {result.status for result in results} == {"scored"}


def test_the_colour_of_the_skin_leaves_the_score_alone(scorer):
    def score_in(tone):
        sheets = (np.dstack([draw_sheet("dressed", seed)] * 3) for seed in range(4))
        pages = (media.colour_in(one, np.random.default_rng(0), skin=tone) for one in sheets)
        return np.array([scorer.score_page(page).score for page in pages])

    assert np.abs(score_in(media.SKIN_TONES[0]) - score_in(media.SKIN_TONES[-1])).mean() <= 1.25


def test_the_picture_is_the_childs_own_drawing(scorer):
    page = np.dstack([SHEET | 255, SHEET, SHEET])  # in red
    picture = scorer.score_page(under_a_lamp(page)).picture
    assert picture.size < 0.6 * page.size
    assert np.median(picture) > 250
    assert picture[picture[..., 1] < 60].mean(axis=0)[0] > 200


def test_an_age_is_given_only_where_paper_shows_or_the_user_says_so(scorer):
    assert scorer.score_page(SHEET).age_equivalent_months is None
    assert scorer.score_page(under_a_lamp(SHEET)).age_equivalent_months
    assert scribblescope.score(SHEET, paper=True)[0].age_equivalent_months
    assert scribblescope.score(stick_figure(), paper=True)[0].age_equivalent_months is None


def test_the_items_to_check_are_the_most_doubtful_in_order(upright):
    doubt = {code: round(min(chance, 1 - chance), 3) for code, chance in upright.items.items()}
    asked = [doubt[code] for code in upright.items_to_check]
    assert 0 < len(asked) < 20
    assert asked == pytest.approx(sorted(doubt.values(), reverse=True)[: len(asked)], abs=0.002)
    assert next(upright.records())["items_to_check"].split() == list(upright.items_to_check)


def test_a_bright_shape_is_not_a_blank_page(scorer):
    page = np.full((640, 640, 3), 255, np.uint8)
    cv2.circle(page, (320, 330), 210, (250, 225, 60), -1)
    assert scorer.score_page(under_a_lamp(page)).status == "not_a_person"


@pytest.mark.parametrize("shape", [(1, 1), (1, 900), (900, 2), (3, 3, 3), (60, 1600, 3), (49, 49)])
def test_no_shape_of_noise_is_scored(scorer, shape):
    noise = np.random.default_rng(0).integers(256, size=shape, dtype=np.uint8)
    for pixels in (noise, np.zeros(shape, np.uint8)):
        result = scorer.score_page(pixels)
        assert (result.status != "scored", result.picture.ndim) == (True, 3)


def test_the_version_follows_every_file_of_the_model(scorer, tmp_path):
    for name in MODEL_FILES:
        folder = shutil.copytree(MODEL_FOLDER, tmp_path / name)
        assert (folder / name).write_bytes((folder / name).read_bytes() + b" ")
        assert name_version(folder) != scorer.version


def test_a_smudge_that_may_be_a_drawing_out_of_focus_is_not_blank():
    faint = 240 - (255 - draw_sheet("simple", 4)) * 0.55
    smudged = cv2.GaussianBlur(faint, (0, 0), 12).round().astype(np.uint8)
    assert doubt_blank(measure_quality(smudged)) == (Reason.BLURRED,)
    assert doubt_blank(measure_quality(np.full_like(smudged, 240))) == ()


def test_a_blank_page_has_no_score(scorer):
    result = scorer.score_page(np.full((900, 700), 250, np.uint8))
    assert (result.status, result.score, result.score_high, result.items) == (
        "blank",
        None,
        None,
        {},
    )


def test_a_scribble_scores_0_and_a_house_1(scorer):
    house = np.full((500, 500), 255, np.uint8)
    walls = [(100, 230), (100, 430), (400, 430), (400, 230), (100, 230), (250, 70), (400, 230)]
    door = [(215, 430), (215, 330), (285, 330), (285, 430)]
    cv2.polylines(house, [np.array(walls), np.array(door)], False, 0, 4)
    results = [scorer.score_page(page) for page in (draw_sheet("scribble", 0), house)]
    assert [(r.status, r.score) for r in results] == [("not_a_person", 0), ("not_a_person", 1)]
    assert all(r.age_equivalent_months is None and not r.passed for r in results)


def trimmed(sheet):
    return sheet[:, sheet.min(axis=0) < 128]


def on_table(sheet):
    return np.pad(sheet, 50, constant_values=45)


def cut_at_the_waist():
    rows = np.flatnonzero(SHEET.min(axis=1) < 128)
    return SHEET[: int(np.quantile(rows, 0.45))]


@pytest.mark.parametrize(
    ("page", "reason"),
    [
        (np.hstack([SHEET, draw_sheet("stick", 1)]), Reason.SEVERAL),
        (np.hstack([trimmed(SHEET), trimmed(draw_sheet("simple", 12))]), Reason.SEVERAL),
        (np.hstack([trimmed(SHEET), trimmed(SHEET)[:, ::-1]]), Reason.SEVERAL),
        (np.hstack([on_table(SHEET), on_table(draw_sheet("stick", 1))]), Reason.SHEETS),
        (cv2.GaussianBlur(250 - (255 - SHEET[:, ::-1]) // 10, (0, 0), 1), Reason.SHOW_THROUGH),
        (255 - SHEET, Reason.INVERTED),
        (cut_at_the_waist(), Reason.CUT_OFF),
        (SHEET // 9, Reason.DARK),
        (np.zeros_like(SHEET), Reason.DARK),
    ],
    ids=[
        "apart",
        "touching",
        "twins",
        "sheets",
        "show-through",
        "inverted",
        "cut",
        "dark",
        "black",
    ],
)
def test_review_says_why_and_keeps_the_score_but_not_the_age(scorer, page, reason):
    result = scorer.score_page(page, paper=True)
    assert result.status == "review"
    assert reason in result.reasons
    assert result.score_low <= result.score <= result.score_high
    assert result.age_equivalent_months is None


@pytest.mark.parametrize(
    ("change", "reason"),
    [({"highest": 5}, Reason.BEYOND), ({"spread": [2.3, 0, 0]}, Reason.DOUBTFUL)],
)
def test_a_score_beyond_the_evidence_or_in_great_doubt_is_sent_to_review(
    upright, tmp_path, change, reason
):
    file = shutil.copytree(MODEL_FOLDER, tmp_path / "model") / "calibration.json"
    file.write_text(json.dumps(json.loads(file.read_text()) | change))
    result = Scorer(model=file.parent).score_page(SHEET, paper=True)
    assert (result.status, result.reasons, result.score) == ("review", (reason,), upright.score)
    assert result.age_equivalent_months is None


def test_the_public_call_takes_every_kind_of_input_in_order(upright, examples):
    pdf = examples / "figures" / "class.pdf"
    results = scribblescope.score([SHEET, Image.fromarray(SHEET), str(pdf), stick_figure()])
    assert [r.items for r in results[:2]] == [upright.items] * 2
    assert [(r.file, r.page) for r in results[2:6]] == [(str(pdf), n) for n in (1, 2, 3, 4)]
    assert [r.status for r in results[2:]] == [
        "scored",
        "scored",
        "not_a_person",
        "blank",
        "scored",
    ]
    assert len(scribblescope.score(np.dstack([SHEET] * 3))) == 1
    assert len(scribblescope.score(np.stack([SHEET] * 2))) == 2


@pytest.mark.parametrize("bad", [b"\x89PNG", None, [3], "no such file.png"])
def test_the_public_call_refuses_what_is_not_a_picture(scorer, bad):
    with pytest.raises(scribblescope.InputError):
        scribblescope.score(bad)


def test_the_package_holds_no_backbone_weights_and_under_25_mb():
    assert GRAPH.stat().st_size < 100_000
    assert sum(path.stat().st_size for path in MODEL_FOLDER.iterdir()) < 25e6


def test_real_photos_are_scored_upright(scorer, shared_data):
    results = scribblescope.score([shared_data / "photos" / f"figure{n}.png" for n in (1, 2)])
    for result in results:
        assert (result.status, result.rotation) == ("scored", 0)
        assert {"1", "2", "3", "4a", "7a", "7c", "8a"} <= set(result.passed)


def test_real_photos_that_it_never_learned_from_are_scored_closely(scorer, shared_data):
    home = [sample for sample in load_samples(shared_data) if sample.source == "home"]
    results = scribblescope.score([sample.path for sample in home])
    errors = [abs(result.score - one.score) for result, one in zip(results, home, strict=True)]
    assert np.mean(errors) < 2.5  # always the median gives 5


def test_a_printed_sheets_mark_changes_no_answer(scorer):
    sheet = marked_sheet("00112233FF")
    assert scorer.score_page(sheet).status == "blank"
    plain, marked = person_page(1, Image.new("RGB", sheet.size, "white")), person_page(1, sheet)
    assert scorer.score_page(marked).items == scorer.score_page(plain).items
    ImageDraw.Draw(marked).line((120, 130, 330, 400), "black", 3)
    assert "corner mark" in scorer.score_page(marked).reason
