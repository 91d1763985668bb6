from python_calamine import CalamineWorkbook

from scribblescope.tables.workbook import write_workbook


def test_every_cell_is_read_back_as_it_was(tmp_path):
    texts = ["=1+1", " <r>a & b</r> ", "_x0041_", "bell\x07", "two\nlines", "Zoë 😀", "007"]
    row = [*texts, None, -3, 1.5e-12, *range(20)]
    names = [f"c{at}" for at in range(len(row))]
    write_workbook(tmp_path / "a.xlsx", [("full", names, [row, row]), ("empty", ["a"], [])])
    with CalamineWorkbook.from_path(tmp_path / "a.xlsx") as book:
        read = ["" if cell is None else cell for cell in row]
        assert book.get_sheet_by_name("full", load_merged_cells=False).to_python() == [
            names,
            read,
            read,
        ]
        assert book.get_sheet_by_name("empty", load_merged_cells=False).to_python() == [["a"]]
