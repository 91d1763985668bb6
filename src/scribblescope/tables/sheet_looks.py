"""What a sheet shows that its values do not: the zeros of 007, and cells merged downwards."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from io import BytesIO
from posixpath import join, normpath
from xml.etree.ElementTree import Element
from zipfile import ZipFile

from scribblescope.core.xml import parse_xml
from scribblescope.tables.sheet_limits import check_cells, column_number

Place = tuple[int, int]
"""A row and a column, from 0."""

_PADDED = re.compile(r'((?:"[^"]*"|\\.)*)(0[0\\ -]*0)')  # 000, "P"000 or 00\-000


@dataclass
class Looks:
    """`formats` are Excel's, in which each 0 stands for a digit, after a prefix."""

    formats: dict[Place, tuple[str, str]] = field(default_factory=dict)
    merged: list[tuple[Place, Place]] = field(default_factory=list)

    def apply(self, rows: list[list[object]]) -> None:
        """Pad the numbers, and give each row of a merged cell its value."""
        for (row, column), (prefix, mask) in self.formats.items():
            cell = rows[row][column] if row < len(rows) and column < len(rows[row]) else None
            if isinstance(cell, int | float) and cell >= 0 and cell == int(cell):
                digits = iter(padded := str(int(cell)).zfill(mask.count("0")))
                if len(padded) == mask.count("0"):
                    padded = "".join(next(digits) if sign == "0" else sign for sign in mask)
                rows[row][column] = prefix + padded
        covered = 0
        for (top, column), (bottom, _) in self.merged:
            check_cells(covered := covered + len(below := rows[top + 1 : bottom + 1]))
            for cells in below:
                if column < len(cells) and any(cells):
                    cells[column] = rows[top][column]


def read_looks(data: bytes) -> dict[str, Looks]:
    """Give, by sheet, the looks of an .xlsx or .ods workbook that `check_archive` has passed."""
    with ZipFile(BytesIO(data)) as archive:
        parts = set(archive.namelist())
        if "content.xml" in parts:
            return dict(_read_open_document(_parse(archive, "content.xml")))
        if {"xl/styles.xml", "xl/workbook.xml", "xl/_rels/workbook.xml.rels"} <= parts:
            return dict(_read_excel(archive))
    return {}


def _parse(archive: ZipFile, part: str) -> Element:
    return parse_xml(archive.read(part).decode("utf-8-sig"))


def _attributes(element: Element) -> dict[str, str]:
    return {name.rpartition("}")[2]: value for name, value in element.attrib.items()}


def _read_excel(archive: ZipFile) -> Iterator[tuple[str, Looks]]:
    styles = _parse(archive, "xl/styles.xml")
    padded = {
        entry.get("numFmtId"): (re.sub(r'["\\]', "", found[1]), found[2].replace("\\", ""))
        for entry in styles.iter("numFmt")
        if (found := _PADDED.fullmatch(entry.get("formatCode", "").partition(";")[0]))
    }
    by_style = {
        str(number): padded[style.get("numFmtId")]
        for number, style in enumerate(styles.findall("cellXfs/xf"))
        if style.get("numFmtId") in padded
    }
    if not by_style:
        return
    links = {
        e.get("Id"): e.get("Target", "") for e in _parse(archive, "xl/_rels/workbook.xml.rels")
    }
    for sheet in map(_attributes, _parse(archive, "xl/workbook.xml").iter("sheet")):
        looks = Looks()
        for cell in _parse(archive, normpath(join("/xl", links[sheet["id"]]))[1:]).iter("c"):
            place = re.fullmatch(r"([A-Z]{1,3})(\d{1,8})", cell.get("r", ""))
            if place and (style := by_style.get(cell.get("s", "0"))):
                looks.formats[int(place[2]) - 1, column_number(place[1]) - 1] = style
        yield sheet["name"], looks


def _read_open_document(content: Element) -> Iterator[tuple[str, Looks]]:
    """Each cell holds its text as shown, beside its value."""
    for table in content.iter("table"):
        looks, row = Looks(), 0
        for line in table.iter("table-row"):
            column = 0
            for cell in line:
                said = _attributes(cell)
                across = int(said.get("number-columns-repeated", 1))
                shown = "".join(cell.itertext()).strip()
                if said.get("value-type") == "float" and re.fullmatch(r"0\d+", shown):
                    for at in range(column, column + across):
                        looks.formats[row, at] = ("", "0" * len(shown))
                if (down := int(said.get("number-rows-spanned", 1))) > 1:
                    looks.merged.append(((row, column), (row + down - 1, column)))
                column += across
            row += int(_attributes(line).get("number-rows-repeated", 1))
        yield _attributes(table).get("name", ""), looks
