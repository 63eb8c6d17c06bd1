from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_ssa.core.indexed import TokenOpinion, to_indices, to_offsets
from spacy_ssa.core.offsets import (
    covered_tokens,
    from_utf16,
    normalize,
    quote,
    runs,
    shift,
    space_tokens,
    trim,
)
from spacy_ssa.core.opinion import Opinion
from spacy_ssa.core.tokens import cut_at_phrases, locate, words_and_marks

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=60)
texts = st.text("ab é\u0301,\t\r\n\u00a0😍好", max_size=20)
fragments = st.tuples(st.integers(-3, 24), st.integers(-3, 24))


def letters(text, offsets):
    """The positions that the offsets select, leaving out whitespace."""
    return {
        index
        for start, end in offsets
        for index in range(max(start, 0), min(end, len(text)))
        if not text[index].isspace()
    }


@seeded
@given(texts, fragments)
def test_trimming_sheds_only_whitespace_and_what_is_outside_the_text(text, fragment):
    start, end = trim(text, fragment)

    assert 0 <= start <= end <= len(text)
    assert text[start:end] == text[start:end].strip()
    assert letters(text, [(start, end)]) == letters(text, [fragment])


@seeded
@given(texts, st.lists(fragments, max_size=4))
def test_normalizing_keeps_the_letters_in_as_few_fragments_as_can_be(text, given_fragments):
    phrase = normalize(text, given_fragments)

    assert letters(text, phrase) == letters(text, given_fragments)
    assert all(text[left[1] : right[0]].strip() for left, right in pairwise(phrase))
    assert normalize(text, phrase) == phrase == normalize(text, given_fragments[::-1])


@seeded
@given(texts, texts, st.lists(fragments, max_size=3))
def test_a_shifted_phrase_quotes_the_same_words(before, text, given_fragments):
    phrase = normalize(text, given_fragments)

    assert quote(before + text, shift(phrase, len(before))) == quote(text, phrase)


@seeded
@given(texts, st.lists(fragments, max_size=3))
def test_covered_tokens_are_those_that_share_a_character(text, phrase):
    tokens = space_tokens(text)
    selected = {index for start, end in phrase for index in range(start, end)}

    assert [text[start:end] for start, end in tokens] == [*filter(None, text.split(" "))]
    assert covered_tokens(tokens, tuple(phrase)) == tuple(
        index for index, token in enumerate(tokens) if selected.intersection(range(*token))
    )


@seeded
@given(st.lists(st.integers(0, 12)))
def test_runs_hold_every_index_and_never_touch(indices):
    found = runs(indices)

    assert [index for run in found for index in range(*run)] == sorted(set(indices))
    assert all(left[1] < right[0] for left, right in pairwise(found))


@seeded
@given(st.lists(st.sets(st.integers(0, 5)), min_size=3, max_size=3))
def test_token_indices_survive_a_trip_through_offsets(phrases):
    holder, target, expression = (tuple(sorted(phrase)) for phrase in phrases)
    opinion = TokenOpinion(
        holder=holder, target=target, expression=expression, polarity="P", intensity="I", score=0.5
    )
    tokens = words_and_marks("We  don't 😍\nit")

    assert to_indices(to_offsets(opinion, tokens), tokens) == opinion


@seeded
@given(texts, texts)
def test_utf16_offsets_become_code_points(before, after):
    assert from_utf16(before + after, len(before.encode("utf-16-le")) // 2) == len(before)


def test_a_utf16_offset_inside_an_emoji_rounds_up_and_one_past_the_end_stays_past_it():
    assert [from_utf16("😍a", units) for units in range(5)] == [0, 1, 1, 2, 3]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Great pool, awful beds.", "Great pool , awful beds ."),
        ("decor/lighting", "decor / lighting"),
        ("Cafe\u0301’s\tWi‑Fi😍", "Cafe\u0301 ’ s Wi ‑ Fi 😍"),
        ("房间很好 ok", "房 间 很 好 ok"),
        ("कमरा अच्छा", "कमरा अच्छा"),
    ],
)
def test_raw_text_is_cut_into_words_and_marks(text, words):
    assert [text[start:end] for start, end in words_and_marks(text)] == words.split()


@seeded
@given(texts, st.lists(fragments, max_size=3))
def test_cut_tokens_fit_the_phrase_exactly_and_are_found_again(text, given_fragments):
    phrase = normalize(text, given_fragments)
    tokens = cut_at_phrases(words_and_marks(text), [Opinion(expression=phrase, polarity="P")])

    assert normalize(text, [tokens[index] for index in covered_tokens(tokens, phrase)]) == phrase
    assert locate([text[start:end] for start, end in tokens], text) == tokens


@pytest.mark.parametrize("words", [["nice"], ["nice", "pool", "."], ["pool", "nice"]])
def test_words_that_are_not_the_text_are_not_located(words):
    assert locate(words, "nice pool") is None
