"""CoNLL-U with an eleventh column of sentiment arcs: `_`, or `head:label` items joined by `|`."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from urllib.parse import quote as escape
from urllib.parse import unquote as unescape

from spacy_ssa.core.errors import Repair, SsaError
from spacy_ssa.core.indexed import TokenSentence, to_indices, to_offsets
from spacy_ssa.core.offsets import Offsets
from spacy_ssa.core.opinion import ROLES, in_text_order
from spacy_ssa.core.record import Analysis, Reading, Record
from spacy_ssa.core.tokens import cut_at_phrases, locate, words_and_marks
from spacy_ssa.formats.corpora.lost_opinions import note_losses
from spacy_ssa.formats.corpora.treebank import Block, read_blocks, read_sentence
from spacy_ssa.formats.options import DEFAULT_OPTIONS, ReadOptions
from spacy_ssa.formats.record_loop import BadRecord, Log, read_records
from spacy_ssa.formats.text import write_text
from spacy_ssa.graphs.dependency import Arc, decode, encode, relations

_ARC = re.compile(r"([0-9]{1,9}):(.+)")


def read(path: Path, options: ReadOptions = DEFAULT_OPTIONS) -> Reading:
    """The arcs may be in any of the dependency encodings, with or without inside labels."""
    blocks = read_blocks(path, options.encoding)
    columns = {len(word) for _, block in blocks for word in block.words}
    if columns == {10}:
        raise SsaError(
            f"{path} has no eleventh column, so it holds no opinions. To use its lemmas, tags and "
            "syntax, give it with --syntax beside a file of opinions."
        )
    return read_records(path, blocks, _read_block, options)


def add_analyses(sentences: Sequence[Record], conllu_path: Path) -> Reading:
    """Give records the lemmas, tags and syntax of the file's sentences with the same ids.

    Texts and opinions stay as they are. A record that finds no analysis is kept, and reported.
    """
    treebank = read_records(conllu_path, read_blocks(conllu_path), read_sentence, DEFAULT_OPTIONS)
    by_id: dict[str, list[Record]] = {}
    for analysed in treebank.records:
        if analysed.analyses is not None:
            by_id.setdefault(analysed.id, []).append(analysed)
    log = Log(str(conllu_path))
    joined = tuple(_join(s, by_id.get(s.id.strip(), []), log) for s in sentences)
    if sentences and len(log.repairs) == len(sentences):
        raise SsaError(
            f"{log.repairs[0]}, and no other record fares better. Give the CoNLL-U file of the "
            "same corpus and split, with each record's id as its sent_id."
        )
    return Reading(joined, (*treebank.repairs, *log.repairs))


def write(
    sentences: Sequence[Record],
    path: Path,
    *,
    encoding: str = "head_first",
    inside_labels: bool = False,
) -> tuple[Repair, ...]:
    """Raw text is cut into words and marks, and wherever a phrase starts or ends."""
    log = Log(str(path))
    lines: list[str] = []
    for sentence in sentences:
        log.record = f"id {sentence.id}"
        if sentence.opinions and not sentence.text:
            raise SsaError(f"{path}, {log.record}: CoNLL-U needs the text. Write SemEval JSON.")
        tokens, analyses = _columns(sentence, log)
        has_syntax = analyses is not None and any(analysis.relation for analysis in analyses)
        indexed = (to_indices(opinion, tokens) for opinion in sentence.opinions)
        graph = TokenSentence(
            len(tokens),
            tuple(opinion for opinion in indexed if opinion.expression),
            heads=tuple(a.head for a in analyses) if analyses and has_syntax else None,
            relations=tuple(a.relation for a in analyses) if analyses and has_syntax else None,
        )
        arcs = encode(graph, encoding, inside_labels=inside_labels)
        note_losses(sentence, (to_offsets(o, tokens) for o in decode(arcs)), encoding, log)
        lines += _comments(sentence, log)
        lines += _rows(sentence.text, tokens, analyses, arcs)
        lines.append("")
    write_text(path, "".join(line + "\n" for line in lines))
    return tuple(log.repairs)


def _read_block(block: Block, position: str, log: Log) -> Record:
    sentence = read_sentence(block, position, log)
    arcs = list(_read_arcs(block))
    opinions = decode(arcs)
    used = {index + 1 for o in opinions for role in ROLES for index in o.phrase(role)}
    for arc in dict.fromkeys(arcs):
        if arc.dependent not in used:
            where = f"{arc.head}:{arc.label} on word {arc.dependent}"
            log.note("ignored an arc that belongs to no opinion", where)
    found = (to_offsets(opinion, sentence.tokens or ()) for opinion in opinions)
    return replace(sentence, opinions=in_text_order(found))


def _read_arcs(block: Block) -> Iterator[Arc]:
    for word in block.words:
        if "arcs" not in word:
            raise BadRecord(f'word {word["id"]} has no eleventh column: write "_" for no arcs')
        if word["arcs"] == "_":
            continue
        for item in word["arcs"].split("|"):
            match = _ARC.fullmatch(item.strip())
            if not match or int(match[1]) > len(block.words):
                raise BadRecord(
                    f'word {word["id"]} has the arc "{item:.40}", which should be 0 or the number '
                    "of a word, a colon, and a label"
                )
            label = unescape(match[2])
            try:
                relations(label)
            except SsaError as error:
                raise BadRecord(f"word {word['id']}: {str(error).rstrip('.')}") from None
            yield Arc(int(match[1]), word["id"], label)


def _join(sentence: Record, candidates: Sequence[Record], log: Log) -> Record:
    for analysed in candidates:
        words = (analysed.text[start:end] for start, end in analysed.tokens or ())
        tokens = locate(words, sentence.text)
        if tokens is not None and sentence.tokens in (None, tokens):
            return replace(sentence, tokens=tokens, analyses=analysed.analyses, whole=True)
    log.record = f"id {sentence.id}"
    cause = "its words differ" if candidates else "the file has none for this id"
    log.note("left a record without lemmas, tags and syntax", cause)
    return sentence


def _columns(sentence: Record, log: Log) -> tuple[Offsets, tuple[Analysis, ...] | None]:
    """The record's own tokens and analyses, if a column can hold each token."""
    if sentence.tokens is not None:
        words = [sentence.text[start:end] for start, end in sentence.tokens]
        fits = all(word and word == _one_line(word) for word in words)
        if fits and locate(words, sentence.text) == sentence.tokens:
            return sentence.tokens, sentence.analyses
        log.note("cut a text into new tokens", "its own hold whitespace, or leave out characters")
    return cut_at_phrases(words_and_marks(sentence.text), sentence.opinions), None


def _comments(sentence: Record, log: Log) -> Iterator[str]:
    for key, value in (("sent_id", sentence.id), ("text", sentence.text)):
        line = " ".join(value.splitlines()).strip()
        if line != value:
            log.note("removed line breaks or surrounding spaces", key)
        yield f"# {key} = {line}"


def _rows(
    text: str, tokens: Offsets, analyses: Sequence[Analysis] | None, arcs: Sequence[Arc]
) -> Iterator[str]:
    items: dict[int, list[str]] = {}
    for arc in arcs:
        label = re.sub(r"[%|\s]", lambda match: escape(match[0]), arc.label)
        items.setdefault(arc.dependent, []).append(f"{arc.head}:{label}")
    for number, (start, end) in enumerate(tokens, start=1):
        word = analyses[number - 1] if analyses else Analysis("", "", None, "")
        head = str(0 if word.head is None else word.head + 1) if word.relation else ""
        spacing = "SpaceAfter=No" if text[end : end + 1].strip() else ""
        usual = (text[start:end], word.lemma, word.pos, "", "", head, word.relation, "", spacing)
        cells = (str(number), *usual, "|".join(items.get(number, ())))
        yield "\t".join(_one_line(cell) or "_" for cell in cells)


def _one_line(value: str) -> str:
    return " ".join(value.split())
