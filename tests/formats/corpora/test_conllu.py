from dataclasses import replace

import pytest
from conllu import parse
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_ssa.core.errors import SsaError
from spacy_ssa.core.offsets import normalize, quote, space_tokens
from spacy_ssa.core.opinion import ROLES, Opinion
from spacy_ssa.core.record import Analysis, Record
from spacy_ssa.formats.corpora import conllu, semeval
from spacy_ssa.formats.options import ReadOptions
from spacy_ssa.metrics.scores import evaluate

SAMPLE = """\
# sent_id = 007
# text = We love the café.
1 We we PRON _ _ 2 nsubj _ _ 2:holder
2 love love VERB _ _ 0 root _ _ 0:exp-Positive
3 the the DET _ _ 4 det _ _ 2:targ
4 café café NOUN _ _ 2 obj _ SpaceAfter=No 3:targ
5 . . PUNCT _ _ 2 punct _ _ _

# sent_id = b 2
# text = Room #
1 Room room NOUN _ _ 0 root _ _ _
2 # # SYM _ _ 1 dep _ _ _

"""
LOVE = Opinion(holder=((0, 2),), expression=((3, 7),), target=((8, 16),), polarity="Positive")


def with_tabs(text):
    lines = text.splitlines(keepends=True)
    return "".join(line if line.startswith("#") else line.replace(" ", "\t") for line in lines)


@pytest.fixture
def save(tmp_path):
    def write(text=SAMPLE, change=lambda text: text, encoding="utf-8"):
        path = tmp_path / "in.conllu"
        path.write_bytes(change(with_tabs(text)).encode(encoding))
        return path

    return write


def kinds(repairs):
    return [repair.kind for repair in repairs]


def test_a_sentence_has_its_tokens_analyses_and_opinions(save):
    reading = conllu.read(save())
    first, second = reading.records

    assert (first.id, first.text, first.opinions) == ("007", "We love the café.", (LOVE,))
    assert first.tokens == ((0, 2), (3, 7), (8, 11), (12, 16), (16, 17))
    assert first.analyses[:2] == (
        Analysis("we", "PRON", 1, "nsubj"),
        Analysis("love", "VERB", None, "root"),
    )
    assert (second.id, second.opinions, second.whole) == ("b 2", (), True)
    assert not reading.repairs


@pytest.mark.parametrize(
    ("change", "encoding"),
    [
        (lambda text: text.replace("\n", "\r\n"), "utf-8-sig"),
        (lambda text: text.replace("\n", "\r\r\n"), "cp1252"),
        (lambda text: text.replace("\n\n", "\n").strip(), "utf-16"),
        (lambda text: text.replace("\t", "    ").replace("\n", " \n"), "utf-8"),
        (lambda text: "# newdoc\n\n" + text + "# the end", "utf-8"),
        (lambda text: text.replace("# text = We love the café.\n", ""), "utf-8"),
        (lambda text: text.replace("2:targ", "2:targ|2:targ"), "utf-8"),
        (lambda text: text.replace("2:targ", "2:targ#targ"), "utf-8"),
        (lambda text: text.replace("3:targ", "3:IN:targ"), "utf-8"),
        (lambda text: text.replace("2:targ", "4:targ").replace("3:targ", "2:targ"), "utf-8"),
        (lambda text: text.replace("\n3\t", "\n2.1" + "\t_" * 10 + "\n3\t"), "utf-8"),
    ],
)
def test_other_ways_to_write_the_same_file(save, change, encoding):
    expected = conllu.read(save())

    assert conllu.read(save(change=change, encoding=encoding)) == expected


def test_heads_that_count_from_0_are_recognised_over_the_whole_file(save):
    expected = conllu.read(save()).records
    rows = [line.split(" ") for line in SAMPLE.splitlines()]
    for row in (row for row in rows if row[0].isdigit()):
        row[6] = str(int(row[0] if row[7] == "root" else row[6]) - 1)

    reading = conllu.read(save("\n".join(map(" ".join, rows))))

    assert reading.records == expected
    assert set(kinds(reading.repairs)) == {"counted syntactic heads from 0"}


def test_a_multiword_token_is_read_as_its_words(save):
    text = """\
# text = Lejos del mar.
1 Lejos _ _ _ _ _ _ _ _ 0:exp-Negative
2-3 del _ _ _ _ _ _ _ _ _
2 de _ _ _ _ _ _ _ _ _
3 el _ _ _ _ _ _ _ _ 1:targ
4 mar _ _ _ _ _ _ _ SpaceAfter=No 3:targ
5 . _ _ _ _ _ _ _ _ _
"""
    reading = conllu.read(save(text))
    (sentence,) = reading.records

    assert (sentence.id, sentence.text, sentence.analyses) == ("1", "Lejos de el mar.", None)
    assert quote(sentence.text, sentence.opinions[0].target) == "el mar"
    assert kinds(reading.repairs) == ["rebuilt a text that is not made of its words"]


def test_an_arc_outside_every_opinion_is_reported(save):
    (repair,) = conllu.read(save(SAMPLE.replace("dep _ _ _", "dep _ _ 1:targ"))).repairs

    assert "line 9 (id b 2): ignored an arc that belongs to no opinion (1:targ" in str(repair)


@pytest.mark.parametrize(
    ("old", "new", "problem"),
    [
        ("2:holder", "9:holder", 'word 1 has the arc "9:holder"'),
        ("2:holder", "holder", 'word 1 has the arc "holder"'),
        ("2:holder", "2:source", '"source" is not an arc label'),
        (" 2:holder", "", "word 1 has no eleventh column"),
        ("2 nsubj", "9 nsubj", "head of word 1 is not in the sentence"),
        ("2 nsubj", "_ nsubj", "word 1 has no syntactic head"),
        ("2 obj", "3 obj", "run in a circle"),
        ("2 nsubj", "x nsubj", "line 3 is not a CoNLL-U word"),
        (" DET _ _ 4 det _ _ 2:targ", "", "line 5 should have a word and at least ten columns"),
        ("5 . .", "6 . .", "not numbered 1, 2, 3"),
    ],
)
def test_a_bad_sentence_is_named_and_the_rest_are_read(save, old, new, problem):
    path = save(SAMPLE.replace(old, new))

    reading = conllu.read(path)

    assert [sentence.id for sentence in reading.records] == ["b 2"]
    assert "line 1 (id 007): left out a bad record" in str(reading.repairs[0])
    assert problem in reading.repairs[0].detail
    with pytest.raises(SsaError, match=problem):
        conllu.read(path, ReadOptions(repair=False))


@pytest.mark.parametrize(
    ("text", "message"), [("\n", "holds no sentences"), ("Hello\n", "line 1 is not a CoNLL-U word")]
)
def test_a_file_that_is_not_conllu_is_refused(save, text, message):
    with pytest.raises(SsaError, match=message):
        conllu.read(save(text))


def test_ten_columns_give_analyses_but_do_not_pass_for_sentences_without_opinions(save):
    expected = conllu.read(save()).records[0]
    path = save(change=lambda text: "\n".join(row.rsplit("\t", 1)[0] for row in text.split("\n")))
    raw = Record(id="007", text="We love the café.", opinions=(LOVE,))

    assert conllu.add_analyses([raw], path).records == (expected,)
    with pytest.raises(SsaError, match="no eleventh column.*--syntax"):
        conllu.read(path)


def test_joining_analyses_changes_nothing_else_and_reports_what_it_cannot_join(save):
    text = "We love  the café ."
    other = Opinion(expression=((0, 7),), polarity="Negative", intensity="Strong")
    records = [
        Record(id="absent", text="Room #"),
        Record(id="007", text=text, tokens=space_tokens(text), opinions=(other,), whole=True),
        Record(id="b 2", text="Other words"),
    ]

    reading = conllu.add_analyses(records, save())

    assert [replace(sentence, analyses=None) for sentence in reading.records] == records
    assert [len(sentence.analyses or ()) for sentence in reading.records] == [0, 5, 0]
    assert [repair.record for repair in reading.repairs] == ["id absent", "id b 2"]
    with pytest.raises(SsaError, match="same corpus and split"):
        conllu.add_analyses(records[::2], save())


def test_a_file_is_written_as_it_was_read(save, tmp_path):
    path = tmp_path / "out.conllu"

    assert not conllu.write(conllu.read(save()).records, path)
    assert path.read_text(encoding="utf-8") == with_tabs(SAMPLE)


@pytest.mark.parametrize("encoding", ["head_final", "syntax"])
def test_the_other_encodings_and_inside_labels_are_written(save, tmp_path, encoding):
    sentences, path = conllu.read(save()).records, tmp_path / "out.conllu"

    conllu.write(sentences, path, encoding=encoding, inside_labels=True)

    assert "\t4:IN:targ\n" in path.read_text(encoding="utf-8")
    assert conllu.read(path).records == sentences


@settings(derandomize=True, deadline=None, database=None, max_examples=80)
@given(
    text=st.text("ab_#=|, \t\n\u00a0😍", max_size=16),
    cuts=st.lists(st.integers(0, 16), min_size=4, max_size=4).map(sorted),
    polarity=st.sampled_from(["Positive", "a|b  c", "#1: 50%41"]),
    tokenized=st.booleans(),
)
def test_any_text_keeps_its_words_and_phrases(tmp_path_factory, text, cuts, polarity, tokenized):
    holder, target, expression = (normalize(text, [cuts[i : i + 2]]) for i in range(3))
    opinion = Opinion(holder=holder, target=target, expression=expression, polarity=polarity)
    sentence = Record(id="1", text=text, opinions=(opinion,) if expression else ())
    if tokenized:
        sentence = replace(sentence, tokens=space_tokens(text), opinions=())
    path = tmp_path_factory.getbasetemp() / "any.conllu"

    def words(record):
        phrases = [quote(record.text, o.phrase(role)) for o in record.opinions for role in ROLES]
        return [part.split() for part in (record.text, *phrases)]

    losses = conllu.write([sentence], path)
    (found,) = conllu.read(path).records

    assert words(found) == words(sentence)
    assert [o.polarity for o in found.opinions] == [o.polarity for o in sentence.opinions]
    assert found.text == text or losses
    assert len(parse(path.read_text(encoding="utf-8"))[0]) == len(found.tokens)


def test_the_writer_reports_what_it_cannot_hold(tmp_path):
    opinions = (
        Opinion(expression=((0, 4),), polarity="Positive", intensity="Strong", score=0.5),
        Opinion(expression=((0, 9),), polarity="Positive"),
    )
    sentence = Record(id="7", text="very nice", opinions=opinions, roles=frozenset(ROLES[1:]))

    losses = conllu.write([sentence], tmp_path / "out.conllu")

    assert [(loss.record, loss.kind, loss.detail) for loss in losses] == [
        ("id 7", "the head_first encoding loses an opinion", 'Positive, expression "very"'),
        ("id 7", "left out the scores", ""),
        ("id 7", "the format cannot say that a role was not labelled", "holder"),
    ]
    assert "the head_final encoding loses an intensity" in kinds(
        conllu.write([sentence], tmp_path / "out.conllu", encoding="head_final")
    )


@pytest.mark.parametrize(
    ("corpus", "variant", "n_missing"),
    [
        ("darmstadt_unis", "head_first", 45),
        ("multibooked_ca_legacy", "head_first", 0),
        ("multibooked_eu_legacy", "head_final-inside_label", 0),
        ("norec", "head_final", 0),
    ],
)
def test_the_published_files_agree_with_their_json(shared_data, corpus, variant, n_missing):
    path = shared_data / "conllu" / corpus / variant / "dev.conllu"
    gold = semeval.read(shared_data / corpus / "dev.json").records

    joined = [s for s in conllu.add_analyses(gold, path).records if s.analyses]

    assert len(gold) - len(joined) == n_missing
    assert evaluate(joined, conllu.read(path).records).sf1.f1 > 0.94
    analyses = [analysis for sentence in joined for analysis in sentence.analyses]
    assert all((a.head is None) == (a.relation.lower() == "root") for a in analyses)
