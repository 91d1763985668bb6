"""XML from strangers: no entities, and bounded depth and size."""

from xml.etree.ElementTree import Element, ParseError, TreeBuilder

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import XMLParser

from scribblescope.core.errors import InputError
from scribblescope.core.wording import say

MAX_DEPTH = 100
MAX_ELEMENTS = 500_000


class _Builder(TreeBuilder):
    _depth = _count = 0

    def start(self, tag: str, attributes: dict[str, str], /) -> Element:
        self._depth, self._count = self._depth + 1, self._count + 1
        if self._depth > MAX_DEPTH:
            raise InputError(say("the XML nests deeper than {limit} levels", limit=MAX_DEPTH))
        if self._count > MAX_ELEMENTS:
            raise InputError(say("the XML has over {limit:,} elements", limit=MAX_ELEMENTS))
        return super().start(tag.rpartition("}")[2], attributes)

    def end(self, tag: str, /) -> Element:
        self._depth -= 1
        return super().end(tag.rpartition("}")[2])


def parse_xml(text: str) -> Element:
    """Parse a document. Tags lose their namespace, which producers are careless with."""
    blank = text[: len(text) - len(text.lstrip())]  # expat allows nothing before a declaration
    parser = XMLParser(target=_Builder())
    try:
        # Fed in small pieces, expat would scan a long attribute again for each of them.
        parser.feed(text[len(blank) :])
        root: Element = parser.close()
    except DefusedXmlException:
        raise InputError(say("XML that declares entities is not read")) from None
    except ParseError as error:
        cause = str(error).rpartition(":")[0]
        line = error.position[0] + blank.count("\n")
        raise InputError(say("the XML is damaged: {cause}", cause=cause), line=line) from None
    return root
