from dataclasses import replace

import pytest

from spacy_ssa.core.errors import SsaError
from spacy_ssa.core.record import Result
from spacy_ssa.views import quotes
from spacy_ssa.views.report import write_report

LONG = "Gullwick Harbour Inn and Conference Centre, {} wing"
REVIEWS = [
    ("Quay", "+The Rooms|lovely", "+Our room|quiet"),
    ("Quay", "+room|lovely", "-staff|rude", "+breakfast|tasty"),
    ("Hill", "-The staff|rude in the café", "-room|tiny"),
    ("Hill", "+The Wi-Fi|fast", "-lift|froze"),
    ("Hill", "-it|awful"),
    ("",),
]


@pytest.fixture
def results(review):
    return [review(*own, id=f"00{n}", Hotel=hotel) for n, (hotel, *own) in enumerate(REVIEWS, 1)]


@pytest.fixture
def report(visit, study, tmp_path):
    def open_report(results, title="Stays", **settings):
        write_report(study(results, **settings), tmp_path / "r.html", title)
        return visit(tmp_path / "r.html")

    return open_report


def shown(page, selector):
    return [
        " ".join(text.split()) for text in page.locator(f"{selector}:visible").all_inner_texts()
    ]


def test_it_opens_with_findings_and_counts_distinct_reviews(report, results):
    page = report(results)
    assert shown(page, ".findings li")[:2] == [
        "Of 6 reviews, 4 hold a complaint and 3 hold praise.",
        "The commonest complaint is “Staff rude” (2).",
    ]
    assert shown(page, ".things summary.row")[0] == "Room −1 +2 lovely, quiet tiny"
    assert shown(page, ".things summary.row >> nth=0 >> .side1") == ["tiny"]
    assert shown(page, ".legend b") == ["6", "1", "2", "2", "1"]


def test_a_finding_opens_its_quotes_and_a_quote_opens_its_graph(report, results):
    page = report(results)
    page.click(".findings a:has-text('Staff rude')")
    page.wait_for_selector(".quote:visible")
    assert shown(page, ".quote") == ["staff rude. #002", "The staff rude in the café. #003"]
    page.click(".quote:visible >> text=café")
    assert page.get_attribute("svg:visible", "aria-label") == (
        "Opinion graph. Negative: rude in the café, target The staff."
    )


def test_a_category_that_matches_nothing_is_shown_as_zero(report, results):
    rows = shown(
        report(results, categories={"Stay": ["rooms", "staff"], "Bar": []}), ".themes summary.row"
    )
    assert (rows[0][:10], rows[1]) == ("Stay −2 +2", "Bar 0 reviews")


def test_a_review_with_several_texts_counts_once_and_a_column_can_be_shown(report, review):
    texts = {"pros": "+pay|good", "cons": "-pay|late"}
    page = report(review(own, id=n, column=name) for n in (1, 2) for name, own in texts.items())
    assert shown(page, ".legend li") == ["2 reviews", "2 praise and complain (100%)"]
    page.select_option("#part", "Text: cons")
    assert shown(page, ".things summary.row") == ["Pay −2 late"]


def test_search_finds_every_wording_by_lemma(report, results, review):
    page = report([*results, *(review(f"+pool|warm{letter}", Hotel="") for letter in "abcdefghij")])
    cases = {
        "wifi": "Wi-Fi",
        "QUIET": "Room",
        "cafe": "Staff",
        "breakfasts": "Breakfast",
        "freezes": "Lift",
    }
    for query, name in (*cases.items(), ("warmj", "Pool")):
        page.fill("#search", query)
        assert shown(page, ".things summary.row b") == [name]
    assert shown(page, ".things .chip") == ["warmj 1"]
    page.fill("#search", ".*")
    assert shown(page, "#found b") == ["No matches"]


def test_the_address_holds_the_state(report, results):
    page = report(results, split_by=("hotel",))
    page.select_option("#part", "Hotel: Hill")
    page.fill("#search", "staff")
    page.click(".things summary.row:visible")
    page.click(".things summary.row:visible")

    def state():
        return page.input_value("#part"), page.input_value("#search"), shown(page, ".things .quote")

    wanted = ("Hotel: Hill", "staff", ["The staff rude in the café. #003 · Hill"])
    assert state() == wanted
    page.reload()
    assert state() == wanted
    page.go_back()
    assert state() == ("Hotel: Hill", "staff", [])
    page.go_back()
    page.go_back()
    assert state() == ("Hotel: Hill", "", [])


def test_print_names_the_view_and_cuts_nothing_off(report, review):
    rows = [review("-staff|rude", id=n, Hotel=LONG.format(n % 14)) for n in range(60)]
    page = report(rows, split_by=("Hotel",))
    page.emulate_media(media="print")
    page.set_viewport_size({"width": 703, "height": 1000})  # A4, less the margins.
    clipped = "all => all.filter(e => e.scrollWidth > e.clientWidth + 1).length"
    assert len(shown(page, "thead th")) == 14
    assert page.eval_on_selector_all("html, .scroll, th, .row > b", clipped) == 0

    page.goto(f"{page.url}#view=Hotel: {LONG.format(3)}&q=rude")
    assert page.inner_text("#scope") == f"Hotel: {LONG.format(3)} · Search: “rude”"
    assert page.title().startswith("Stays · Hotel: Gullwick")


def test_show_all_keeps_the_keyboard_s_place(report, review):
    page = report(review(f"+item{n}|good") for n in range(30))
    assert len(shown(page, ".things summary.row")) == 12
    page.press(".things .more", "Enter")
    assert len(shown(page, ".things summary.row")) == 30
    assert page.evaluate("document.activeElement.innerText").startswith("Item12")


def test_a_phone_shows_what_was_tapped_and_needs_no_sideways_scrolling(report, results):
    page = report(results, split_by=("Hotel",))
    page.set_viewport_size({"width": 390, "height": 500})
    page.click(".bar")
    page.wait_for_selector(".topic[open]")
    tools, topic = (
        page.locator(selector).bounding_box() for selector in (".tools", ".topic[open]")
    )
    assert tools["y"] + tools["height"] <= topic["y"] < 400
    page.click(".quote:visible summary")
    page.wait_for_selector("svg")
    assert page.evaluate("document.documentElement.scrollWidth") <= 390


def test_everything_from_the_user_is_shown_literally(report, opinion):
    text, odd = "The <b>case</b> & lid cost $5, not $9: great \ud83d", '</script><u a="{{x}}">'
    result = Result(
        id=odd, text=text, opinions=(opinion(text, "great", odd, "<b>case</b>"),), kept={odd: odd}
    )
    page = report([result], title=odd, model=odd, split_by=(odd,), categories={odd: ["case"]})
    assert page.title() == page.inner_text("h1") == odd
    assert shown(page, ".chart h2") == [f"Most often “{odd}”"]
    page.click(".bar")
    page.wait_for_selector(".quote:visible")
    assert shown(page, ".quote") == [f"{text[:-1]}\ufffd #{odd} · {odd}"]
    assert page.locator("u").count() == 0


def test_no_results_make_a_page_that_says_so(report, results):
    assert "No opinions were found." in report([]).inner_text("main")
    blank = [replace(results[0], text="", opinions=())]
    assert "Left out as empty: 1 row." in report(blank, split_by=("Hotel",)).inner_text("main")


def test_size_is_bounded_and_counts_are_exact_when_everything_differs(
    study, review, tmp_path, monkeypatch
):
    monkeypatch.setattr(quotes, "_WORDING_ROOM", 100_000)
    monkeypatch.setattr(quotes, "_QUOTE_ROOM", 200_000)
    rows = (review(f"+part{n}|fine{n}", f"-the zip|bad{n}", id=n, n=n % 99) for n in range(2000))
    write_report(study(rows, split_by=("n",)), tmp_path / "r.html", "Zips")
    page = (tmp_path / "r.html").read_text(encoding="utf-8")

    assert len(page) < 2_000_000
    assert "Disliked in 2,000 reviews" in page and "cannot be searched here" in page
    assert "the 40 commonest of 99 values" in page and " of 2,001." in page


def test_a_wrong_split_column_lists_the_kept_ones(study, results):
    with pytest.raises(SsaError, match='no column "month".*"Hotel"'):
        study(results, split_by=("month",))
