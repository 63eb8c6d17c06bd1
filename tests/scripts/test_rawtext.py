import pytest

from scripts.rawtext import as_typed, without_determiners
from spacy_ssa.core.offsets import quote
from spacy_ssa.core.opinion import Opinion
from spacy_ssa.core.record import Record


def record(text, expression, target):
    def find(words):
        return ((text.index(words), text.index(words) + len(words)),)

    opinion = Opinion(expression=find(expression), target=find(target), polarity="Negative")
    return Record(id="1", text=text, opinions=(opinion,))


def test_tokenization_is_undone_and_opinions_keep_their_words():
    text = 'Our " tea & amp ; cake " ( $ 4 ) , like the Wi · Fi , didn \'t work ... '
    typed = as_typed(record(text, "didn 't work", "the Wi · Fi"))
    (opinion,) = typed.opinions

    assert typed.text == 'Our "tea & cake" ($4), like the Wi-Fi, didn\'t work... '
    assert quote(typed.text, opinion.expression) == "didn't work"
    assert quote(typed.text, opinion.target) == "the Wi-Fi"


@pytest.mark.parametrize(
    ("target", "left"), [("The lid", "lid"), ("This", "This"), ("Theatre seat", "Theatre seat")]
)
def test_a_target_loses_only_a_determiner(target, left):
    stripped = without_determiners(record(f"{target} broke", "broke", target))

    assert quote(stripped.text, stripped.opinions[0].target) == left
