import json

import pytest

from spacy_ssa.core.errors import SsaError
from spacy_ssa.datasets.annotations import read_annotations
from spacy_ssa.formats.options import ReadOptions

TOKENIZED, RAW = "Lovely decor/lighting , thin walls .", "Lovely decor/lighting, thin walls."


def opinion(target=(), expression=("0:6",), polarity="Positive", quotes=(), intensity=None):
    return {
        "Source": [[], []],
        "Target": [quotes, target],
        "Polar_expression": [[], expression],
        "Polarity": polarity,
        "Intensity": intensity,
    }


def read(tmp_path, *opinions, text=TOKENIZED, more=(), **options):
    path = tmp_path / "gold.json"
    path.write_text(json.dumps([{"sent_id": "a", "text": text, "opinions": opinions}, *more]))
    return read_annotations(path, None, ReadOptions(**options))


@pytest.mark.parametrize(
    ("given", "target", "kind"),
    [
        (opinion(["7:12"]), ((7, 21),), "widened a span to whole tokens"),
        (opinion(["7:22"]), ((7, 21),), "trimmed whitespace from a span"),
        (opinion(["29:34", "24:28"]), ((24, 34),), "sorted or joined a phrase's fragments"),
        (opinion(["29:99"]), ((29, 36),), "cut a span to the length of its text"),
        (opinion(["6:7"]), (), "dropped a span that selects no words"),
        (opinion(["29:34"], quotes=["decor"]), ((29, 34),), "trusted offsets over their quote"),
        (opinion(quotes=["decor"]), (), "ignored a quote with no offsets"),
    ],
)
def test_each_repair_is_made_and_located(tmp_path, given, target, kind):
    reading = read(tmp_path, given)
    assert reading.records[0].opinions[0].target == target
    assert [(r.record, r.kind) for r in reading.repairs] == [("record 1 (id a)", kind)]


def test_raw_text_keeps_a_span_inside_a_word(tmp_path):
    (sentence,) = read(tmp_path, opinion(["7:12"]), text=RAW).records
    assert (sentence.tokens, sentence.whole) == (None, False)
    assert sentence.opinions[0].target == ((7, 12),)


def test_incomplete_opinions_are_dropped_unless_nothing_may_be_repaired(tmp_path):
    opinions = opinion(expression=[]), opinion(["7:12"], polarity=None)
    assert read(tmp_path, *opinions).records[0].opinions == ()
    empty, unlabelled = read(tmp_path, *opinions, repair=False).records[0].opinions
    assert (empty.expression, unlabelled.polarity, unlabelled.target) == ((), "none", ((7, 12),))


def test_half_an_emoji_is_replaced_wherever_it_stands(tmp_path):
    half = "\ud83d"
    record = {"sent_id": half, "text": f"Lovely{half}", "opinions": [opinion(polarity=half)]}
    _, sentence = read(tmp_path, more=[record], tokenized=False).records
    assert (sentence.id, sentence.text[-1], sentence.opinions[0].polarity) == ("\ufffd",) * 3


def test_spellings_are_merged_and_a_users_labels_kept(tmp_path):
    labels = [
        "POS",
        "positive",
        "Positive",
        "very_good",
        "Very good",
        "Very good",
        "1",
        "-1",
        "both",
    ]
    reading = read(tmp_path, *(opinion(polarity=label) for label in labels))
    polarities = [o.polarity for o in reading.records[0].opinions]
    assert polarities == ["Positive"] * 3 + ["Very good"] * 3 + ["1", "-1", "both"]
    assert [repair.kind for repair in reading.repairs] == [
        'read the label "POS" as "Positive"',
        'read the label "positive" as "Positive"',
        'read the label "very_good" as "Very good"',
    ]


def test_a_users_map_comes_before_the_usual_labels(tmp_path):
    opinions = opinion(polarity="uncertain-positive"), opinion(polarity="both")
    usual, mapped = read(tmp_path, *opinions), read(tmp_path, *opinions, labels={"both": "Mixed"})
    assert [o.polarity for o in usual.records[0].opinions] == ["Positive", "Neutral"]
    assert [o.polarity for o in mapped.records[0].opinions] == ["Positive", "Mixed"]


@pytest.mark.parametrize(
    ("record", "problem"),
    [
        (7, "7 is not an object"),
        ({"text": "x"}, '"opinions" is missing'),
        ({"text": "x", "opinions": [opinion(["0-1"])]}, '"Target" is .*but should be'),
        ({"text": "x", "opinions": [opinion(polarity=["a"])]}, '"Polarity" is .*a label'),
        ({"text": "x", "opinions": [], "ssa": {"version": 99}}, "upgrade spacy_ssa"),
    ],
)
def test_a_bad_record_is_named(tmp_path, record, problem):
    reading = read(tmp_path, more=[record])
    assert len(reading.records) == 1
    assert [(r.record, r.kind) for r in reading.repairs] == [("record 2", "left out a bad record")]
    with pytest.raises(SsaError, match=f"gold.json, record 2: .*{problem}"):
        read(tmp_path, more=[record], repair=False)


@pytest.mark.parametrize(
    ("corpus", "sizes"),
    [
        ("multibooked_ca", (167, 335)),
        ("opener_es", (206, 410)),
        ("mpqa", (2063, 2112)),
        ("darmstadt_unis", (232, 318)),
        ("aste_14lap", (219, 328)),
    ],
)
def test_public_corpora_keep_their_records_and_tokens(shared_data, corpus, sizes):
    for split, size in zip(("dev", "test"), sizes, strict=True):
        sentences = read_annotations(shared_data / corpus / split).records
        assert len(sentences) == size
        assert all(sentence.tokens and sentence.whole for sentence in sentences)
        polarities = {o.polarity for sentence in sentences for o in sentence.opinions}
        assert polarities <= {"Positive", "Negative", "Neutral"}
