from itertools import combinations
from pathlib import Path
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_ssa.core.offsets import normalize, quote
from spacy_ssa.core.opinion import Opinion
from spacy_ssa.core.printable import printable
from spacy_ssa.core.tones import NEGATIVE, POSITIVE, tone_of
from spacy_ssa.views.diagram import diagram
from spacy_ssa.views.graph import draw
from spacy_ssa.views.lettering import text_width
from spacy_ssa.views.pages import fill
from spacy_ssa.views.passages import Passage, excerpt, window_on

ROOT = Path(__file__).parents[2]
BOUNDS = "all => all.map(each => each.getBoundingClientRect().toJSON())"


@st.composite
def passages(draw_value):
    text = "a" + draw_value(st.text("ab .\n\t<&$\\\x00\ud83dé😍א。", max_size=60))
    edge = st.integers(0, len(text))
    phrase = st.lists(st.tuples(edge, edge), max_size=2).map(lambda found: normalize(text, found))
    opinions = st.builds(
        Opinion,
        expression=phrase.map(lambda offsets: offsets or ((0, 1),)),
        target=phrase,
        holder=phrase,
        polarity=st.sampled_from(["Positive", "Negative", '<"joy">']),
    )
    return Passage(text, tuple(draw_value(st.lists(opinions, min_size=1, max_size=4))))


@pytest.fixture
def show(visit, tmp_path):
    def open_graph(text, *opinions):
        page = fill("graphs", graphs=[draw([Passage(text, opinions)])])
        (tmp_path / "graph.html").write_text(page, encoding="utf-8")
        return visit(tmp_path / "graph.html")

    return open_graph


def holds(outer, inner):
    return outer["left"] <= inner["left"] and inner["right"] <= outer["right"]


@settings(derandomize=True, deadline=None, max_examples=60)
@given(passages())
def test_any_passage_is_valid_svg_with_all_its_words_in_order(passage):
    root = ElementTree.fromstring(draw([passage], width=200).svg.encode())
    words = "".join("".join(text.itertext()) for text in root.findall(".//*[@class='words']"))
    assert "".join(words.split()) == "".join(printable(passage.text).split())


@settings(derandomize=True, deadline=None, max_examples=60)
@given(passages())
def test_a_diagram_implies_exactly_the_opinions_that_it_was_given(passage):
    nodes, edges = diagram(passage.opinions)

    def reached(node, role):
        return {e.phrase.offsets for e in edges if e.expression is node and e.phrase.role == role}

    implied = {
        (node.offsets, node.polarity, holder, target)
        for node in nodes
        if node.role == "expression"
        for holder in reached(node, "holder") or [()]
        for target in reached(node, "target") or [()]
    }
    assert implied == {(o.expression, o.polarity, o.holder, o.target) for o in passage.opinions}


@settings(derandomize=True, deadline=None, max_examples=60)
@given(passages(), st.integers(5, 80))
def test_an_excerpt_is_short_and_keeps_the_start_of_its_expression(passage, limit):
    opinion = passage.opinions[0]
    cut = excerpt(passage.text, window_on(passage.text, [opinion], limit), [opinion])
    assert len(cut.text) <= limit + len("…  …")
    shown = quote(cut.text, cut.opinions[0].expression)
    assert quote(passage.text, opinion.expression).startswith(shown)


def test_holders_with_different_targets_do_not_share_an_expression(opinion):
    text = "Ann and Bo liked the soup and the pie"
    ann = opinion(text, "liked", "Positive", "the soup", "Ann")
    bo = opinion(text, "liked", "Positive", "the pie", "Bo")
    assert [node.role for node in diagram([ann, bo])[0]].count("expression") == 2


def test_a_corpus_may_spell_polarities_its_own_way():
    assert tone_of("POS") == tone_of("very_positive") == POSITIVE
    assert tone_of("neg") == NEGATIVE
    assert tone_of("not positive").sign == tone_of("joy").sign == ""


def test_the_picture_in_the_docs_is_what_is_drawn(opinion):
    text = "I loved the room, but the staff were rude."
    opinions = (
        opinion(text, "loved", "Positive", "the room", "I"),
        opinion(text, "rude", "Negative", "the staff"),
    )
    picture = (ROOT / "docs/images/graph.svg").read_text(encoding="utf-8")
    assert picture.strip() == draw([Passage(text, opinions)]).svg


def test_nested_phrases_enclose_their_words_and_no_lettering_collides(show, opinion):
    text = "I actually enjoyed the bad acting"
    page = show(
        text,
        opinion(text, "enjoyed", "Positive", "the bad acting", "I"),
        opinion(text, "bad", "Negative", "acting"),
    )
    assert sorted(page.locator(".label").all_text_contents()) == ["holder", "target", "target"]
    assert set(page.locator(".expression text").all_text_contents()) == {"+ Positive", "− Negative"}
    words = page.locator(".words")
    placed = dict(zip(words.all_text_contents(), words.evaluate_all(BOUNDS), strict=True))
    targets = page.locator(".target rect").evaluate_all(BOUNDS)
    enclosed = [[word for word in placed if holds(box, placed[word])] for box in targets]
    assert enclosed == [["the", "bad", "acting"], ["acting"]]
    for one, other in combinations(page.locator("text").evaluate_all(BOUNDS), 2):
        across = min(one["right"], other["right"]) - max(one["left"], other["left"])
        down = min(one["bottom"], other["bottom"]) - max(one["top"], other["top"])
        assert min(across, down) <= 0


def test_a_shared_phrase_is_drawn_once_and_a_broken_one_is_tied(show, opinion):
    text = "I would not call the room or the pool clean"
    page = show(text, *(opinion(text, "not|clean", "Negative", t) for t in ("the room", "pool")))
    captions = page.locator(".expression text").all_text_contents()
    assert sorted(captions) == ["− Negative 1/2", "− Negative 2/2"]
    assert (page.locator(".tie").count(), page.locator(".arc").count()) == (1, 2)


def test_a_long_sentence_wraps_inside_the_picture(show, opinion):
    text = "and we walked on " * 60 + "but the zip is awful"
    page = show(text, opinion(text, "awful", "Negative", "the zip"))
    [picture] = page.locator("svg").evaluate_all(BOUNDS)
    words = page.locator(".words").evaluate_all(BOUNDS)
    assert picture["width"] <= 860
    assert len({word["top"] for word in words}) > 5
    assert all(holds(picture, word) for word in words)


def test_markup_and_dollars_are_shown_literally(show, opinion):
    text = "The <b>case</b> & lid cost $5, not $9: great"
    page = show(text, opinion(text, "great", "<i>joy", "The <b>case</b>"))
    assert " ".join(page.locator(".words").all_text_contents()) == text
    assert page.locator(".expression text").text_content() == "<i>joy"
    assert page.locator("b, i").count() == 0


def test_right_to_left_text_starts_at_the_right(show, opinion):
    text = "החדר היה נפלא"
    page = show(text, opinion(text, "נפלא", "Positive", "החדר"))
    lefts = [word["left"] for word in page.locator(".words").evaluate_all(BOUNDS)]
    assert lefts[0] > lefts[1] > lefts[2]


def test_a_long_sentence_fits_the_width_at_full_size(opinion):
    text = f"The hotel {'that we had booked long ago for a wedding ' * 6}was dreadful but cheap."
    opinions = (
        opinion(text, "dreadful", "Negative", "The hotel"),
        opinion(text, "cheap", "Positive", "The hotel"),
    )
    graph = draw([Passage(text, opinions)], width=500)

    assert f'viewBox="0 0 {graph.width} ' in graph.svg and graph.width <= 500
    assert graph.svg.count("wedding") == 6 and graph.svg.count('class="arc"') == 2


def test_a_joined_emoji_is_as_wide_as_one():
    assert text_width("👨‍👩‍👧‍👦", 16) == text_width("👨", 16)
