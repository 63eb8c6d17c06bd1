"""Opinions from linked spans, whichever way the arrows point and wherever the polarity stands."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import product

from spacy_ssa.core.offsets import Offsets, quote
from spacy_ssa.core.opinion import Opinion, Role, in_text_order
from spacy_ssa.core.record import Record
from spacy_ssa.formats.partial_labels import labels_on
from spacy_ssa.formats.record_loop import BadRecord, Log
from spacy_ssa.formats.tools.marks import Link, Mark
from spacy_ssa.formats.tools.schemes import Meaning, interpret


@dataclass(slots=True, eq=False)
class _Phrase:
    """One mark, or several that continue each other. An expression collects its `arguments`."""

    offsets: Offsets
    meaning: Meaning
    arguments: list["_Argument"] = field(default_factory=list)
    is_argument: bool = False


@dataclass(frozen=True, slots=True)
class _Argument:
    role: Role
    phrase: _Phrase
    link: Meaning


def linked_record(
    id: str,
    text: str,
    marks: Sequence[Mark],
    links: Sequence[Link],
    names: Mapping[str, str],
    log: Log,
) -> Record:
    """One opinion for each holder and target of each expression. `names` maps the user's labels.

    A text whose spans are all targets with a polarity has partial labels.
    """
    phrases: dict[str, _Phrase] = {}
    for mark in marks:
        if mark.id in phrases:
            raise BadRecord(f'two spans have the id "{mark.id}"')
        phrases[mark.id] = _Phrase(
            mark.offsets, interpret(mark.labels, mark.attributes, names, log)
        )
    arrows = []
    for link in links:
        if absent := [end for end in (link.tail, link.head) if end not in phrases]:
            raise BadRecord(f'a link leads to "{absent[0]}", but no span has that id')
        meaning = interpret([link.label], (), names, log)
        if meaning.continues:
            _join(phrases, link)
        elif not meaning.ignored:
            arrows.append((link, meaning))
    for link, meaning in arrows:
        _attach(phrases[link.tail], phrases[link.head], meaning, text, log)
    used = [phrase for phrase in dict.fromkeys(phrases.values()) if not phrase.meaning.ignored]
    if used and all(p.meaning.role == "target" and p.meaning.polarity for p in used):
        labels = (label for p in used for label in labels_on(p.offsets, p.meaning.polarity))
        return Record(id=id, text=text, opinions=tuple(labels), roles=frozenset({"target"}))
    own = (phrase for phrase in used if phrase.arguments or not phrase.is_argument)
    opinions = [opinion for phrase in own for opinion in _opinions(phrase, text, log)]
    for opinion in opinions:
        if not (words := quote(text, opinion.expression).strip()):
            raise BadRecord("the span of an expression selects no words")
        if not opinion.polarity:
            raise BadRecord(f'the span "{words:.60}" has no polarity')
    if used and not opinions and not any(p.meaning.ignored for p in phrases.values()):
        raise BadRecord("none of its spans is an expression, or a target with a polarity")
    return Record(id=id, text=text, opinions=in_text_order(dict.fromkeys(opinions)))


def _join(phrases: dict[str, _Phrase], link: Link) -> None:
    first, second = sorted((phrases[link.tail], phrases[link.head]), key=lambda p: p.offsets)
    first.offsets = tuple(sorted({*first.offsets, *second.offsets}))
    first.meaning = replace(
        first.meaning,
        polarity=first.meaning.polarity or second.meaning.polarity,
        intensity=first.meaning.intensity or second.meaning.intensity,
    )
    phrases.update({key: first for key, phrase in phrases.items() if phrase is second})


def _attach(tail: _Phrase, head: _Phrase, link: Meaning, text: str, log: Log) -> None:
    if tail.meaning.ignored or head.meaning.ignored:
        return
    # The sort is stable, so the arrow's direction decides between two of a kind.
    expression, argument = sorted((tail, head), key=lambda phrase: -_rank(phrase.meaning))
    ranks = _rank(expression.meaning), _rank(argument.meaning)
    roles = (link.role, argument.meaning.role)
    role = next((role for role in roles if role in ("holder", "target")), None)
    if role is None and (link.polarity or (ranks[0] > ranks[1] and argument.meaning.polarity)):
        role = "target"  # Aspect-based projects put the polarity on the target or on its link.
    words = " and ".join(f'"{quote(text, phrase.offsets):.40}"' for phrase in (tail, head))
    unknown = argument.meaning.unknown
    if unknown and ranks[1] and (role is None or ranks[0] == ranks[1]):
        raise BadRecord(
            f"the labels of {words} do not tell which is the target. "
            f"Map them, as in --label {unknown}=target"
        )
    if role is None or not ranks[0]:
        log.note("dropped a link that joins no expression to a holder or target", words)
        return
    expression.arguments.append(_Argument(role, argument, link))
    # An expression stays an opinion of its own when another opinion is about it.
    argument.is_argument |= ranks[0] > ranks[1]


def _rank(meaning: Meaning) -> int:
    """How surely a phrase is an expression, from 0 for a holder or target."""
    if meaning.role:
        return 4 if meaning.role == "expression" else 0
    return 3 if meaning.polarity else 2 if meaning.unknown else 1


def _opinions(phrase: _Phrase, text: str, log: Log) -> Iterator[Opinion]:
    own = phrase.meaning
    if not _rank(own):
        words = f'{own.role} "{quote(text, phrase.offsets):.60}"'
        log.note("dropped a span that is linked to no expression", words)
        return
    nobody = _Argument("holder", _Phrase((), Meaning()), Meaning())
    holders, targets = (
        [argument for argument in phrase.arguments if argument.role == role] or [nobody]
        for role in ("holder", "target")
    )
    for holder, target in product(holders, targets):
        places = (target.link, own, holder.link, target.phrase.meaning)
        polarity = next((place.polarity for place in places if place.polarity), None)
        if polarity is None and (polarity := own.unknown or target.link.unknown):
            log.note_once(f'took "{polarity}" for a polarity', "if it is not, map it with --label")
        yield Opinion(
            holder=holder.phrase.offsets,
            target=target.phrase.offsets,
            expression=phrase.offsets,
            polarity=polarity or "",
            intensity=next((place.intensity for place in places if place.intensity), None),
        )
