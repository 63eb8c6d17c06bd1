"""The public corpora that label less than whole opinions, as records with partial labels.

A record with no label at all is text for the teacher to label.
"""

import ast
import csv
import json
import random
import zipfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from xml.etree import ElementTree

import spacy

from scripts.rawtext import as_typed
from scripts.written import places
from spacy_ssa.core.offsets import Fragment
from spacy_ssa.core.opinion import Opinion
from spacy_ssa.core.record import Record
from spacy_ssa.doc.segments import segments

SHORT_REVIEW = 100
"""In words. The stars of a longer review say little about any one of its sentences."""

# Those that judge something. Thanks, for one, are as common in complaints as in praise.
_EMOTIONS = {
    **dict.fromkeys(("admiration", "excitement", "joy", "love", "pride"), "Positive"),
    **dict.fromkeys(("anger", "annoyance", "disappointment", "disgust", "sadness"), "Negative"),
    **dict.fromkeys(("neutral", "curiosity"), "Neutral"),
}
_STARS = {"1": "Negative", "2": "Negative", "5": "Positive"}
_NLP = spacy.blank("en")


def on_text(text: str, *polarities: str | None) -> Record:
    labels = tuple(Opinion(expression=(), polarity=p) for p in dict.fromkeys(polarities) if p)
    return Record(id="", text=text, opinions=labels, roles=frozenset())


def on_targets(text: str, targets: Iterable[tuple[Fragment, str]]) -> Record:
    """These corpora label only some kinds of target, so the others are left open."""
    labels = (Opinion(expression=(), target=(place,), polarity=p.title()) for place, p in targets)
    return Record(id="", text=text, opinions=tuple(dict.fromkeys(labels)), roles=frozenset())


def sentences(text: str) -> list[str]:
    return [text[part.offsets[0][0] : part.offsets[-1][1]] for part in segments(_NLP(text))]


def roast(data: Path) -> Iterator[Record]:
    """By sentence. Its expressions are long and often missing, so they only locate a polarity."""
    for file in sorted(data.glob("roast_*/train.txt")):
        for line in file.read_text("utf-8").splitlines():
            review, _, literal = line.rpartition("####")
            quads = [
                (_typed(target), polarity.title(), _typed(expression))
                for target, _, polarity, expression in ast.literal_eval(literal)
                if polarity in ("positive", "negative") and target.strip() and expression.strip()
            ]
            review = _typed(review)
            for text in sentences(review):
                own = [(t, p) for t, p, e in quads if places(e, text) and review.count(e) == 1]
                if own and all(len(places(target, text)) == 1 for target, _ in own):
                    yield on_targets(text, ((places(t, text)[0], p) for t, p in own))
                else:
                    yield on_text(text, *(polarity for _, polarity in own))


def mams(data: Path) -> Iterator[Record]:
    for item in ElementTree.parse(data / "mams/train.xml").iter("sentence"):
        terms = (term.attrib for term in item.iter("aspectTerm"))
        targets = (((int(t["from"]), int(t["to"])), t["polarity"]) for t in terms)
        yield on_targets(item.findtext("text", ""), targets)


def newsmtsc(data: Path) -> Iterator[Record]:
    names = {2: "Negative", 4: "Neutral", 6: "Positive"}
    for item in map(json.loads, (data / "newsmtsc/train.jsonl").read_bytes().splitlines()):
        targets = (((t["from"], t["to"]), names[t["polarity"]]) for t in item["targets"])
        yield on_targets(item["sentence_normalized"], targets)


def sentfin(data: Path) -> Iterator[Record]:
    with (data / "sentfin/all.csv").open(encoding="utf-8", newline="") as stream:
        for row in csv.DictReader(stream):
            try:
                decisions = ast.literal_eval(row["Decisions"]).items()
            except (SyntaxError, ValueError):  # Names with an apostrophe are not escaped.
                decisions = ()
            text = row["Title"]
            yield on_targets(text, ((at, p) for t, p in decisions for at in places(t, text)[:1]))


def cebab(data: Path) -> Iterator[Record]:
    with zipfile.ZipFile(data / "cebab/CEBaB-v1.1.zip") as archive:
        items = json.loads(archive.read("CEBaB-v1.1/train_inclusive.json"))
    for item in items:
        aspects = (value for name, value in item.items() if name.endswith("_aspect_majority"))
        polarities = [value for value in aspects if value in ("Positive", "Negative")]
        yield on_text(item["description"], _STARS.get(item["review_majority"]), *polarities)


def goemotions(data: Path) -> Iterator[Record]:
    names = (data / "goemotions/labels.txt").read_text().split()
    draw = random.Random(0)
    lines = (data / "goemotions/train.tsv").read_text("utf-8").splitlines()
    for text, numbers, _ in csv.reader(lines, delimiter="\t"):
        text = text.replace("[NAME]", draw.choice(("Sam", "Alex", "Jordan", "Maria", "Lee")))
        polarities = {_EMOTIONS.get(names[int(number)]) for number in numbers.split(",")}
        yield on_text(text, polarities.pop() if len(polarities) == 1 else None)


def dmaste_unlabelled(data: Path) -> Iterator[Record]:
    """Three in five have five stars, so only one in four of those is read."""
    draw = random.Random(0)
    for file in sorted(data.glob("dmaste_unlabelled/*.txt")):
        for line in file.read_text("utf-8").splitlines():
            stars, _, text = line.partition(" #### ")
            if stars != "5" or draw.random() < 0.25:
                is_short = len(text.split()) < SHORT_REVIEW
                yield on_text(_typed(text), _STARS.get(stars) if is_short else None)


def _typed(text: str) -> str:
    return as_typed(Record(id="", text=text)).text.strip()
