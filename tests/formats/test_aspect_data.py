"""Data that has targets or texts with a polarity, and no expressions."""

import json

import pytest

from spacy_ssa import SsaError
from spacy_ssa.core.offsets import quote
from spacy_ssa.datasets.annotations import read_annotations
from spacy_ssa.formats.options import ReadOptions

TEXT = "The soup was hot, but the soup spoon was bent."
BOTH = [("soup", 4, "Positive"), ("soup spoon", 26, "Negative")]
FILES = {
    "2014.xml": f"""<?xml version="1.0" encoding="UTF-8"?>
<sentences><sentence id="7"><text>{TEXT}</text><aspectTerms>
<aspectTerm term="soup" polarity="positive" from="4" to="8"/>
<aspectTerm term="soup spoon" polarity="negative" from="26" to="36"/></aspectTerms>
<aspectCategories><aspectCategory category="food" polarity="positive"/></aspectCategories>
</sentence></sentences>""",
    "2016.xml": f"""<Reviews><Review rid="1"><sentences><sentence id="1:0"><text>{TEXT}</text>
<Opinions><Opinion target="soup" category="FOOD#QUALITY" polarity="positive" from="4" to="8"/>
<Opinion target="soup" category="FOOD#STYLE" polarity="positive" from="4" to="8"/>
<Opinion target="soup spoon" category="SERVICE#GENERAL" polarity="negative" from="26" to="36"/>
</Opinions></sentence><sentence id="1:1" OutOfScope="TRUE"><text>Bye</text></sentence>
</sentences></Review></Reviews>""",
    "train.dat.apc": "The $T$ was hot, but the soup spoon was bent.\nsoup\nPositive\n"
    "The soup was hot, but the $T$ was bent .\nsoup spoon\nNegative\n",
    "numbered.txt": "The $T$ was hot, but the soup spoon was bent.\nsoup\n1\n"
    "The soup was hot, but the $T$ was bent.\nsoup spoon\n-1\n",
    "setfit.csv": f'text,span,label,ordinal\n"{TEXT}",soup,positive,0\n'
    f'"{TEXT}",soup spoon,negative,0\n',
    "setfit.jsonl": "\n".join(
        json.dumps({"text": TEXT, "span": span, "label": label, "ordinal": 0})
        for span, _, label in BOTH
    ),
    "offsets.csv": f'Sentence,Aspect Term,polarity,from,to\n"{TEXT}",soup,positive,4,8\n'
    ",soup spoon,negative,,\n",
    "implied.txt": f"{TEXT}####[['soup', 'food', 'positive', 'hot'], "
    "['soup spoon', 'x', 'negative', 'NULL']]",
    "doccano.jsonl": json.dumps(
        {"text": TEXT, "label": [[4, 8, "POS_ASPECT"], [26, 36, "NEG_ASPECT"]]}
    ),
}


def read(tmp_path, name, content, **options):
    (tmp_path / name).write_text(content, "utf-8")
    return read_annotations(tmp_path / name, options=ReadOptions(**options)).records


def labels(record):
    return [
        (quote(record.text, o.target), o.target and o.target[0][0], o.polarity)
        for o in record.opinions
    ]


@pytest.mark.parametrize("name", FILES)
def test_every_format_gives_the_same_targets(tmp_path, name):
    (record,) = read(tmp_path, name, FILES[name])
    assert (record.text, labels(record), record.roles) == (TEXT, BOTH, {"target"})


@pytest.mark.parametrize(
    "name", ["aspect_only.csv", "aspect_only_ls.json", "aspect_only_setfit.csv", "semeval14.xml"]
)
def test_the_files_that_were_refused_are_read(faults, name):
    first = read_annotations(faults / name).records[0]
    assert (labels(first)[0], first.is_partial) == (("soup", 4, "Positive"), True)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("acos.tsv", "the soup was lovely\t1,2 FOOD#QUALITY 2 3,4\t1,2 FOOD#STYLE 2 3,4\n"),
        (
            "asqp.txt",
            "soup ? the soup was lovely####[['soup', 'food quality', 'positive', 'lovely']]\n",
        ),
    ],
)
def test_a_quad_with_an_expression_is_a_whole_opinion(tmp_path, name, content):
    (record,) = read(tmp_path, name, content)
    assert labels(record) == [("soup", record.text.rindex("soup"), "Positive")]
    assert quote(record.text, record.opinions[0].expression) == "lovely"


def test_an_ordinal_chooses_the_occurrence(tmp_path):
    (record,) = read(tmp_path, "a.csv", f'text,span,label,ordinal\n"{TEXT}",soup,conflict,1\n')
    assert labels(record) == [("soup", 26, "Positive"), ("soup", 26, "Negative")]


@pytest.mark.parametrize(
    ("column", "cells", "names"),
    [
        ("label", ["pos", "", "NEGATIVE"], {}),
        ("sentiment", ["1", "", "0"], {}),
        ("label", ["2", "", "0"], {"2": "Positive", "0": "Negative"}),
        ("Stars", ["5", "3", "2.0 out of 5 stars"], {}),
        ("rating", ["9", "6", "2"], {}),
    ],
)
def test_a_sheet_may_label_whole_texts(tmp_path, column, cells, names):
    rows = "".join(
        f"{text},{cell}\n" for text, cell in zip(["Yay", "Meh", "Boo"], cells, strict=True)
    )
    records = read(tmp_path, "a.csv", f"review,{column}\n{rows}", labels=names)

    assert [(r.text, r.opinions[0].polarity) for r in records] == [
        ("Yay", "Positive"),
        ("Boo", "Negative"),
    ]
    assert not any(record.roles for record in records)


def test_a_cleared_expression_still_removes_its_opinion(tmp_path):
    (record,) = read(
        tmp_path, "a.csv", "text,expression,target,polarity\nHot soup,,soup,Positive\n"
    )
    assert (record.opinions, record.is_partial) == ((), False)


def test_spans_named_for_a_polarity_can_be_called_targets(tmp_path):
    lines = [{"text": TEXT, "label": [[4, 8, "Positive"]]}, {"text": "We left.", "label": []}]
    content = "\n".join(map(json.dumps, lines))
    marked, bare = read(tmp_path, "a.jsonl", content, labels={"Positive": "target"})
    assert (labels(marked), bare.opinions, bare.roles) == (BOTH[:1], (), {"target"})


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "text,label\nYay,2\nBoo,0\n", "numbers 0, 2.*--label 0=Negative"),
        ("a.txt", "The O -100\nsoup B-ASP Positive\n", "ATEPC format, which is not read"),
        ("a.txt", "[B-ASP]Soup[E-ASP] was hot $LABEL$ Positive\n", "inference format"),
        ("a.txt", "Hot soup####Hot=O soup=T-POS\n", "tagged tokens"),
        ("a.json", '[{"raw_words": "Hi", "quadruples": []}]', "MEMD-ABSA"),
        ("a.tsv", "#FORMAT=WebAnno TSV 3.3\n", "WebAnno TSV"),
        ("a.xml", "<sentences><sentence>", "not valid XML"),
        ("a.apc", "The $T$ was hot\nsoup\n", "line 1: .* followed by two lines"),
    ],
)
def test_what_cannot_be_read_is_named(tmp_path, name, content, message):
    with pytest.raises(SsaError, match=message):
        read(tmp_path, name, content)
