"""XML from strangers: no entities, and bounded depth and size."""

import io
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import iterparse

from scribblescope.core.errors import InputError

MAX_DEPTH = 100
MAX_ELEMENTS = 500_000


def parse_xml(text: str) -> Element:
    """Parse a document. Tags lose their namespace, which producers are careless with."""
    depth = count = 0
    blank = text[: len(text) - len(text.lstrip())]  # expat allows nothing before a declaration
    try:
        for event, element in iterparse(io.StringIO(text[len(blank) :]), events=("start", "end")):
            if event == "end":
                depth -= 1
                continue
            depth, count = depth + 1, count + 1
            if depth > MAX_DEPTH:
                raise InputError(f"the XML nests deeper than {MAX_DEPTH} levels")
            if count > MAX_ELEMENTS:
                raise InputError(f"the XML has over {MAX_ELEMENTS:,} elements")
            element.tag = element.tag.rpartition("}")[2]
    except DefusedXmlException:
        raise InputError("XML that declares entities is not read") from None
    except ParseError as error:
        cause = str(error).rpartition(":")[0]
        line = error.position[0] + blank.count("\n")
        raise InputError(f"the XML is damaged: {cause}", line=line) from None
    root: Element = element
    return root
