import numpy as np
import pytest
from PIL import Image

from scribblescope.core.errors import InputError
from scribblescope.pages.reading import count_pages
from tests.pages.making import GREY, encode, looks_like, read

WHOLE = "400 0 0 600 0 0 cm /Photo Do"
FORM = "/AcroForm << /Fields [7 0 R] >>"
FIELD = "/Subtype /Widget /FT /Btn /Ff 65536 /T (drawing) /AP << /N 6 0 R >>"
INVERTING = "<< /FunctionType 2 /Domain [0 1] /C0 [1] /C1 [0] /N 1 >>"
STAMP = "/Subtype /Stamp /AP << /N 6 0 R >>"


def make_pdf(
    content="",
    annotation="",
    *,
    catalog="",
    box="0 0 400 600",
    photo=GREY,
    keys="",
    page="",
    state="/ca 0.5",
):
    """A page of 400 by 600 points. /Photo is the picture, and /Framed a page-sized form of it."""

    def stream(entries, data):
        return f"<< {entries} /Length {len(data)} >>\nstream\n".encode() + data + b"\nendstream"

    uses = (
        "/Resources << /XObject << /Photo 5 0 R /Framed 6 0 R >> "
        f"/ExtGState << /Faded << {state} >> >> >>"
    )
    grey = "/Subtype /Image /ColorSpace /DeviceGray /BitsPerComponent 8 /Filter /DCTDecode"
    objects = [
        f"<< /Type /Catalog /Pages 2 0 R {catalog} >>".encode(),
        b"<< /Type /Pages /Count 1 /Kids [3 0 R] >>",
        f"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 400 600] /Contents 4 0 R {uses} {page} "
        f"/Annots [{'7 0 R' if annotation else ''}] >>".encode(),
        stream("", content.encode()),
        stream(
            f"{grey} /Width {photo.shape[1]} /Height {len(photo)} {keys}",
            encode(Image.fromarray(photo), "JPEG"),
        ),
        stream(f"/Subtype /Form /BBox [0 0 400 600] {uses}", WHOLE.encode()),
        f"<< /Type /Annot /F 4 /Rect [{box}] {annotation} >>".encode(),
    ]
    body = b"".join(b"%d 0 obj\n%s\nendobj\n" % pair for pair in enumerate(objects, 1))
    return b"%PDF-1.7\n" + body + b"trailer\n<< /Root 1 0 R >>\n%%EOF\n"


@pytest.mark.parametrize(
    "padding",
    [bytes(5000), bytes(65533), b" \r\n" * 70_000, b"<p>Sent by the copier</p>" * 300],
    ids=len,
)
def test_what_follows_a_pdfs_end_is_ignored(padding):
    assert looks_like(read(encode(Image.fromarray(GREY), "PDF") + padding)[0], GREY)


@pytest.mark.parametrize("padding", [0, 100_000])
@pytest.mark.parametrize("earlier_end", [False, True])
def test_a_pdf_that_was_cut_is_refused_despite_padding_or_an_earlier_end(padding, earlier_end):
    data = make_pdf(WHOLE)
    with pytest.raises(InputError, match="truncated"):
        read(data * earlier_end + data[:900] + bytes(padding))


@pytest.mark.parametrize(
    ("annotation", "catalog"),
    [(FIELD, FORM), (FIELD, ""), (STAMP, "")],
    ids=["field", "field of a page taken out of its form", "stamp"],
)
def test_a_picture_in_a_field_or_a_stamp_is_seen(annotation, catalog):
    (page,) = read(make_pdf("", annotation, catalog=catalog))
    assert page.pixels.ndim == 2  # with no viewer's tint
    assert looks_like(page, GREY)


def test_pen_markup_is_seen():
    ink = "/Subtype /Ink /InkList [[100 300 300 300]] /C [0 0 0] /BS << /W 6 >>"
    (page,) = read(make_pdf("", ink))
    assert page.pixels[800, 300:780].max() == 0
    assert page.pixels[:780].min() == 255


def test_too_many_pixels_in_a_stamp_are_refused():
    with pytest.raises(InputError, match="limit is 220 million pixels"):
        read(make_pdf("", STAMP).replace(b"/Width 80 /Height 120", b"/Width 20000 /Height 20000"))


@pytest.mark.parametrize(
    ("placing", "photo_side", "page_side"),
    [
        ({"content": WHOLE}, 1800, 1600),
        ({"content": "240 0 0 360 50 50 cm /Photo Do"}, 1800, 2667),
        ({"content": "240 0 0 360 50 50 cm /Photo Do"}, 1200, 2000),
        ({"content": "240 0 0 360 50 50 cm /Photo Do"}, 300, 1600),
        ({"content": "0 240 -360 0 380 50 cm /Photo Do"}, 1200, 2000),
        ({"content": "0.6 0 0 0.6 50 50 cm /Framed Do"}, 1200, 2000),
        ({"annotation": STAMP, "box": "50 50 290 410"}, 1200, 2000),
        ({"content": "100 0 0 150 50 50 cm /Photo Do"}, 1800, 3200),
        ({"content": "40 0 0 60 50 50 cm /Photo Do"}, 1800, 1600),
    ],
)
def test_a_photo_on_part_of_a_page_keeps_its_detail(placing, photo_side, page_side):
    photo = np.full((photo_side, photo_side * 2 // 3), 90, np.uint8)
    (page,) = read(make_pdf(**placing, photo=photo))
    assert len(page.pixels) == page_side
    assert page.pixels.min() == 90


@pytest.mark.parametrize("keys", ["", "/Decode [0 1]"])
def test_a_page_that_is_one_photo_is_the_very_photo(keys):
    (page,), (photo,) = (
        read(make_pdf(WHOLE, keys=keys)),
        read(encode(Image.fromarray(GREY), "JPEG")),
    )
    assert np.array_equal(page.pixels, photo.pixels)


@pytest.mark.parametrize(
    "change",
    [
        {"keys": "/Decode [1 0]"},
        {"keys": "/Mask [0 128]"},
        {"keys": "/SMask 5 0 R"},
        {"page": "/Rotate 180"},
        {"page": "/CropBox [0 0 400 300]"},
        {"annotation": "/Subtype /Square /IC [1 0 0]", "box": "0 0 200 200"},
        {"content": f"q {WHOLE} Q 0 0 200 200 re f"},
        {"content": f"0 0 400 300 re W n {WHOLE}"},
        {"content": f"/Faded gs {WHOLE}"},
        {"content": f"/Faded gs {WHOLE}", "state": f"/TR {INVERTING}"},
        {"content": "400 0 0 -600 0 600 cm /Photo Do"},
        {"photo": GREY[::2]},
    ],
    ids=lambda change: str(next(iter(change.values())))[:20],
)
def test_a_photo_that_the_page_changes_is_seen_as_shown(change):
    (page,) = read(make_pdf(**{"content": WHOLE} | change))
    (drawn,) = read(
        make_pdf(**change | {"content": "0 0 0 0 re f " + change.get("content", WHOLE)})
    )
    assert np.array_equal(page.pixels[:-2], drawn.pixels[:-2])


@pytest.mark.parametrize("height", [0, 65535])
def test_a_scan_whose_jpeg_was_begun_before_its_length_was_known(height):
    """A sheet feeder leaves the true height to the PDF's own entry."""
    plain, frame = make_pdf(WHOLE), b"\xff\xc0\x00\x0b\x08"
    fed = plain.replace(frame + len(GREY).to_bytes(2), frame + height.to_bytes(2))
    assert fed != plain
    assert np.array_equal(read(fed)[0].pixels, read(plain)[0].pixels)


def test_a_page_whose_photo_cannot_be_decoded_is_not_taken_for_a_blank_one():
    with pytest.raises(InputError, match="page 1 is damaged"):
        read(make_pdf(WHOLE).replace(b"\xff\xc0\x00\x0b", bytes(4)))


def test_a_photo_of_another_shape_than_its_entry_says_fills_the_page_as_shown():
    squat = make_pdf("400 0 0 300 0 0 cm /Photo Do", page="/CropBox [0 0 400 300]")
    (page,) = read(squat.replace(b"/Height 120", b"/Height  60"))
    assert page.pixels.shape == (1200, 1600)


def test_a_photo_in_a_pdf_is_not_turned_by_its_exif_tag():
    exif = Image.Exif()
    exif[274] = 3
    assert looks_like(read(encode(Image.fromarray(GREY), "PDF", exif=exif))[0], GREY)


def test_a_drawn_page_keeps_its_colours():
    (page,) = read(make_pdf("1 0 0 rg 0 0 400 600 re f"))
    assert page.pixels[800, 500].tolist() == [255, 0, 0]


@pytest.mark.parametrize(("form", "pages"), [("PDF", 3), ("TIFF", 3), ("GIF", 1)])
def test_pages_are_counted_as_they_would_be_read(form, pages):
    image = Image.fromarray(GREY)
    data = encode(image, form, save_all=True, append_images=[image.rotate(9), image])
    assert count_pages(data, "class") == len(read(data)) == pages
    with pytest.raises(InputError, match="class: the file is empty"):
        count_pages(b"", "class")
