import pytest

from spacy_ssa.core.opinion import Opinion
from spacy_ssa.core.record import Record


@pytest.fixture(scope="session")
def record():
    """Build a record from `(expression, target, holder, polarity, score)`s, given in words."""

    def build(text, *opinions, id="1", **fields):
        def phrase(words):
            return ((text.index(words), text.index(words) + len(words)),) if words else ()

        def opinion(expression, target="", holder="", polarity="Positive", score=None):
            return Opinion(
                expression=phrase(expression),
                target=phrase(target),
                holder=phrase(holder),
                polarity=polarity,
                score=score,
            )

        return Record(id=id, text=text, opinions=tuple(opinion(*o) for o in opinions), **fields)

    return build
