"""What a graph format cannot hold, as repairs for its writer to return."""

from collections.abc import Iterable

from spacy_ssa.core.offsets import Offsets, normalize, quote
from spacy_ssa.core.opinion import ROLES, Opinion
from spacy_ssa.core.record import Record
from spacy_ssa.formats.record_loop import Log

_Key = tuple[Offsets, Offsets, Offsets, str]


def note_losses(record: Record, decoded: Iterable[Opinion], encoding: str, log: Log) -> None:
    """Compare a record with the opinions that a reader will find in its graph."""
    text = record.text
    before = [(_key(opinion, text), opinion) for opinion in record.opinions]
    wanted = dict(before)
    found = {_key(opinion, text): opinion for opinion in decoded}
    for verb, mine, theirs in (("loses", wanted, found), ("adds", found, wanted)):
        for key, opinion in mine.items():
            if key not in theirs:
                log.note(f"the {encoding} encoding {verb} an opinion", _describe(opinion, text))
    if len(wanted) < len(before):
        log.note("wrote a repeated opinion once")
    if any(key in found and found[key].intensity != opinion.intensity for key, opinion in before):
        log.note(f"the {encoding} encoding loses an intensity")
    if any(opinion.score is not None for opinion in record.opinions):
        log.note("left out the scores")
    if unlabelled := [role for role in ROLES if role not in record.roles]:
        log.note("the format cannot say that a role was not labelled", ", ".join(unlabelled))


def _key(opinion: Opinion, text: str) -> _Key:
    holder, target, expression = (normalize(text, opinion.phrase(role)) for role in ROLES)
    return holder, target, expression, opinion.polarity


def _describe(opinion: Opinion, text: str) -> str:
    phrases = ((role, quote(text, opinion.phrase(role))) for role in ROLES)
    return ", ".join([opinion.polarity, *(f'{role} "{words}"' for role, words in phrases if words)])
