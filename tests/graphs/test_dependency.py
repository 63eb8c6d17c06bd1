from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_ssa.core.errors import SsaError
from spacy_ssa.core.indexed import TokenOpinion, TokenSentence, to_indices, to_offsets
from spacy_ssa.core.offsets import space_tokens
from spacy_ssa.formats.corpora import semeval
from spacy_ssa.graphs.dependency import ENCODINGS, Arc, decode, encode, join_arcs, relations
from spacy_ssa.metrics.scores import evaluate

N_TOKENS = 12
POLARITIES = st.sampled_from(["Positive", "Negative", "C#", "a#b", "IN:targ", "exp-"])
HEADS = st.tuples(*[st.none() | st.integers(0, N_TOKENS - 1)] * N_TOKENS)
PHRASES = st.sets(st.integers(0, N_TOKENS - 1), max_size=4).map(lambda s: tuple(sorted(s)))
OPINIONS = st.builds(
    TokenOpinion, holder=PHRASES, target=PHRASES, expression=PHRASES, polarity=POLARITIES
)
examples = settings(derandomize=True, deadline=None, max_examples=60)


@st.composite
def disjoint_phrases(draw):
    """Opinions that may share holders and targets, but whose phrases do not overlap."""
    owners = draw(st.tuples(*[st.integers(0, 6)] * N_TOKENS))
    phrases = [tuple(i for i, owner in enumerate(owners) if owner == k) for k in range(6)]
    opinions = []
    for expression in filter(None, phrases[:3]):
        polarity, holder = draw(POLARITIES), draw(st.sampled_from([(), phrases[3]]))
        for target in sorted(draw(st.sets(st.sampled_from([(), *phrases[4:]]), min_size=1))):
            opinions.append(
                TokenOpinion(holder=holder, target=target, expression=expression, polarity=polarity)
            )
    return tuple(opinions)


@examples
@given(disjoint_phrases(), HEADS, st.sampled_from(ENCODINGS), st.booleans())
def test_disjoint_phrases_round_trip(opinions, heads, encoding, inside):
    arcs = encode(TokenSentence(N_TOKENS, opinions, heads=heads), encoding, inside_labels=inside)

    assert set(decode(arcs)) == set(opinions)
    assert decode(join_arcs(arcs)) == decode(arcs)


@examples
@given(st.lists(OPINIONS, max_size=4), HEADS, st.sampled_from(ENCODINGS), st.booleans())
def test_joining_loses_no_arc_and_ignores_the_order_of_opinions(opinions, heads, encoding, inside):
    arcs, backwards = (
        encode(TokenSentence(N_TOKENS, tuple(order), heads=heads), encoding, inside_labels=inside)
        for order in (opinions, opinions[::-1])
    )
    joined = join_arcs(arcs)

    assert joined == join_arcs(backwards[::-1])
    assert [replace(a, label=part.label) for a in joined for part in relations(a.label)] == arcs
    assert len(set(decode(joined))) == len(decode(joined))


@examples
@given(OPINIONS.filter(lambda o: o.expression), st.sampled_from(ENCODINGS[:2]))
def test_inside_labels_keep_one_opinion_however_its_phrases_overlap(opinion, encoding):
    arcs = encode(TokenSentence(N_TOKENS, (opinion,)), encoding, inside_labels=True)
    single = all(len(opinion.phrase(role)) <= 1 for role in ("holder", "target", "expression"))

    assert decode(arcs) == [opinion]
    assert single != any(arc.label.startswith("IN:") for arc in arcs)


@pytest.mark.parametrize(
    ("encoding", "target", "expression"),
    [("head_first", 1, 4), ("head_final", 3, 6), ("syntax", 2, 5)],
)
def test_each_encoding_picks_its_heads(encoding, target, expression):
    # the soup here / " cold "
    opinion = TokenOpinion(target=(0, 1, 2), expression=(3, 4, 5), polarity="Negative")
    sentence = TokenSentence(
        6,
        (opinion,),
        heads=(1, None, 1, 1, 1, 1),
        relations=("det", "root", "advmod", "punct", "amod", "punct"),
    )
    outer = [arc for arc in encode(sentence, encoding, inside_labels=True) if "IN" not in arc.label]

    assert outer == [Arc(0, expression, "exp-Negative"), Arc(expression, target, "targ")]


def test_arcs_that_lead_to_no_root_are_ignored():
    arcs = [Arc(0, 1, "targ"), Arc(2, 3, "exp-Positive"), Arc(2, 4, "targ"), Arc(0, 5, "exp-Good")]

    assert decode(arcs) == [TokenOpinion(expression=(4,), polarity="Good")]


def test_mistakes_are_explained():
    with pytest.raises(SsaError, match="needs a syntactic parse.*CoNLL-U"):
        encode(TokenSentence(3), "syntax")
    with pytest.raises(SsaError, match='no encoding "head-first". Choose one of head_first'):
        encode(TokenSentence(3), "head-first")
    with pytest.raises(SsaError, match='"nsubj" is not an arc label'):
        decode([Arc(1, 2, "nsubj")])


@pytest.mark.parametrize(
    ("corpus", "published"),
    [
        ("norec", (95.15, 93.56)),
        ("multibooked_ca_legacy", (97.70, 97.62)),
        ("multibooked_eu_legacy", (95.30, 95.16)),
        ("multibooked_ca", (99.81, 99.81)),
        ("multibooked_eu", (100, 100)),
        ("opener_en", (100, 100)),
        ("opener_es", (100, 100)),
        ("mpqa", (96.05, 96.62)),
        ("darmstadt_unis", (99.80, 99.84)),
    ],
)
def test_round_trips_lose_no_more_than_the_published_converter(shared_data, corpus, published):
    gold = [s for s in semeval.read(shared_data / corpus / "test.json").records if s.opinions]

    def round_trip(sentence, encoding):
        tokens = space_tokens(sentence.text)
        opinions = tuple(to_indices(opinion, tokens) for opinion in sentence.opinions)
        found = decode(join_arcs(encode(TokenSentence(len(tokens), opinions), encoding)))
        return replace(sentence, opinions=tuple(to_offsets(o, tokens) for o in found))

    for encoding, least in zip(ENCODINGS, published, strict=False):
        sf1 = evaluate(gold, [round_trip(sentence, encoding) for sentence in gold]).sf1.f1
        assert round(100 * sf1, 2) >= least
