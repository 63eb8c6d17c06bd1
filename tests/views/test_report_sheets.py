from collections import Counter

from python_calamine import CalamineWorkbook

from spacy_ssa.views.report_sheets import write_report_sheets


def test_a_pivot_on_the_opinions_gives_the_summary(study, review, tmp_path):
    rows = [
        review("-room|dirty", "-the rooms|noisy", "+staff|kind", theme="=1+1", month="2025-01"),
        review("-pool room|cold", "+|great", theme="b", month="2025-02"),
    ]
    categories = {"Rooms": [], "Stay": ["room", "staff"], "Space": ["room"], "Bar": []}
    write_report_sheets(
        study(rows, categories=categories, split_by=("theme",)), tmp_path / "r.xlsx"
    )
    book = CalamineWorkbook.from_path(tmp_path / "r.xlsx")

    def table(name):
        head, *body = book.get_sheet_by_name(name).to_python()
        return [dict(zip(head, row, strict=True)) for row in body]

    for sheet, key in (("Themes", "theme"), ("Things", "thing")):
        pivot = Counter()
        for row in table("Opinions"):
            pivot[row[key], row["polarity"]] += row[f"counts_for_{key}"] * bool(row[key])
        assert +pivot == +Counter({(r[key], r["polarity"]): r["reviews"] for r in table(sheet)})
    assert {
        "theme": "Space",
        "polarity": "Negative",
        "reviews": 2,
        "out_of": 2,
        "share": 1,
    } in table("Themes")
    assert (len(table("Opinions")), table("Opinions")[0]["theme (2)"]) == (8, "=1+1")
    assert book.sheet_names == ["Findings", "Themes", "Things", "Over time", "Groups", "Opinions"]
