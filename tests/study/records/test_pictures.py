import io
from dataclasses import replace

import numpy as np
import pytest
import segno
from PIL import ExifTags, Image, ImageDraw, ImageOps

from scribblescope.core.errors import InputError
from scribblescope.pages import marks
from scribblescope.pages.reading import read_pages
from scribblescope.study.records import picture_import, pictures, twins
from scribblescope.study.records.children import get_child
from scribblescope.study.records.drawings import delete_drawing, get_drawing
from scribblescope.study.records.scores import save_model_score
from scribblescope.study.records.visits import Visit
from tests.study import making as make


def add(study, page, form="PNG", **options):
    added = picture_import.add_pictures(study, make.as_file(page, form), "p", Visit(), **options)
    return get_drawing(study, added.ids[0])


@pytest.fixture
def sheet(study):
    return make.marked_sheet(get_child(study, make.add_child(study, "P1"))["mark"])


def test_a_pdf_gives_a_drawing_a_page_and_a_repeat_is_skipped(study):
    first = picture_import.add_pictures(study, make.class_pdf(2), "class.pdf", Visit())
    second = picture_import.add_pictures(study, make.class_pdf(3), "renamed.pdf", Visit())
    assert (len(first.ids), len(second.ids), second.repeats) == (2, 1, 2)
    assert get_drawing(study, second.ids[0])["source_part"] == "3"


def test_a_photos_place_is_not_kept_and_its_date_is_not_the_drawings(study):
    exif = Image.Exif()
    exif.get_ifd(ExifTags.IFD.GPSInfo)[ExifTags.GPS.GPSMapDatum] = "Our street"
    exif.get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.DateTimeOriginal] = "2024:01:02 03:04:05"
    data = make.as_file(make.person_page(), "JPEG", exif=exif)
    [number] = picture_import.add_pictures(study, data, "p.jpg", Visit()).ids
    assert b"Our street" in data
    assert b"Our street" not in study.path.read_bytes()
    assert get_drawing(study, number)["date"] is None


def test_a_file_with_too_many_pages_adds_none(study, monkeypatch):
    monkeypatch.setattr(picture_import, "MAX_PAGES", 2)
    with pytest.raises(InputError, match="more than 2 pages"):
        picture_import.add_pictures(study, make.class_pdf(3), "class.pdf", Visit())
    assert study.value("SELECT count(*) FROM drawings") == 0


@pytest.mark.parametrize("turn", [0, 90, 180, 270])
def test_a_photo_of_a_marked_sheet_finds_its_child_any_way_up(study, sheet, turn):
    photo = make.as_photo(make.person_page(1, sheet), angle=turn / 30 - 4).rotate(turn, expand=True)
    assert add(study, photo, "JPEG")["code"] == "P1"


def test_another_studys_sheet_is_wiped_and_matched_to_no_one(study, sheet):
    drawing = add(study, make.marked_sheet("00112233FF"))
    assert drawing["child_id"] is None
    assert pictures.load_page(study, drawing).pixels.min() > 250


def test_a_mark_too_spoiled_to_read_is_still_wiped(study, sheet):
    sheet.paste(sheet.crop((95, 95, 143, 143)).rotate(90), (95, 95))
    drawing = add(study, sheet)
    assert drawing["child_id"] is None
    assert pictures.load_page(study, drawing).pixels.min() > 250
    assert pictures.framed_page(study, drawing).min() < 50  # a person can still read its label


def test_a_photo_of_two_sheets_or_of_another_childs_is_not_filed_by_guess(study, sheet):
    other = make.add_child(study, "P2")
    with pytest.raises(InputError, match="mark on this sheet is P1's"):
        add(study, sheet, child_id=other)
    sheet.paste(make.marked_sheet(get_child(study, other)["mark"]), (450, 600))
    assert add(study, sheet)["child_id"] is None


def test_some_other_qr_code_is_left_alone():
    modules = np.array(segno.make("HELLO", micro=False).matrix, np.uint8)
    page = np.pad(np.kron(255 - 255 * modules, np.ones((5, 5), np.uint8)), 200, constant_values=255)
    assert marks.find_marks(page) == []


def test_no_real_drawing_is_taken_for_a_mark(shared_data):
    paths = [*sorted(shared_data.glob("figures/person/*"))[::12], *shared_data.glob("photos/*")]
    assert [p for p in paths if marks.find_marks(next(read_pages(p)).pixels)] == []


@pytest.mark.usefixtures("backbone")
def test_the_mark_never_affects_a_score(study, sheet):
    plain = Image.new("RGB", sheet.size, "white")
    scans = [add(study, make.person_page(3, paper)) for paper in (sheet, plain)]
    photos = [add(study, make.as_photo(make.person_page(3, paper))) for paper in (sheet, plain)]
    blanks = [add(study, sheet), add(study, make.as_photo(sheet))]
    make.work(study)

    def answer(drawing):
        found = "SELECT status, reason, score, items FROM scores WHERE drawing_id = ?"
        return study.row(found, drawing["id"])

    assert answer(scans[0]) == answer(scans[1])
    marked, unmarked = map(answer, photos)
    assert marked["status"] == unmarked["status"]
    seen = [pictures.load_page(study, drawing).pixels.astype(int) for drawing in photos]
    assert (
        np.abs(seen[0] - seen[1]).max() < 14
    )  # only the grain differs, and the faintest line is 14
    assert [answer(blank)["status"] for blank in blanks] == ["blank", "blank"]


@pytest.mark.usefixtures("backbone")
def test_a_drawing_that_runs_into_the_mark_is_sent_for_review(study, sheet):
    page = make.person_page(3, sheet)
    ImageDraw.Draw(page).line([(400, 330), (180, 150)], "#333", 4)
    drawing = add(study, make.as_photo(page))
    make.work(study)
    scored = get_drawing(study, drawing["id"])
    assert scored["model_status"] == "review"
    assert "into_mark" in scored["model_reason"]


@pytest.mark.usefixtures("backbone")
def test_a_sheet_photographed_twice_is_noticed(study):
    views = [(1, 3), (2, 3), (5, -2), (1, -5)]
    added = [add(study, make.as_photo(make.person_page(who), angle)) for who, angle in views]
    make.work(study)
    twins = [get_drawing(study, drawing["id"])["twin_id"] for drawing in added]
    assert twins == [None, None, None, added[0]["id"]]
    delete_drawing(study, added[0]["id"])
    assert get_drawing(study, added[3]["id"])["twin_id"] is None


def test_a_figure_in_pale_colour_is_known_as_the_one_in_black():
    def outline(seed, *colours):
        grey = make.person_page(seed).convert("L")
        return twins.outline_of(np.asarray(ImageOps.colorize(grey, *colours) if colours else grey))

    same, other = twins.likeness(outline(1, "#e0b090", "#faf6ee"), [outline(1), outline(2)])
    assert other < 0.7 < same
    assert twins.outline_of(np.full((90, 90, 3), 250, np.uint8)) is None


@pytest.mark.parametrize(("offset", "edge"), [((170, 0), 0), ((0, 230), 0), ((170, 60), 2)])
def test_a_mark_that_peeks_out_under_a_plain_sheet_does_not_take_its_drawing(
    study, sheet, offset, edge
):
    table = Image.new("RGB", (1250, 1650), "#f4f4f4" if edge else "#6b4a2f")
    table.paste(sheet, (80, 80))
    plain = make.person_page(1, Image.new("RGB", sheet.size, "white"))
    table.paste(ImageOps.expand(plain, edge, "#e4e4e4"), (80 + offset[0], 80 + offset[1]))
    drawing = add(study, table.rotate(3, Image.Resampling.BICUBIC), "JPEG")
    assert (drawing["child_id"], len(pictures.mark_areas(study, drawing))) == (None, 1)


def test_a_file_named_after_one_child_is_theirs(study, sheet):
    for code, name in [("M007", "Zoë Li"), ("7", "Sam Cole"), ("8", "Sam Cole")]:
        make.add_child(study, code, name=name)

    def owner(name, page=None):
        data = make.as_file(page or Image.new("L", (64 + len(name), 64), "white"))
        return get_drawing(study, *picture_import.add_pictures(study, data, name, Visit()).ids)[
            "code"
        ]

    assert [owner(name) for name in ("m007.png", "class.zip/ZOË LI.png")] == ["M007"] * 2
    assert [owner(name) for name in ("7.png", "Sam Cole.png", "M0071.png")] == [None] * 3
    assert owner("M007.png", sheet) is None


def test_stick_figures_of_one_build_are_not_one_page(study):
    def stick_figure(seed):
        page, rng = Image.new("L", (420, 600), "white"), np.random.default_rng(seed)
        neck, chest, hip, *ends = (
            tuple(point + rng.normal(0, 8, 2))
            for point in [
                (210, 170),
                (210, 230),
                (210, 370),
                (80, 280),
                (340, 280),
                (120, 540),
                (300, 540),
            ]
        )
        ImageDraw.Draw(page).circle((neck[0], neck[1] - 55), 55, outline=40, width=3)
        for line in [(neck, hip), (ends[0], chest, ends[1]), (ends[2], hip, ends[3])]:
            ImageDraw.Draw(page).line(line, 40, 3)
        return page

    found = []
    for figure in [*map(stick_figure, range(6)), stick_figure(2).rotate(4, fillcolor=255)]:
        drawing = make.photograph(study, None)
        answer = replace(make.model_answer(), source=np.asarray(figure))
        save_model_score(study, drawing, answer)
        found.append(get_drawing(study, drawing["id"])["twin_id"])
    assert found == [None] * 6 + [3]


def test_a_report_shows_the_drawing_in_colour_and_not_the_table(study):
    page = make.person_page(3)
    page.paste("#c03030", (280, 420, 320, 470))
    picture = pictures.report_picture(study, add(study, make.as_photo(page), "JPEG"))
    shown = np.asarray(Image.open(io.BytesIO(picture)))
    assert np.median(shown) > 245
    assert (shown[..., 0].astype(int) - shown[..., 1]).max() > 100
