"""What holds for every annotation tool, on exports that the tests build in each tool's form."""

import json
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_ssa.core.errors import SsaError
from spacy_ssa.core.offsets import quote
from spacy_ssa.datasets.annotations import read_annotations
from spacy_ssa.formats.options import ReadOptions

TEXT = "We love the pool and the bar"
WE, LOVE, POOL, BAR = (0, 2), (3, 7), (8, 16), (21, 28)


def label_studio(folder, text, spans, links):
    result = [
        {
            "id": f"s{n}",
            "type": "labels",
            "value": {"start": start, "end": end, "text": words, "labels": [label]},
        }
        for n, (label, start, end, words) in enumerate(spans)
    ]
    result += [
        {"type": "relation", "from_id": f"s{a}", "to_id": f"s{b}", "labels": [label]}
        for a, b, label in links
    ]
    return save(folder / "x.json", [{"data": {"text": text}, "annotations": [{"result": result}]}])


def prodigy(folder, text, spans, links):
    spans = [{"start": a, "end": b, "label": label, "text": w} for label, a, b, w in spans]
    relations = [{"head_span": spans[a], "child_span": spans[b], "label": x} for a, b, x in links]
    record = {"text": text, "answer": "accept", "spans": spans, "relations": relations}
    return save(folder / "x.jsonl", record)


def doccano(folder, text, spans, links):
    entities = [
        {"id": 70 - n, "label": label, "start_offset": start, "end_offset": end}
        for n, (label, start, end, _) in enumerate(spans)
    ]
    relations = [{"from_id": 70 - a, "to_id": 70 - b, "type": label} for a, b, label in links]
    return save(folder / "x.jsonl", {"text": text, "entities": entities, "relations": relations})


def brat(folder, text, spans, links):
    lines = [f"T{n}\t{label} {a} {b}\t{words}" for n, (label, a, b, words) in enumerate(spans)]
    lines += [f"R{n}\t{x or 'link'} Arg1:T{a} Arg2:T{b}" for n, (a, b, x) in enumerate(links)]
    (folder / "x.txt").write_bytes(text.encode())
    (folder / "x.ann").write_bytes("\n".join(lines).encode())
    return folder / "x.ann"


def save(path, data):
    path.write_text(json.dumps(data))
    return path


QUOTING = (label_studio, prodigy, brat)
every_tool = pytest.mark.parametrize("tool", [*QUOTING, doccano])
quoting_tools = pytest.mark.parametrize("tool", QUOTING)


def found(reading):
    return [
        (*(quote(s.text, p) for p in (o.holder, o.expression, o.target)), o.polarity)
        for s in reading.records
        for o in s.opinions
    ]


def read(tool, folder, spans, links=(), text=TEXT, **options):
    spans = [(label, start, end, text[start:end]) for label, (start, end) in spans]
    return read_annotations(tool(folder, text, spans, links), None, ReadOptions(**options))


def read_counted(tool, folder, before, count, **options):
    """`before` comes ahead of "We love the pool", and the tool measures strings with `count`."""
    n = count(before)
    spans = [("Positive", n + 3, n + 7, "love"), ("Target", n + 8, n + 16, "the pool")]
    path = tool(folder, before + "We love the pool", spans, [(0, 1, "target")])
    return read_annotations(path, None, ReadOptions(**options))


def utf16(text):
    return len(text.encode("utf-16-le")) // 2


@every_tool
@pytest.mark.parametrize(
    ("spans", "links"),
    [
        ([("Positive", LOVE), ("Target", POOL)], [(0, 1, "target")]),
        ([("Positive", LOVE), ("Target", POOL)], [(1, 0, "")]),
        ([("POS", LOVE), ("Thing", POOL)], [(1, 0, "target")]),
        ([("Expression", LOVE), ("Aspect", POOL)], [(1, 0, "positive")]),
        ([("Opinion", LOVE), ("Positive", POOL)], [(1, 0, "about")]),
        ([("exp-Positive", LOVE), ("targ", POOL)], [(0, 1, "")]),
        ([("OPINION", LOVE), ("POS_ASPECT", POOL)], [(0, 1, "")]),
    ],
)
def test_polarity_may_stand_anywhere_and_arrows_point_either_way(tool, tmp_path, spans, links):
    assert found(read(tool, tmp_path, spans, links)) == [("", "love", "the pool", "Positive")]


@every_tool
def test_each_target_gives_an_opinion(tool, tmp_path):
    spans = [("Positive", LOVE), ("Target", POOL), ("Target", BAR), ("Holder", WE)]
    reading = read(tool, tmp_path, spans, [(0, 1, ""), (0, 2, ""), (3, 0, "")])
    assert found(reading) == [("We", "love", x, "Positive") for x in ("the pool", "the bar")]
    assert not reading.repairs


@every_tool
def test_fragments_are_joined_by_a_link(tool, tmp_path):
    spans = [("Positive", LOVE), ("Target", POOL), ("Target", BAR)]
    reading = read(tool, tmp_path, spans, [(0, 2, "target"), (2, 1, "continues")])
    assert reading.records[0].opinions[0].target == (POOL, BAR)


@every_tool
def test_an_opinion_can_be_the_target_of_another(tool, tmp_path):
    reading = read(tool, tmp_path, [("Positive", LOVE), ("Negative", POOL)], [(0, 1, "target")])
    assert found(reading) == [
        ("", "love", "the pool", "Positive"),
        ("", "the pool", "", "Negative"),
    ]


@every_tool
def test_a_users_own_polarity_is_learned_and_reported(tool, tmp_path):
    reading = read(tool, tmp_path, [("Delighted", LOVE), ("Target", POOL)], [(1, 0, "")])
    assert found(reading) == [("", "love", "the pool", "Delighted")]
    assert [repair.kind for repair in reading.repairs] == ['took "Delighted" for a polarity']


@every_tool
def test_unknown_labels_ask_for_a_map_and_follow_it(tool, tmp_path):
    spans, links = [("Good", LOVE), ("Thing", POOL), ("Place", BAR)], [(1, 0, "")]
    with pytest.raises(SsaError, match=r"do not tell which is the target.*--label \w+=target"):
        read(tool, tmp_path, spans, links)
    labels = {"good": "Positive", "Thing": "target", "Place": "ignore"}
    reading = read(tool, tmp_path, spans, links, labels=labels)
    assert found(reading) == [("", "love", "the pool", "Positive")]


@every_tool
def test_what_joins_no_opinion_is_named(tool, tmp_path):
    spans = [("Holder", WE), ("Target", POOL), ("Positive", LOVE)]
    reading = read(tool, tmp_path, spans, [(0, 1, "")])
    assert found(reading) == [("", "love", "", "Positive")]
    assert [(repair.kind, repair.detail) for repair in reading.repairs] == [
        ("dropped a link that joins no expression to a holder or target", '"We" and "the pool"'),
        ("dropped a span that is linked to no expression", 'holder "We"'),
        ("dropped a span that is linked to no expression", 'target "the pool"'),
    ]


@every_tool
def test_offsets_choose_the_occurrence_and_shed_whitespace(tool, tmp_path):
    spans = [("Negative", (20, 23)), ("Target", (13, 20))]
    reading = read(tool, tmp_path, spans, [(0, 1, "")], text="screen fine, screen dim")
    assert reading.records[0].opinions[0].target == ((13, 19),)
    assert [repair.kind for repair in reading.repairs] == ["trimmed whitespace from a span"]


@every_tool
def test_a_checked_text_without_opinions_is_kept(tool, tmp_path):
    (sentence,) = read(tool, tmp_path, []).records
    assert (sentence.text, sentence.opinions) == (TEXT, ())


@quoting_tools
@settings(derandomize=True, max_examples=25, deadline=None)
@given(
    before=st.lists(st.sampled_from(["😍", "👩‍👧", "é", " ", "\r\n", "\n"])).map("".join),
    unit=st.sampled_from([len, utf16]),
    line_break=st.sampled_from(["\r\n", "\n"]),
)
def test_quotes_settle_how_offsets_count(tool, tmp_path_factory, before, unit, line_break):
    folder = tmp_path_factory.mktemp("export")
    reading = read_counted(tool, folder, before, lambda s: unit(s.replace("\r\n", line_break)))
    assert found(reading) == [("", "love", "the pool", "Positive")]
    assert reading.records[0].text == before + "We love the pool"


@quoting_tools
def test_a_span_is_never_found_by_searching(tool, tmp_path):
    with pytest.raises(SsaError, match='says "love", but its offsets select "We l"'):
        read_counted(tool, tmp_path, "Oh, ", lambda text: 1)


@quoting_tools
def test_offsets_survive_decomposing_the_text(tool, tmp_path):
    spans = [("Target", 0, 4, "Café"), ("Positive", 10, 16, "génial")]
    path = tool(tmp_path, "Cafe\u0301 tre\u0300s ge\u0301nial", spans, [(0, 1, "")])
    assert found(read_annotations(path)) == [("", "ge\u0301nial", "Cafe\u0301", "Positive")]


@every_tool
def test_spans_on_an_empty_text_are_refused(tool, tmp_path):
    with pytest.raises(SsaError, match="it has spans, but its text is empty"):
        read(tool, tmp_path, [("Positive", LOVE)], text="")


def test_an_unquoted_span_that_cuts_a_word_is_reported(tmp_path):
    (repair,) = read(doccano, tmp_path, [("Positive", (3, 6))]).repairs
    assert (repair.kind, repair.detail) == ("kept a span that cuts a word", '"lov"')


def test_doccano_counts_utf16_with_a_warning_unless_told(tmp_path):
    usual = read_counted(doccano, tmp_path, "😍\r\n", utf16)
    told = read_counted(doccano, tmp_path, "😍\r\n", len, offsets="characters")
    assert found(usual) == [("", "love", "the pool", "Positive")]
    assert "took offsets after an emoji as UTF-16 units" in str(usual.repairs[0])
    assert told == replace(usual, repairs=())


def test_doccano_without_relations_gives_its_spans(tmp_path):
    record = {"id": 1, "text": TEXT, "label": [[3, 7, "Positive"]], "Comments": []}
    reading = read_annotations(save(tmp_path / "all.jsonl", record))
    assert found(reading) == [("", "love", "", "Positive")]


def test_prodigy_keeps_accepted_answers_and_finds_spans_by_token(tmp_path):
    spans = [
        {"start": 3, "end": 7, "token_start": 1, "token_end": 1, "label": "Positive"},
        {"start": 8, "end": 16, "token_start": 2, "token_end": 3, "label": "Target"},
    ]
    record = {"text": TEXT, "spans": spans, "relations": [{"head": 1, "child": 3, "label": "x"}]}
    answers = [{"answer": "reject"}, {"answer": "accept"}, {"answer": "ignore"}, {}]
    reading = read_annotations(save(tmp_path / "x.json", [record | a for a in answers]))
    assert found(reading) == [("", "love", "the pool", "Positive")]
    assert [repair.record for repair in reading.repairs] == ["record 1", "record 3", "record 4"]


def test_prodigy_relations_may_end_in_a_bare_token(tmp_path):
    spans = [("Positive", LOVE), ("", WE)]
    assert found(read(prodigy, tmp_path, spans, [(0, 1, "HOLDER")])) == [
        ("We", "love", "", "Positive")
    ]
