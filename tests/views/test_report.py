import pytest

from spacy_ssa.analysis.findings import in_reading_order
from spacy_ssa.core.errors import SsaError
from spacy_ssa.core.record import Result
from spacy_ssa.views.report import ReportSettings, write_report

REVIEWS = [
    (
        "Quay",
        "The Rooms are lovely. Our room was quiet.",
        [("lovely", "Positive", "The Rooms"), ("quiet", "Positive", "Our room")],
    ),
    (
        "Quay",
        "Lovely room, rude staff.",
        [("Lovely", "Positive", "room"), ("rude", "Negative", "staff")],
    ),
    ("Hill", "We came late. The staff were slow in the café.", [("slow", "Negative", "The staff")]),
    ("Hill", "The Wi-Fi is fast.", [("fast", "Positive", "The Wi-Fi", "", 0.4)]),
    ("Hill", "I hate it. Awful.", [("hate", "Negative", "it"), ("Awful", "Negative")]),
    ("", "We had room 14.", []),
]


@pytest.fixture
def results(opinion):
    return [
        Result(
            id=f"00{number}",
            text=text,
            opinions=tuple(opinion(text, *fields) for fields in opinions),
            kept={"Hotel": hotel},
        )
        for number, (hotel, text, opinions) in enumerate(REVIEWS, start=1)
    ]


@pytest.fixture
def report(visit, tmp_path):
    def open_report(results, **settings):
        write_report(iter(results), tmp_path / "r.html", settings=ReportSettings(**settings))
        return visit(tmp_path / "r.html")

    return open_report


def shown(page, selector):
    return [
        " ".join(text.split()) for text in page.locator(f"{selector}:visible").all_inner_texts()
    ]


def test_things_are_counted_by_distinct_reviews(report, results):
    page = report([*results, Result(id="7", text="", problem="too long")])
    assert shown(page, ".side0 .bar") == ["Room 2", "Wi-Fi 1"]
    assert shown(page, ".side1 .bar") == ["Staff 2"]
    assert shown(page, ".things summary.row")[0] == "Room +2 lovely, quiet"
    assert shown(page, ".unnamed summary.row") == ["“It”, or no target −1 hate, awful"]
    assert shown(page, "header .quiet") == ["8 opinions in 6 reviews · 1 row not analysed"]
    assert shown(page, ".legend b") == ["6", "2", "1", "2", "1"]


def test_a_bar_opens_its_quotes_and_a_quote_opens_its_graph(report, results):
    page = report(results)
    page.click(".side1 .bar")
    assert shown(page, ".quote") == [
        "Lovely room, rude staff. #002",
        "The staff were slow in the café. #003",
    ]
    page.click(".quote:visible >> text=slow")
    assert page.get_attribute("svg:visible", "aria-label") == (
        "Opinion graph. Negative: slow, target The staff."
    )


def test_a_higher_threshold_leaves_out_unsure_opinions(report, results):
    assert shown(report(results, threshold=0.5), ".side0 .bar") == ["Room 2"]


def test_categories_gather_things_and_show_what_is_left_over(report, results):
    page = report(results, categories={"Stay": ["rooms", "staff"]})
    assert shown(page, ".categories summary.row") == [
        "Stay −2 +2 lovely, quiet, rude",
        "In no category +1 fast",
    ]


def test_a_split_compares_the_parts_and_shows_each_alone(report, results):
    page = report(results, split_by="hotel")
    assert shown(page, "thead tr") == ["Reviews Overall Room Staff Wi-Fi"]
    assert shown(page, "tbody tr") == ["Hill 3 · −1 +1", "Quay 2 +2 −1 ·", "(blank) 1 · · ·"]
    page.click("button:text('Hill')")
    assert shown(page, ".bar") == ["Wi-Fi 1", "Staff 1"]
    page.select_option("#part", "hotel: Quay")
    assert shown(page, ".bar") == ["Room 2", "Staff 1"]


def test_search_finds_names_wording_and_quotes(report, results):
    page = report(results)
    for query, names in [("wifi", ["Wi-Fi"]), ("QUIET", ["Room"]), (".*", []), ("cafe", ["Staff"])]:
        page.fill("#search", query)
        assert shown(page, "summary.row b") == names
    assert shown(page, ".quote") == ["The staff were slow in the café. #003"]
    page.fill("#search", "")
    assert len(shown(page, "summary.row")) == 4


def test_things_past_the_first_screen_can_be_searched_and_shown(report, opinion):
    texts = [f"good item{number}" for number in range(30)]
    page = report(
        Result(id=text, text=text, opinions=(opinion(text, "good", "Positive", text[5:]),))
        for text in texts
    )
    page.fill("#search", "item29")
    assert shown(page, "summary.row b") == ["Item29"]
    page.fill("#search", "")
    assert len(shown(page, "summary.row")) == 20
    page.click("text=Show all 30")
    assert len(shown(page, "summary.row")) == 30


def test_everything_from_the_user_is_shown_literally(report, opinion):
    text, odd = "The <b>case</b> & lid cost $5, not $9: great \ud83d", '</script><u a="{{x}}">'
    result = Result(
        id=odd, text=text, opinions=(opinion(text, "great", odd, "<b>case</b>"),), kept={odd: odd}
    )
    page = report([result], title=odd, model=odd, split_by=odd, categories={odd: ["case"]})
    assert page.title() == page.inner_text("h1") == odd
    assert shown(page, ".chart h2") == [f"Most often “{odd}”"]
    page.click(".bar")
    assert shown(page, ".quote") == [f"{text[:-1]}\ufffd #{odd} · {odd}"]
    assert page.locator("u").count() == 0


def test_a_phone_needs_no_sideways_scrolling(report, results):
    page = report(results, split_by="Hotel")
    page.set_viewport_size({"width": 360, "height": 700})
    page.click(".bar")
    page.click(".quote:visible summary")
    page.wait_for_selector("svg")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_no_results_make_a_page_that_says_so(report):
    assert "No opinions were found." in report([], split_by="Hotel").inner_text("main")


def test_size_is_bounded_and_counts_are_exact_when_everything_differs(opinion, tmp_path):
    def results():
        for number in range(5000):
            text = f"The part{number} is fine{number}, but the zip is bad{number}."
            opinions = (
                opinion(text, f"fine{number}", "Positive", f"The part{number}"),
                opinion(text, f"bad{number}", "Negative", "the zip"),
            )
            yield Result(id=str(number), text=text, opinions=opinions, kept={"n": str(number % 99)})

    write_report(results(), tmp_path / "r.html", settings=ReportSettings(split_by="n"))
    page = (tmp_path / "r.html").read_text(encoding="utf-8")
    assert (tmp_path / "r.html").stat().st_size < 4_500_000
    assert "Disliked in 5,000 reviews" in page
    assert "the 40 commonest of 99 values" in page and " of 5,001." in page


def test_a_wrong_split_column_lists_the_kept_ones_and_keeps_the_old_report(results, tmp_path):
    (tmp_path / "r.html").write_text("old")
    with pytest.raises(SsaError, match='no column "month".*"Hotel"'):
        write_report(results, tmp_path / "r.html", settings=ReportSettings(split_by="month"))
    assert (tmp_path / "r.html").read_text() == "old"


@pytest.mark.parametrize(
    "parts",
    [["2025-9", "2025-10", ""], ["Dec 2024", "March 2025", "Apr 2025"], ["apple", "Pear"]],
)
def test_parts_are_in_the_order_that_people_expect(parts):
    assert in_reading_order(parts[::-1]) == parts
