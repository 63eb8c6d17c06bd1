import pytest

from spacy_ssa.analysis.categories import read_categories
from spacy_ssa.core.errors import SsaError
from spacy_ssa.formats.tables.table_writing import write_table as write_workbook

EXPECTED = {"Rooms": ("room", "bed"), "Café": ("crème brûlée",)}
FILES = [
    ("a.csv", 'category,terms\nRooms,"room, bed"\nCafé,crème brûlée\n'),
    ("a.csv", "Our list\n\nTerm;Category\nroom;Rooms\ncrème brûlée;Café\nbed;rooms \n"),
    ("a.csv", "category,terms,notes\nRooms,room,ask Ops\n,bed,\nCafé,crème brûlée,\n"),
    ("a.csv", "category,term 1,term 2\nRooms,room,bed\nCafé,crème brûlée,\n"),
    ("a.csv", "category,terms,\nRooms,room,bed\nCafé,crème brûlée,\n"),
    ("a.tsv", "Topic\tCovers\r\nRooms\troom; bed\r\nCafé\tcrème brûlée\r\n"),
    ("a.txt", "# Ours\nRooms: room, bed, room,\n\nCafé : crème  brûlée"),
    ("a.json", '{"Rooms": ["room", "bed"], "Café": "crème brûlée"}'),
]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16"])
@pytest.mark.parametrize(("name", "content"), FILES)
def test_every_layout_gives_the_same_categories(tmp_path, name, content, encoding):
    (tmp_path / name).write_bytes(content.encode(encoding))
    assert read_categories(tmp_path / name) == EXPECTED


def test_spellings_of_a_name_are_one_category(tmp_path):
    (tmp_path / "a.txt").write_text("Café: a\nCAFE\u0301: b\nＣafé.: c", encoding="utf-8")
    assert read_categories(tmp_path / "a.txt") == {"Café": ("a", "b", "c")}


def test_a_workbook_is_read(tmp_path):
    rows = [["Rooms", "room\nbed"], ["Café", "crème brûlée"]]
    write_workbook(tmp_path / "a.xlsx", ["Category", "Keywords"], lambda: rows)
    assert read_categories(tmp_path / "a.xlsx") == EXPECTED


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "Rooms,Food\nbed,soup\n", 'no column "category".*"Rooms" and "Food"'),
        ("a.csv", "category,a,b\nRooms,bed,old\n", 'could be in any of "a" and "b"'),
        ("a.csv", "category,terms\nRooms,room,bed\n", "row 2: it has 3 cells for 2 columns"),
        ("a.csv", "category,terms\n,bed\n", "row 2: these terms have no category"),
        ("a.csv", "category,terms\n", "has no categories"),
        ("a.txt", "Rooms: room\nbed\n", "line 2: there is no colon"),
        ("a.json", '{"Rooms": {"bed": 1}}', 'terms of "Rooms" are not text'),
        pytest.param("a.txt", "A: b\n" * 1_000_001, "over 5 MB", id="large"),
    ],
)
def test_a_faulty_file_is_refused_with_its_cause(tmp_path, name, content, message):
    (tmp_path / name).write_text(content)
    with pytest.raises(SsaError, match=message):
        read_categories(tmp_path / name)
