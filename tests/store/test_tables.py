import pytest

from physiolab.store.tables import read_table


@pytest.mark.parametrize("rows", [1, 100_000])
@pytest.mark.parametrize("ending", ["  \n3,4\n", " , \n3,4\n", '3, "4"\n'])
def test_spaces_change_nothing_however_late_they_first_come(tmp_path, rows, ending):
    (path := tmp_path / "t.csv").write_text("a,b\n" + "1,2\n" * rows + ending)
    table = read_table(path, lambda names: "a" in names, "a")
    assert table.matrix(["a", "b"]).tolist() == [[1, 2]] * rows + [[3, 4]]
