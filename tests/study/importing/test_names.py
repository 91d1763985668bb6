import pytest

from scribblescope import InputError
from scribblescope.study.importing.labels import Labels, Pattern
from scribblescope.study.importing.names import read_names
from scribblescope.study.importing.people import People
from scribblescope.study.records.children import Child

CODED = People([Child(code="N07"), Child(code="N70"), Child(code="K-3", name="Zoë da Silva")])
NUMBERED = People([Child(code=code) for code in ("1", "2", "007", "12", "20190112")])


def read(path, people):
    named = read_names(("lab", *path.split("/")), (), people, lambda name: name == "May 2027")
    return "|".join([*named.children, *filter(None, [named.written and f"?{named.written}"])]), *(
        named.round,
        named.task,
    )


@pytest.mark.parametrize(
    ("path", "people", "meaning"),
    [
        ("N07.csv", CODED, ("N07", None, None)),
        ("N07/t2/free.svc", CODED, ("N07", "t2", "free")),
        ("Wave 1/n7_spiral_03.csv", CODED, ("N07", "Wave 1", "spiral")),
        ("N07/2/house/page 4.png", CODED, ("N07", "2", "house")),
        ("May 2027/SILVA, Zoe da (2).jpg", CODED, ("K-3", "May 2027", None)),
        ("post/k-3.pdf", CODED, ("K-3", "post", None)),
        ("N07/copy - Copy.csv", CODED, ("N07", None, "copy")),
        ("Zoe\u0308 da Silva person.jpg", CODED, ("K-3", None, "person")),
        ("Zoë da Silva Lima.jpg", CODED, ("", None, "Zoë da Silva Lima")),
        ("20190112_a.csv", NUMBERED, ("20190112", None, "a")),
        ("N077.csv", CODED, ("?N077", None, None)),
        ("N07/N70.csv", CODED, ("N07|N70", None, None)),
        ("sub-07/ses-2/beh/sub-07_ses-2_task-free_run-1.csv", NUMBERED, ("007", "2", "free")),
        ("7_t1_3.csv", NUMBERED, ("007", "t1", None)),
        ("2/7.csv", NUMBERED, ("2|007", None, None)),
        ("2024/12.csv", NUMBERED, ("12", None, None)),
        ("IMG_0012.jpg", NUMBERED, ("", None, None)),
        ("99/1.csv", NUMBERED, ("", None, None)),
        ("N99/1.csv", NUMBERED, ("?N99", None, None)),
        ("site1/P4/spiral2.csv", People(), ("?P4", None, "spiral2")),
        ("A1/P4.csv", People(), ("", None, "P4")),
    ],
)
def test_names_give_the_child_round_and_task(path, people, meaning):
    assert read(path, people) == meaning


def test_a_pattern_fits_the_end_of_a_path():
    pattern = Pattern("{round}/*-{child}_{task}")
    assert pattern.read(("lab", "may", "scan-ada_free_hand.png")) == Labels(
        "ada", "may", "free_hand"
    )
    assert pattern.read(("lab", "ada.png")) is None
    assert Pattern("{child}.svc").read(("a.b.SVC",)) == Labels("a.b")
    with pytest.raises(InputError, match=r"\{kid\}"):
        Pattern("{kid}")
