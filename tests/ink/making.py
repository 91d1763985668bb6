"""Small ink files, and plain views of what was read from them."""

import io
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
    body = f'<office:spreadsheet><table:table table:name="ink">{rows}</table:table></office:spreadsheet>'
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
