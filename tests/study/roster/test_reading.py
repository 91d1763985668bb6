import io
from datetime import date

import pytest
import xlsxwriter

from scribblescope.core.errors import InputError
from scribblescope.study.roster.cells import AmbiguousDatesError
from scribblescope.study.roster.reading import Roster, RosterOptions
from tests.ink.making import ods

CHILDREN = [("007", "Zoë Müller", "2019-03-28", "1A"), ("B2", "Li Na", "2018-12-25", None)]
CLEAN = "code,name,birth date,group\n007,Zoë Müller,2019-03-28,1A\nB2,Li Na,2018-12-25,\n"


def read(data, **options):
    return Roster(data.encode() if isinstance(data, str) else data, RosterOptions(**options))


def children(data, **options):
    return [(*e.details.columns().values(), e.group_name) for e in read(data, **options).entries]


def ages(data, **options):
    given = [entry.sittings[0].given for entry in read(data, **options).entries]
    return [(each.months, each.in_years) for each in given]


def workbook(fill):
    stream = io.BytesIO()
    with xlsxwriter.Workbook(stream, {"default_date_format": "dd/mm/yy"}) as book:
        fill(book)
    return stream.getvalue()


def sheets(**named):
    def fill(book):
        for name, rows in named.items():
            sheet = book.add_worksheet(name)
            for at, row in enumerate(rows):
                sheet.write_row(at, 0, row)

    return workbook(fill)


@pytest.mark.parametrize(
    "data",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("cp1252"),
        CLEAN.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
        f"Subject,Art\nClass list: autumn\n\n{CLEAN}\n,,,\n---\nTotal: 2 pupils\n",
        "Admission No.;First name;Surname;DOB (dd/mm/yyyy);Reg Group\n007;Zoë;Müller;28.03.2019;1A"
        "\nB2;Li;Na;25/12/2018;\n",
        'ID,Name,Born,Room\n007,Zoë Müller,"March 28th, 2019",1A\nB2,Li Na,25-Dec-2018\n',
        CLEAN.replace("2019-03-28", "3/28/2019 12:00 AM").replace("2018-12-25", "20181225"),
        "Nº de matrícula;Nome do aluno;Data de nascimento;Turma;Nome da mãe\n"
        "007;Zoë Müller;28 de março de 2019;1A;Eva\nB2;Li Na;25/dez/2018;;Mei\n",
        "Código;Nombre;Apellidos;F. Nacimiento;Grupo\n007;Zoë;Müller;28 mar. 2019;1A\n"
        "B2;Li;Na;25 dic 2018;\n",
        "N° élève;Nom;Prénom;Né(e) le;Classe\n007;Müller;Zoë;jeudi 28 mars 2019;1A\n"
        "B2;Na;Li;25 déc. 2018;\n",
    ],
)
def test_a_roster_reads_the_same_however_it_was_saved(data):
    assert children(data) == CHILDREN


@pytest.mark.parametrize(
    ("name", "encoding"),
    [("Žydrūnė", "cp1257"), ("Ольга", "cp1251"), ("Hélène", "mac_roman"), ("Łucja", "cp1250")],
)
def test_each_encoding_is_offered_with_the_names_that_it_gives(name, encoding):
    data = f"code;name\r1;{name}\r".encode(encoding)
    assert read(data).readings[encoding] == name
    assert children(data, encoding=encoding)[0][1] == name
    assert read(f"code;name\r1;{name}\r").readings == {}


def test_unknown_headings_wait_for_a_choice_and_the_other_columns_are_kept():
    data = "Vardas;Mėn.;Lytis;Ūgis;Tel\nOna;61;F;1,1;555\nJonas;70;NA;1,25;556\n"
    with pytest.raises(InputError, match="which column holds"):
        children(data)
    chosen = {"vardas": "name", "2": "age_months", "Tel": "skip"}
    assert ages(data, columns=chosen) == [(61, False), (70, False)]
    values = [entry.sittings[0].values for entry in read(data, columns=chosen).entries]
    assert values == [{"Lytis": "F", "Ūgis": "1.1"}, {"Ūgis": "1.25"}]


def test_a_list_with_no_headings_loses_no_child():
    found = children("Ona Lee,2019-01-02\nJo Wu,2019-03-04\n", columns={"1": "name"})
    assert [name for _, name, _, _ in found] == ["Ona Lee", "Jo Wu"]


def test_a_running_number_is_no_code_beside_names():
    assert read("S/N,Name of pupil\n1,Ada Obi\n").roles == {"S/N": "own", "Name of pupil": "name"}
    assert read("child,sex\nN07,f\n").roles["child"] == "code"
    assert read("child,sex\nAda Obi,f\n").roles["child"] == "name"


@pytest.mark.parametrize(
    ("heading", "cells", "months"),
    [
        ("Age", "6|7", [(78, True), (90, True)]),
        ("Idade", "6 anos|5 anos e 3 meses", [(78, True), (63, False)]),
        ("age", "5;6|4;11", [(66, False), (59, False)]),
        ("Age (years)", "5.5|6", [(66, False), (72, False)]),
        ("age", "18|61", [(18, False), (61, False)]),
        ("Âge (en mois)", "14|?", [(14, False), (None, False)]),
    ],
)
def test_an_age_will_do(heading, cells, months):
    rows = "".join(f"C{n}\t{cell}\n" for n, cell in enumerate(cells.split("|")))
    assert ages(f"code\t{heading}\n{rows}") == months


def test_years_and_months_in_two_columns_add_up():
    assert ages("code,years,months\nA,5,6\nB,4,0\n") == [(66, False), (48, False)]


@pytest.mark.parametrize(
    "data",
    [
        "id,name,dob\nClass 2X,,\nK1,Ada,\nK2,Bo,\nTotal,2,\nClass 2Y,,\nK3,Cy,\nPrinted on 3 May",
        "Class 2X\nid,name\nK1,Ada\nK2,Bo\n\nClass 2Y\nid,name\nK3,Cy\n,Total: 1",
        "Name\nClass 2X\nAda\nBo\nClass 2Y\nCy\n3 pupils",
        sheets(
            **{"Class 2X": [["Name"], ["Ada"], ["Bo"]], "Class 2Y": [["NAME"], ["Cy"]]},
            Notes=[["Ask the office"]],
        ),
    ],
)
def test_classes_come_from_headings_and_sheets_and_totals_are_no_children(data):
    found = [(name, group) for _, name, _, group in children(data)]
    assert found == [("Ada", "Class 2X"), ("Bo", "Class 2X"), ("Cy", "Class 2Y")]
    assert read(data).describe_omissions()


def test_a_child_with_only_a_code_or_a_name_is_no_heading():
    found = children("code,name\nK1,Ada\nK2,\n,Bo Wu\nK4,Mean\n")
    assert [(code, name) for code, name, _, _ in found] == [
        *(("K1", "Ada"), ("K2", None), (None, "Bo Wu"), ("K4", "Mean"))
    ]


def test_a_workbook_is_read_as_it_is_shown():
    def fill(book):
        sheet, padded = book.add_worksheet(), book.add_format({"num_format": '"P"0000'})
        sheet.merge_range("A1:C1", "Our school")
        sheet.write_row(1, 0, ["Class", "Code", "Date of birth"])
        sheet.merge_range("A3:A4", "Oak")
        for row in (2, 3, 4):
            sheet.write_row(row, 1, [row, date(2019, 3, row)])
            sheet.write(row, 1, row, padded)

    assert children(workbook(fill)) == [
        (f"P000{n}", None, f"2019-03-0{n}", group)
        for n, group in ((2, "Oak"), (3, "Oak"), (4, None))
    ]


def test_so_is_an_open_document():
    def row(*cells):
        return f"<table:table-row>{''.join(cells)}</table:table-row>"

    def cell(shown, said='office:value-type="string"'):
        return f"<table:table-cell {said}><text:p>{shown}</text:p></table:table-cell>"

    oak = cell("Oak", 'office:value-type="string" table:number-rows-spanned="2"')
    one, two = (cell(f"00{n}", f'office:value-type="float" office:value="{n}"') for n in (1, 2))
    rows = row(cell("code"), cell("class")), row(one, oak), row(two, "<table:covered-table-cell/>")
    assert children(ods("".join(rows))) == [("001", None, None, "Oak"), ("002", None, None, "Oak")]


def test_merged_classes_that_were_saved_as_text_are_filled_down():
    data = "class,name\nOak,Ada\n,Bo\n,Cy\nElm,Di\n,Ed\n"
    assert [child[3] for child in children(data)] == ["Oak"] * 3 + ["Elm"] * 2
    assert children(data, fill_groups=False)[1][3] is None


def test_an_ambiguous_date_is_asked_about_unless_its_column_settles_it():
    data = "code,dob\nA,03/04/2019\nB,2019-05-06\n"
    with pytest.raises(AmbiguousDatesError) as doubt:
        children(data)
    assert doubt.value.meanings == {"dmy": date(2019, 4, 3), "mdy": date(2019, 3, 4)}
    for order, day in doubt.value.meanings.items():
        assert [child[2] for child in children(data, order=order)] == [str(day), "2019-05-06"]
    assert children(f"{data}C,12/25/2019\n")[0][2] == "2019-03-04"
    with pytest.raises(InputError, match=r"line 5.*mix two orders"):
        children(f"{data}C,12/25/2019\nD,25/12/2019\n")


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("code,name", "no children"),
        ("code,name\nA,Ada\na,Ben", "line 3.*already used"),
        ("code,age_months\nA,50\nA,56", "line 3.*line 2 too"),
        ("code,name\nA,Lovelace, Ada", "line 2.*more cells"),
        ("code,dob\nA,43552", "line 2.*not a whole date"),
        ("code,dob\nA,2019-02-30", "not a whole date"),
        ("code,dob\nA,2999-01-01", "must be in the past"),
        ("code,dob\nA,2019-01-02\nB,2019-03-04\nC,2019-05-06\nD,25/12/2019", "swapped"),
        ("code,name,dob,sex\nA,Ada\n,,2019-01-01,f", "line 3.*neither a code nor a name"),
        ("code,age\nA,14\nB,17", "years or months"),
        ("code,age\nA,5.9\nB,5.10", "5;10"),
        ("code,age\nA,six", "line 2.*not an age"),
    ],
)
def test_a_faulty_roster_is_refused_by_its_cause(rows, cause):
    with pytest.raises(InputError, match=cause):
        children(rows)


@pytest.mark.parametrize(
    ("table", "found", "note"),
    [
        ("code,name\nNA,Nadia Ali\nBK,Bo Kim\n", ("NA", "Nadia Ali", None), "kept"),
        ("code\nNA\nBK\n", ("NA", None, None), "kept"),
        ("code,round,age_months\nNA,1,50\nNA,2,56\nNA,NA,NA\n", ("NA", None, None), "kept"),
        ("code,name\nNA,Ana\nNA,Bo\nP3,Cy\n", (None, "Ana", None), "empty"),
        ("code,name\nNA,Ana\n", ("NA", "Ana", None), "kept"),
        ("Prénom;Nom\nLi;NA\nLéa;MARTIN\n", (None, "Li NA", None), "kept"),
        ("code,name\nP1,NA\nP2,Bo\n", ("P1", None, None), "empty"),
        ("code,name\nP1,NA\nP2,AJ\nP3,Bo\nP4,Cy\n", ("P1", None, None), "empty"),
        ("code,class\nP1,NA\nP2,NB\n", ("P1", None, "NA"), "kept"),
        ("code,class\nP1,NA\nP2,1A\n", ("P1", None, None), "empty"),
    ],
)
def test_na_is_text_where_it_can_be_meant_so_and_a_note_says_which(table, found, note):
    code, name, _, group = children(table)[0]
    assert (code, name, group) == found
    [said] = read(table).describe_omissions()
    assert f"{note} {'as it is written' if note == 'kept' else 'cell'}" in said
