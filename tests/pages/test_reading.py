import io
import re
import struct
import zlib

import numpy as np
import pypdfium2
import pytest
from PIL import ExifTags, Image, ImageOps

from scribblescope.core.errors import InputError
from scribblescope.pages.pixels import pixels_from_array
from scribblescope.pages.reading import read_pages
from tests.pages.making import GREY, encode, looks_like, read


def ink_in_alpha():
    return Image.fromarray(np.dstack([np.zeros((*GREY.shape, 3), np.uint8), 255 - GREY]))


def palette_with_clear_black():
    image = Image.fromarray((GREY // 127).astype(np.uint8), "P")
    image.putpalette([0, 0, 0, 128, 128, 128, 0, 0, 0])
    image.info["transparency"] = 2
    return image


@pytest.mark.parametrize(
    ("image", "form"),
    [
        *(
            (Image.fromarray(GREY), form)
            for form in ("JPEG", "PNG", "WEBP", "TIFF", "BMP", "GIF", "PDF", "AVIF")
        ),
        (Image.fromarray(GREY).convert("RGB").convert("CMYK"), "JPEG"),
        (Image.fromarray(GREY.astype(np.uint16) * 257), "PNG"),
        (Image.fromarray(GREY.astype(np.uint16) * 16), "TIFF"),
        (Image.fromarray(GREY / np.float32(255)), "TIFF"),
        (ink_in_alpha(), "PNG"),
        (ink_in_alpha(), "WEBP"),
        (ink_in_alpha().convert("LA"), "PNG"),
        (palette_with_clear_black(), "PNG"),
    ],
    ids=lambda value: getattr(value, "mode", value),
)
def test_every_format_gives_the_same_picture(image, form):
    (page,) = read(encode(image, form))
    assert page.number == 1
    assert page.pixels.dtype == np.uint8
    assert looks_like(page, GREY)


def test_heic_is_read_and_turned_once(request):
    (page,) = read_pages(request.path.with_name("turned.heic"))
    assert page.pixels.shape[:2] == GREY.shape
    assert looks_like(page, GREY)


def test_white_ink_on_a_clear_ground_is_not_lost():
    white = np.dstack([np.full((*GREY.shape, 3), 255, np.uint8), 255 - GREY])
    assert looks_like(read(encode(Image.fromarray(white), "PNG"))[0], GREY)


@pytest.mark.parametrize("form", ["JPEG", "PNG", "TIFF", "WEBP", "AVIF"])
@pytest.mark.parametrize("tag", range(1, 9))
def test_exif_orientation_is_applied_as_pillow_defines_it(form, tag):
    image = Image.fromarray(GREY)
    image.getexif()[0x0112] = tag
    (page,) = read(encode(Image.fromarray(GREY), form, exif=exif_of(Orientation=tag)))
    expected = np.asarray(ImageOps.exif_transpose(image))
    assert page.pixels.shape[:2] == expected.shape
    assert looks_like(page, expected)


def test_a_photo_with_a_malformed_exif_tag_is_still_read():
    orientation = struct.pack("<HHII", 0x0112, 3, 1, 3)
    resolution_as_text = struct.pack("<HHI4s", 0x011A, 2, 4, b"abc")
    exif = b"Exif\0\0II*\0\x08\0\0\0\2\0" + orientation + resolution_as_text + bytes(4)
    (page,) = read(encode(Image.fromarray(GREY), "JPEG", exif=exif))
    assert looks_like(page, np.rot90(GREY, 2))


@pytest.mark.parametrize("form", ["TIFF", "PDF"])
def test_every_page_is_read_in_order(form):
    pages = [GREY, GREY[::-1], GREY[:, ::-1]]
    first, *others = map(Image.fromarray, pages)
    found = read(encode(first, form, save_all=True, append_images=others))
    assert [page.number for page in found] == [1, 2, 3]
    assert all(looks_like(page, expected) for page, expected in zip(found, pages, strict=True))


def test_a_long_pdf_loses_and_repeats_no_page():
    first, *others = (Image.new("L", (100, 2), 5 * n) for n in range(1, 46))
    found = read(encode(first, "PDF", save_all=True, append_images=others))
    shades = [round(np.median(page.pixels) / 5) for page in found]
    assert [page.number for page in found] == shades == list(range(1, 46))


def test_a_phones_second_jpeg_frame_is_not_a_page():
    image = Image.fromarray(GREY).convert("RGB")
    assert len(read(encode(image, "MPO", save_all=True, append_images=[image]))) == 1


def test_a_pdf_pages_own_rotation_is_applied():
    document = pypdfium2.PdfDocument(encode(Image.fromarray(np.rot90(GREY)), "PDF"))
    document[0].set_rotation(90)
    data = io.BytesIO()
    document.save(data)
    assert looks_like(read(data.getvalue())[0], GREY)


@pytest.mark.parametrize(
    ("form", "side", "expected"),
    [("PNG", 3300, 1600), ("JPEG", 3300, 1600), ("JPEG", 2400, 1200), ("JPEG", 2370, 1600)],
)
def test_a_large_picture_comes_at_about_the_working_size(form, side, expected):
    (page,) = read(encode(Image.fromarray(GREY).resize((side * 2 // 3, side), 0), form))
    assert max(page.pixels.shape) == expected
    assert looks_like(page, GREY)


def test_a_200_megapixel_photo_is_within_the_limit():
    (page,) = read(encode(Image.new("L", (16320, 12240), 200), "JPEG"))
    assert page.pixels.shape == (1200, 1600)


@pytest.mark.parametrize("side", [15_000, 60_000])
def test_too_many_pixels_are_refused_from_the_header(side):
    data = bytearray(encode(Image.fromarray(GREY), "PNG"))
    data[16:24] = struct.pack(">II", side, side)
    data[29:33] = struct.pack(">I", zlib.crc32(data[12:29]))
    with pytest.raises(InputError, match=r"page\.dat: .*limit is 220 million pixels"):
        read(bytes(data))


def test_too_many_pixels_inside_a_pdf_are_refused():
    data = encode(Image.new("L", (10_000, 10), 255), "PDF")
    with pytest.raises(InputError, match="limit is 220 million pixels"):
        read(data.replace(b"/Height 10\n", b"/Height 90000\n"))


@pytest.mark.parametrize("form", ["JPEG", "PNG", "WEBP", "TIFF", "BMP", "PDF", "AVIF"])
@pytest.mark.parametrize("share", [0.01, 0.5, 0.9])
def test_a_truncated_file_is_refused(form, share):
    noise = np.random.default_rng(0).integers(256, size=(200, 200), dtype=np.uint8)
    data = encode(Image.fromarray(noise), form)
    with pytest.raises(InputError, match=r"page\.dat: .*truncated"):
        read(data[: int(len(data) * share)])


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_a_tiff_that_lost_its_last_pages_is_refused():
    image = Image.fromarray(GREY)
    data = encode(image, "TIFF", save_all=True, append_images=[image] * 3)
    with pytest.raises(InputError, match="truncated"):
        read(data[: len(data) // 2])


def test_an_encrypted_pdf_is_refused():
    key = b"<" + b"ab" * 32 + b">"
    lock = b"/Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O %s /U %s >>" % (key, key)
    data = encode(Image.fromarray(GREY), "PDF").replace(b"trailer\n<<", b"trailer\n<< " + lock)
    with pytest.raises(InputError, match="encrypted"):
        read(data)


@pytest.mark.parametrize(
    ("data", "cause"), [(b"", "empty"), (b"PK\3\4 a document", "unknown format")]
)
def test_other_files_are_refused_by_name_and_cause(tmp_path, data, cause):
    (tmp_path / "drawing.png").write_bytes(data)
    with pytest.raises(InputError, match=rf"drawing\.png: .*{cause}"):
        list(read_pages(tmp_path / "drawing.png"))


def test_a_missing_file_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"lost\.png: cannot be opened"):
        list(read_pages(tmp_path / "lost.png"))


@pytest.mark.parametrize(
    "array", [GREY / 255, GREY.astype(int), GREY[..., None], np.dstack([GREY] * 3)]
)
def test_arrays_on_any_usual_scale(array):
    assert np.array_equal(pixels_from_array(array), GREY)


@pytest.mark.parametrize(
    "array",
    [
        np.zeros(5),
        np.zeros((0, 5)),
        np.zeros((3, 9, 9)),
        np.full((9, 9), np.nan),
        GREY - 1.0,
        np.array([["a"]]),
    ],
)
def test_arrays_that_are_not_pictures_are_refused(array):
    with pytest.raises(InputError):
        pixels_from_array(array)


def test_one_coloured_dot_keeps_a_picture_in_colour():
    picture = np.dstack([GREY] * 3)
    picture[5, 5] = 255, 0, 0
    assert np.array_equal(pixels_from_array(picture), picture)


def exif_of(**tags):
    exif = Image.Exif()
    exif.update({ExifTags.Base[name]: value for name, value in tags.items()})
    return exif


@pytest.mark.parametrize("form", ["TIFF", "JPEG", "PNG", "BMP"])
@pytest.mark.parametrize(("stored", "dpi"), [(GREY[::2], (200, 100)), (GREY[:, ::2], (150, 300))])
def test_oblong_pixels_are_made_square(form, stored, dpi):
    (page,) = read(encode(Image.fromarray(stored), form, dpi=dpi))
    assert page.pixels.shape == GREY.shape
    assert looks_like(page, GREY)


@pytest.mark.parametrize("form", ["TIFF", "JPEG", "PNG", "WEBP"])
@pytest.mark.parametrize(("tag", "turns"), [(1, 0), (3, 2), (6, 3), (8, 1)])
def test_an_exif_resolution_is_of_the_picture_before_it_is_turned(form, tag, turns):
    exif = exif_of(Orientation=tag, XResolution=200, YResolution=100)
    (page,) = read(encode(Image.fromarray(GREY[::2]), form, exif=exif))
    assert page.pixels.shape[:2] == np.rot90(GREY, turns).shape
    assert looks_like(page, np.rot90(GREY, turns))


def test_each_page_of_a_fax_has_its_own_resolution():
    coarse, fine = Image.new("1", (1728, 1100), 1), Image.new("1", (1728, 2200), 1)
    fine.encoderinfo = {"dpi": (204, 196)}
    data = encode(coarse, "TIFF", dpi=(204, 98), save_all=True, append_images=[fine])
    assert [page.pixels.shape for page in read(data)] == [(1600, 1207)] * 2


@pytest.mark.parametrize("form", ["TIFF", "JPEG", "PNG", "BMP"])
@pytest.mark.parametrize("dpi", [(300, 1), (1, 72), (300, 0), (0, 300), (300, 299)])
def test_a_nonsense_resolution_stretches_nothing(form, dpi):
    assert read(encode(Image.fromarray(GREY), form, dpi=dpi))[0].pixels.shape == GREY.shape


def test_an_editors_square_resolution_outranks_stale_exif():
    exif = exif_of(XResolution=200, YResolution=100)
    (page,) = read(encode(Image.fromarray(GREY), "JPEG", dpi=(200, 200), exif=exif))
    assert page.pixels.shape == GREY.shape


def grey_tiff(values, photometric, **more):
    order = ">" if values.dtype.byteorder == ">" else "<"
    tags = {256: values.shape[1], 257: len(values), 258: 8 * values.itemsize, 262: photometric}
    tags |= {273: 8, 279: values.nbytes, 339: 3 if values.dtype.kind == "f" else 1}
    tags |= {ExifTags.Base[name]: value for name, value in more.items()}
    entries = [struct.pack(order + "HHII", tag, 4, 1, tags[tag]) for tag in sorted(tags)]
    head = (b"MM" if order == ">" else b"II") + struct.pack(order + "HI", 42, 8 + values.nbytes)
    count = struct.pack(order + "H", len(tags))
    return head + values.tobytes() + count + b"".join(entries) + bytes(4)


@pytest.mark.parametrize(
    ("kind", "top"),
    [("u1", 255), ("<u2", 65535), (">u2", 65535), ("<u4", 2**32 - 1), ("<f4", 1), (">f4", 1)],
)
@pytest.mark.parametrize("zero_is_black", [0, 1])
def test_a_grey_tiff_of_any_depth_either_way_round(kind, top, zero_is_black):
    pale = GREY // 4 + 192
    values = ((pale if zero_is_black else 255 - pale) / 255 * top).astype(kind)
    assert looks_like(read(grey_tiff(values, zero_is_black))[0], pale)


def test_a_white_is_zero_tiff_may_state_its_black():
    values = (255 - GREY).astype(np.uint16) * 16
    assert looks_like(read(grey_tiff(values, 0, MaxSampleValue=4095))[0], GREY)


@pytest.mark.parametrize("mode", ["CMYK", "YCbCr", "LAB", "P", "RGBA"])
def test_a_colour_tiff_of_any_kind(mode):
    image = Image.fromarray(GREY).convert("RGB").convert(mode, dither=Image.Dither.NONE)
    assert looks_like(read(encode(image, "TIFF", compression="tiff_lzw"))[0], GREY)


NOISE = Image.fromarray(np.random.default_rng(0).integers(256, size=(96, 96, 3), dtype=np.uint8))
TRAILER = b"\0\0Image_UTC_Data\xff\x10\xff\xd8\xff\xc0 of a phone's own"
JPEG_KINDS = [{}, {"progressive": True}, {"restart_marker_rows": 1}, {"optimize": True}]


@pytest.mark.parametrize("options", JPEG_KINDS)
@pytest.mark.parametrize(
    "ending",
    [b"", b"\xff", bytes(5000), b"\xff\xd9" + TRAILER, TRAILER, TRAILER + b"\xff\xd9"],
    ids=len,
)
def test_a_jpeg_with_every_pixel_is_read_however_it_ends(options, ending):
    data = encode(NOISE, "JPEG", **options)
    assert np.array_equal(read(data[:-2] + ending)[0].pixels, read(data)[0].pixels)


@pytest.mark.parametrize("options", JPEG_KINDS)
@pytest.mark.parametrize("ending", [b"", bytes(20_000), TRAILER], ids=["cut", "filled", "trailer"])
def test_a_jpeg_that_lacks_pixels_is_refused_wherever_it_was_cut(options, ending):
    data = encode(NOISE, "JPEG", **options)
    seams = [found.start() for found in re.finditer(rb"\xff[\xd0-\xd7\xda\xc4]", data)]
    for length in [*seams, *range(700, len(data) - 200, 397), len(data) - 200]:
        with pytest.raises(InputError, match="truncated"):
            read(data[:length] + ending)


def test_an_end_marker_does_not_hide_that_half_a_jpeg_is_missing():
    data = encode(NOISE, "JPEG")
    with pytest.raises(InputError, match="truncated"):
        read(data[: len(data) // 2] + b"\xff\xd9")


@pytest.mark.parametrize("options", JPEG_KINDS)
def test_a_jpeg_that_really_ends_in_grey_is_read(options):
    (page,) = read(encode(Image.fromarray(GREY[:96, :64]), "JPEG", **options))
    assert page.pixels[-1, -1] == 128
