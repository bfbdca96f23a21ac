import pytest
from hypothesis import given
from hypothesis import strategies as st

from physiolab.errors import PhysiolabError
from physiolab.io.tables import read_table
from tests.io.recordings import read


@pytest.mark.parametrize("rows", [1, 100_000])
@pytest.mark.parametrize("ending", ["  \n3,4\n", " , \n3,4\n", '3, "4"\n'])
def test_spaces_change_nothing_however_late_they_first_come(tmp_path, rows, ending):
    (path := tmp_path / "t.csv").write_text("a,b\n" + "1,2\n" * rows + ending)
    table = read_table(path, lambda names: "a" in names, "a")
    assert table.matrix(["a", "b"]).tolist() == [[1, 2]] * rows + [[3, 4]]


def table_of(folder, lines):
    (folder / "t.csv").write_text("".join(f"{line}\n" for line in lines))
    return read_table(folder / "t.csv", lambda names: "a" in names, "a")


@given(
    row=st.integers(0, 29),
    cell=st.sampled_from(["150,000", '"7', "7,8,9"]),
    column=st.integers(0, 2),
    trailing=st.sampled_from(["", ",", ",,"]),
    last=st.sampled_from(["3", "", "fine"]),
    title=st.sampled_from([[], ["Study 1"]]),
)
def test_a_row_with_several_readings_is_refused_with_its_line(
    tmp_path_factory, row, cell, column, trailing, last, title
):
    rows = [["1", "2", last] for _ in range(30)]
    rows[row][column] = cell
    lines = [*title, "a,b,c", *(",".join(cells) + trailing for cells in rows)]
    with pytest.raises(PhysiolabError, match=f"line {row + 2 + len(title)}:"):
        table_of(tmp_path_factory.mktemp("table"), lines)


@given(st.lists(st.sampled_from(["", ",", ",,", ", "]), min_size=1, max_size=9))
def test_trailing_separators_have_one_reading(tmp_path_factory, endings):
    table = table_of(tmp_path_factory.mktemp("table"), ["a,b", *(f"1,2{end}" for end in endings)])
    assert table.matrix(["a", "b"]).tolist() == [[1, 2]] * len(endings)


def test_two_stray_quotes_swallow_no_rows_but_a_remark_may_have_two_lines(tmp_path):
    with pytest.raises(PhysiolabError, match="line 3: a quote"):
        table_of(tmp_path, ["a,b,c", "1,2,", '1,2,"ok', "1,2,", '1,2,"ok', "1,2,"])
    table = table_of(tmp_path, ["a,b,c", '1,2,"moved,', 'twice"', "x,4,"])
    with pytest.raises(PhysiolabError, match="line 4: a is 'x'"):
        table.numbers("a")


def test_muselsls_appended_cells_are_markers_but_a_split_number_is_not(tmp_path):
    rows = [f"{100 + i / 256:.3f},{i % 7}.250,{i % 5}.500" for i in range(100)]
    cells = [""] * 50 + [",0"] * 10 + [",2"] + [",0"] * 39
    lines = ["timestamps,AF7,AF8", *(row + cell for row, cell in zip(rows, cells, strict=True))]
    (path := tmp_path / "a.csv").write_text("\n".join(lines))
    eeg, markers = read(path).signals
    assert (markers.values.tolist(), markers.times[0]) == ([["2"]], eeg.times[60])
    for line in (10, 80):
        path.write_text("\n".join(lines).replace(rows[line], f"{rows[line][:7]},1,150.250,0.500"))
        with pytest.raises(PhysiolabError, match=f"line {line + 2}: the row has"):
            read(path)


def test_columns_behind_a_title_with_a_separator_are_refused(tmp_path):
    (path := tmp_path / "a.csv").write_text("x,M['a','b'],tick,quality\n1,0,5,100\n2,0,6,100\n")
    assert read(path, "x=gsr", rate=1).signals[0].values.tolist() == [[1], [2]]
    with pytest.raises(PhysiolabError, match="Put that title in quotes"):
        read(path, "tick=other", rate=1)
