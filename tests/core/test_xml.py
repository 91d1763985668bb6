import pytest

from scribblescope import InputError
from scribblescope.core import xml
from scribblescope.core.xml import MAX_DEPTH, parse_xml


def test_tags_lose_their_namespace():
    root = parse_xml('<a:ink xmlns:a="urn:a"><a:trace>1 &amp; 2</a:trace></a:ink>')
    assert (root.tag, root.findtext("trace")) == ("ink", "1 & 2")


def test_a_plain_doctype_is_read():
    assert (
        parse_xml('<!DOCTYPE svg PUBLIC "-//W3C//DTD SVG 1.1//EN" "svg11.dtd"><svg/>').tag == "svg"
    )


@pytest.mark.parametrize("entity", ['a "text"', 'a SYSTEM "other.txt"', '% a "text"'])
def test_entities_are_refused(entity):
    with pytest.raises(InputError, match="declares entities"):
        parse_xml(f"<!DOCTYPE ink [<!ENTITY {entity}>]><ink/>")


def test_depth_and_size_are_limited(monkeypatch):
    assert len(list(parse_xml("<g>" * MAX_DEPTH + "</g>" * MAX_DEPTH).iter())) == MAX_DEPTH
    with pytest.raises(InputError, match="nests deeper than 100"):
        parse_xml("<g>" * (MAX_DEPTH + 1))
    monkeypatch.setattr(xml, "MAX_ELEMENTS", 10)
    with pytest.raises(InputError, match="over 10 elements"):
        parse_xml(f"<g>{'<a/>' * 10}</g>")


def test_damage_is_named_with_its_line():
    with pytest.raises(InputError, match="line 4: the XML is damaged: mismatched tag"):
        parse_xml("\n<ink>\n<trace>\n</ink>")
