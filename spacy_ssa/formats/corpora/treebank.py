"""The ten usual columns of a CoNLL-U file: sentences with their words, lemmas, tags and syntax."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from conllu.exceptions import ParseException
from conllu.models import Token
from conllu.parser import DEFAULT_FIELDS, parse_comment_line, parse_line

from spacy_ssa.core.errors import SsaError
from spacy_ssa.core.record import Analysis, Record
from spacy_ssa.core.tokens import locate
from spacy_ssa.formats.record_loop import BadRecord, Log
from spacy_ssa.formats.text import read_lines

FIELDS = (*DEFAULT_FIELDS, "arcs")


@dataclass(slots=True)
class Block:
    """One sentence's lines. `words` has no multiword tokens and no empty nodes.

    problem: Why a line could not be read.
    zero_based: Whether the file's syntactic heads count from 0, with roots that head themselves.
    """

    line: int
    comments: dict[str, str | None] = field(default_factory=dict)
    words: list[Token] = field(default_factory=list)
    problem: str | None = None
    zero_based: bool = False


def read_blocks(path: Path, encoding: str | None = None) -> list[tuple[str, Block]]:
    """Each sentence, after its place in the file."""
    blocks = list(_blocks(path, encoding))
    if not blocks:
        raise SsaError(f"{path} holds no sentences. Save or export it again.")
    zero_based = sum(_vote(word) for block in blocks for word in block.words) > 0
    for block in blocks:
        block.zero_based = zero_based
    return [(f"line {block.line}", block) for block in blocks]


def read_sentence(block: Block, position: str, log: Log) -> Record:
    """A block as a record without opinions."""
    sentence_id = log.identify(block.comments.get("sent_id"), position)
    if block.problem:
        raise BadRecord(block.problem)
    if [word["id"] for word in block.words] != list(range(1, len(block.words) + 1)):
        raise BadRecord("its words are not numbered 1, 2, 3 and so on")
    forms = [word["form"] for word in block.words]
    text = block.comments.get("text") or ""
    tokens = locate(forms, text)
    if tokens is None:
        if not forms:
            raise BadRecord("it has a text but no words")
        if text:
            log.note("rebuilt a text that is not made of its words", f'"{text:.60}"')
        text = "".join(word["form"] + _space_after(word) for word in block.words).rstrip()
        tokens = locate(forms, text)
    return Record(
        id=sentence_id, text=text, tokens=tokens, analyses=_analyses(block, log), whole=True
    )


def _blocks(path: Path, encoding: str | None) -> Iterator[Block]:
    """Sentences end where the next begins, since blank lines get lost or doubled in editing."""
    block: Block | None = None
    for number, line in read_lines(path, encoding):
        line = line.strip()
        is_comment = line.startswith("#")
        comments = dict(parse_comment_line(line)) if is_comment else {}
        is_first = is_comment or re.match(r"1[\s-]", line)
        if block and (
            (is_first and block.words)
            or (is_comment and block.problem)
            or "sent_id" in comments.keys() & block.comments.keys()
        ):
            yield block
            block = None
        block = block or Block(number)
        block.comments |= comments
        if not is_comment:
            _add_word(block, line, number)
    if block and (block.words or block.problem or "sent_id" in block.comments):
        yield block


def _add_word(block: Block, line: str, number: int) -> None:
    try:
        word = parse_line(line, FIELDS)
    except (ParseException, ValueError) as error:
        problem = f"is not a CoNLL-U word ({str(error).rstrip('.'):.100})"
    else:
        if isinstance(word["id"], tuple):
            return
        if len(word) >= len(DEFAULT_FIELDS) and word["form"].strip():
            word["form"] = word["form"].strip()
            block.words.append(word)
            return
        problem = "should have a word and at least ten columns, with tabs between them"
    block.problem = block.problem or f"line {number} {problem}"


def _vote(word: Token) -> int:
    """1 if the word's head makes sense only when counted from 0, and -1 if only from 1."""
    number, head = word["id"], word["head"]
    if not number or head is None:
        return 0
    if word["deprel"].lower() != "root":
        return int(head == number)
    return int(head == number - 1) - int(head == 0)


def _space_after(word: Token) -> str:
    return "" if (word["misc"] or {}).get("SpaceAfter") == "No" else " "


def _analyses(block: Block, log: Log) -> tuple[Analysis, ...] | None:
    """A column that is not filled in gives empty strings, as it does in spaCy."""
    words = block.words
    filled = [
        any(word[column] not in ("_", None) for word in words)
        for column in ("lemma", "upos", "head")
    ]
    if not any(filled):
        return None
    has_lemmas, has_tags, has_syntax = filled
    if not all(filled):
        names = (
            name for name, has in zip(("lemmas", "tags", "syntax"), filled, strict=True) if has
        )
        log.note("found only part of an analysis", " and ".join(names))
    if has_syntax and block.zero_based:
        log.note("counted syntactic heads from 0")
    heads = [_head(word, block) if has_syntax else None for word in words]
    _check_tree(heads)
    return tuple(
        Analysis(
            lemma=word["lemma"] if has_lemmas else "",
            pos=word["upos"] if has_tags and word["upos"] != "_" else "",
            head=head,
            relation=word["deprel"] if has_syntax else "",
        )
        for word, head in zip(words, heads, strict=True)
    )


def _head(word: Token, block: Block) -> int | None:
    if word["head"] is None:
        raise BadRecord(f"word {word['id']} has no syntactic head, though others have")
    if word["head"] == 0 and not block.zero_based:
        return None
    head: int = word["head"] - (not block.zero_based)
    if not 0 <= head < len(block.words):
        raise BadRecord(f"the syntactic head of word {word['id']} is not in the sentence")
    return None if head == word["id"] - 1 else head


def _check_tree(heads: Sequence[int | None]) -> None:
    rooted: set[int | None] = {None}
    for start in range(len(heads)):
        path: set[int] = set()
        index: int | None = start
        while index is not None and index not in rooted:
            if index in path:
                raise BadRecord(f"the syntactic heads of word {index + 1} run in a circle")
            path.add(index)
            index = heads[index]
        rooted |= path
