import pytest

from scribblescope.tables.children import CHILD_HEADINGS, fold_name
from scribblescope.tables.reading import column_key


@pytest.mark.parametrize(
    ("first", "second"),
    [("Anna", "ANNA"), ("Zo\xeb", "ZOE\u0308"), ("A  7", "\uff21\xa07 "), ("Bo\u200b", "bo")],
)
def test_spellings_of_one_name_agree(first, second):
    assert fold_name(first) == fold_name(second)


@pytest.mark.parametrize(("first", "second"), [("Zo\xeb", "Zoe"), ("007", "7")])
def test_accents_and_zeros_keep_children_apart(first, second):
    assert fold_name(first) != fold_name(second)


def test_a_plain_heading_goes_before_a_vague_one():
    order = [CHILD_HEADINGS.index(column_key(name)) for name in ("Child code", "Pupil", "Name")]
    assert order == sorted(order)
