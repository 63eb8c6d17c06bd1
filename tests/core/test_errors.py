from spacy_ssa.core.errors import Repair, summarize


def test_repairs_are_counted_by_kind_with_the_first_case_of_each():
    repairs = [
        Repair("a.json", "", "dropped"),
        Repair("a.json", "record 2", "trimmed", "target 0:5"),
        Repair("b.json", "record 7", "trimmed", "holder 1:3"),
    ]

    assert summarize(repairs) == [
        "a.json, record 2: trimmed (target 0:5), and 1 more like it",
        "a.json: dropped",
    ]
