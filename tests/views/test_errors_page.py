from spacy_ssa.core.record import Record
from spacy_ssa.metrics.mistakes import Mistake, find_mistakes
from spacy_ssa.views.errors_page import write_mistakes


def test_gold_and_prediction_stand_side_by_side_under_their_kind(visit, opinion, tmp_path):
    text = "Great pool, awful <beds>."
    gold = (opinion(text, "Great", "Positive", "pool"), opinion(text, "awful", "Negative", "beds"))
    found = (opinion(text, "Great", "Neutral", "pool", score=0.5),)
    mistakes = find_mistakes(*([Record(id="<i>7", text=text, opinions=o)] for o in (gold, found)))
    write_mistakes(mistakes, tmp_path / "errors.html", title="<b>dev.json")

    page = visit(tmp_path / "errors.html")
    assert page.inner_text("h1") == "<b>dev.json"
    assert page.locator("h2").all_inner_texts() == ["Wrong polarity (1)", "Missed opinion (1)"]
    assert page.locator(".gold .expression text").all_text_contents() == [
        "+ Positive",
        "− Negative",
    ]
    assert page.locator(".predicted .expression text").all_text_contents() == ["Neutral"]
    assert page.inner_text(".gold figcaption") == "Gold · <i>7"
    left, right = (page.locator(side).first.bounding_box() for side in (".gold", ".predicted"))
    assert left["y"] == right["y"] and left["x"] + left["width"] <= right["x"]


def test_many_mistakes_are_all_counted_and_drawn_in_part(opinion, tmp_path):
    text = "We had room 14. " * 500 + "The zip is awful."
    gold = opinion(text, "awful", "Negative", "The zip")
    mistakes = (
        Mistake(kind="Missed opinion", id=f"s{n}", text=text, gold=gold, predicted=None)
        for n in range(3000)
    )
    write_mistakes(mistakes, tmp_path / "errors.html")
    page = (tmp_path / "errors.html").read_text(encoding="utf-8")
    assert "Missed opinion (3,000)" in page and ">s2980<" in page
    assert page.count("<article>") == 150
    assert "room 14" not in page


def test_perfect_predictions_get_a_page_that_says_so(tmp_path):
    write_mistakes([], tmp_path / "errors.html")
    assert "agree with the gold" in (tmp_path / "errors.html").read_text(encoding="utf-8")
