import pytest

from scribblescope.core.errors import InputError
from scribblescope.study.records.children import Child, list_children, save_child
from scribblescope.study.store.views import age_months
from tests.study import making as make


@pytest.mark.parametrize(
    ("born", "day", "months"),
    [
        ("2020-03-15", "2021-03-14", 11),
        ("2020-03-15", "2021-03-15", 12),
        ("2020-02-29", "2021-03-01", 12),
        ("2020-03-15", "2020-03-14", None),
        (None, "2020-03-14", None),
    ],
)
def test_age_is_in_completed_months(born, day, months):
    assert age_months(born, day) == months


def test_no_drawing_can_come_before_its_childs_birth(study):
    child = make.add_child(study, birth_date="2020-01-01")
    assert make.record(study, child)["age_months"] == 53
    with pytest.raises(InputError, match="before their birth"):
        make.record(study, child, date="2019-12-31")
    with pytest.raises(InputError, match="before their birth"):
        save_child(study, Child(code="C1", birth_date="2024-07-01"), child)
    assert list_children(study)[0]["birth_date"] == "2020-01-01"
