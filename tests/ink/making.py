"""Small ink files, and plain views of what was read from them."""

import io
import struct
import zipfile

import pytest
import xlsxwriter

from scribblescope import InputError, ReadOptions
from scribblescope.ink.reading import parse_ink


def read(text, name="ink", **options):
    return parse_ink(text.encode() if isinstance(text, str) else text, name, ReadOptions(**options))


def refusal(text, name="ink", **options):
    with pytest.raises(InputError) as caught:
        read(text, name, **options)
    return str(caught.value)


def noted(drawing, words):
    return any(words in note for note in drawing.notes)


def points(drawing):
    """Each stroke's (x, y) pairs, rounded."""
    return [
        list(zip(s.x.round(6).tolist(), s.y.round(6).tolist(), strict=True))
        for s in drawing.strokes
    ]


def channel(drawing, name):
    values = [getattr(stroke, name) for stroke in drawing.strokes]
    return [None if own is None else own.round(3).tolist() for own in values]


def workbook(**sheets):
    data = io.BytesIO()
    with xlsxwriter.Workbook(data, {"default_date_format": "yyyy-mm-dd"}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            if name == "hidden":
                sheet.hide()
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    return data.getvalue()


def zipped(parts):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return data.getvalue()


def xlsx(sheet_data, shared="<sst/>"):
    """A workbook whose one sheet and shared texts are written by hand."""
    with zipfile.ZipFile(io.BytesIO(workbook(ink=[["x"]]))) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    parts["xl/worksheets/sheet1.xml"] = (
        f"<worksheet><sheetData>{sheet_data}</sheetData></worksheet>"
    )
    return zipped(parts | {"xl/sharedStrings.xml": shared})


def ods(rows):
    names = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    sheet = f'<table:table table:name="ink">{rows}</table:table>'
    body = f"<office:spreadsheet>{sheet}</office:spreadsheet>"
    return zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": "<manifest/>",
            "content.xml": f"<office:document-content {names}><office:body>{body}</office:body>"
            "</office:document-content>",
        }
    )


def ods_row(*values, down=1, across=1):
    cell = '<table:table-cell table:number-columns-repeated="{}" {}'
    contents = [
        "/>"
        if value is None
        else f'office:value-type="string"><text:p>{value}</text:p></table:table-cell>'
        if isinstance(value, str)
        else f'office:value-type="float" office:value="{value}"/>'
        for value in values
    ]
    cells = "".join(cell.format(across, content) for content in contents)
    return f'<table:table-row table:number-rows-repeated="{down}">{cells}</table:table-row>'


def xls(cells):
    """An Excel 97 workbook of numbers by (row, column)."""

    def record(kind, form="", *values):
        return struct.pack(f"<HH{form}", kind, struct.calcsize(f"<{form}"), *values)

    def start(kind):
        return record(0x809, "HH12x", 0x600, kind)

    book = start(5) + record(0x85, "IHBB3s", 39, 0, 3, 0, b"ink") + record(10)
    book += start(16) + record(0x200, "IIHHH", 0, 1, 0, 256, 0)
    book += b"".join(record(0x203, "HHHd", *place, 0, value) for place, value in cells.items())
    # A compound file: a header, a table of sectors, a directory, and eight sectors of the book.
    end, free = -2, -1
    header = struct.pack(
        "<8s16x5H6x9i109i",
        *(bytes.fromhex("d0cf11e0a1b11ae1"), 62, 3, 0xFFFE, 9, 6),
        *(0, 1, 1, 0, 4096, end, 0, end, 0, 0, *[free] * 108),
    )
    sectors = struct.pack("<128i", -3, end, *range(3, 10), end, *[free] * 118)
    entries = [("Root Entry", 5, 1, end, 0), ("Workbook", 2, free, 2, 4096)]
    directory = b"".join(
        struct.pack("<64sHBx3i36xiQ", n.encode("utf-16-le"), 2 * len(n) + 2, k, free, free, *rest)
        for n, k, *rest in entries
    )
    return header + sectors + directory.ljust(512, b"\0") + (book + record(10)).ljust(4096, b"\0")
