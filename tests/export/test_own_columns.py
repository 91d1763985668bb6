import orjson
import pandas as pd
import pytest

from scribblescope import InputError, open_study, summarise
from scribblescope.export.columns import WITH_OWN_COLUMNS
from scribblescope.export.writing import export_study
from scribblescope.study.records.own_columns import save_own_values
from scribblescope.study.records.rounds import open_round
from tests.study import making as make


@pytest.fixture
def child(study):
    child = make.add_child(study, name="Zebedee")
    make.record(study, child, make.DOT, round_id=open_round(study, "t1"))
    return child


def test_her_columns_reach_every_export_with_their_round(study, child, tmp_path):
    save_own_values(study, child, {"site": "Zebedee's home", "z": "-1.5"})
    save_own_values(study, child, {"dose": "2"}, open_round(study, "t1"))
    export_study(study, tmp_path / "out")
    right = {"site": "[name]'s home", "z": -1.5, "dose": 2, "round": "t1"}
    rows = [next(summarise(study.path)[name].records()) for name in ("children", "drawings")]
    for name in set(WITH_OWN_COLUMNS) - {"children", "scores", "stages"}:
        rows.append(pd.read_csv(tmp_path / f"out/tables/{name}.csv").iloc[0])
    recording = orjson.loads(next(tmp_path.glob("out/recordings/*")).read_bytes())
    for row in [*rows, recording["drawings"][0]["about"]]:
        assert {name: row[name] for name in right} == right
    package = orjson.loads((tmp_path / "out/datapackage.json").read_bytes())
    fields = {r["path"]: r["schema"]["fields"] for r in package["resources"]}["tables/strokes.csv"]
    described = {field["name"]: (field["type"], field.get("unit")) for field in fields}
    assert (described["dose"], described["length_mm"]) == (("integer", None), ("number", "mm"))
    for _ in range(2):  # it is known again as an export
        export_study(study, tmp_path / "strokes.csv", table="strokes")


def test_headings_become_names_that_r_and_spss_take(study, child):
    names = {
        "Sex (m/f)": "Sex_m_f",
        "sex m f": "own_sex_m_f",
        "2nd language": "own_2nd_language",
        "Score": "own_Score",
        "with": "own_with",
        "%": "column",
        "âge": "âge",
    }
    save_own_values(study, child, dict.fromkeys(names, "a"))
    assert [c.name for c in open_study(study.path)["children"].columns[2:]] == [*names.values()]


@pytest.mark.parametrize(
    ("heading", "value"),
    [
        ("tested", "2024-06-15"),
        ("tested", "15 June 2024"),
        ("contact", "a@example.org"),
        ("nhs", "9434765919"),
        ("Mother's name", "Ottilie"),
        ("story", "note {}"),
        ("Dirección", "Calle Mayor"),
        ("Nome da mãe", "Ottilie"),
        ("Parent/Guardian 1", "Ottilie"),
        ("Observações", "vive com a tia Ottilie"),
    ],
)
def test_a_column_that_could_identify_goes_out_only_when_asked_for(study, heading, value, tmp_path):
    for number in range(14):
        own = {
            heading: value.format(number),
            "mother_education": "low",
            "phonemes": str(90 + number),
        }
        save_own_values(study, child := make.add_child(study, f"C{number}"), own)
    make.record(study, child, make.DOT)
    assert export_study(study, tmp_path / "a.csv", table="children").columns == (heading,)
    assert list(pd.read_csv(tmp_path / "a.csv"))[2:] == ["mother_education", "phonemes"]
    assert open_study(study.path, identifying=True)["children"].cells[0][-3] is not None
    with pytest.raises(InputError, match="could identify"):
        summarise(study.path, by=heading)


def test_text_that_differs_is_held_back_in_a_small_class_too(study, tmp_path):
    for number, adult in enumerate(["Ottilie", "Wanda", "Ignatz", "Perpetua", "Wanda"]):
        own = {"collected by": adult, "sex": "fm"[number % 2], "note": str(10 + number)}
        save_own_values(study, make.add_child(study, f"C{number}"), own)
    assert export_study(study, tmp_path / "a.csv", table="children").columns == ("collected by",)


def test_a_round_named_for_its_date_goes_out_by_number(study, child):
    make.record(study, child, make.DOT, date="2023-01-05")
    make.record(study, child, make.DOT, round_id=open_round(study, "2024-07-01"), date="2024-07-01")
    make.record(study, child, make.DOT, round_id=open_round(study, "mai 2025"), date="2025-05-06")
    rounds = [row["round"] for row in open_study(study.path)["drawings"].records()]
    assert rounds == ["t1", "round-1", "round-3", "round-4"]
