"""Remembering texts, so that one that occurs again is not parsed again."""

from collections import OrderedDict
from dataclasses import dataclass
from hashlib import blake2b

from spacy_ssa.core.opinion import Opinion

_N_REMEMBERED = 20_000


@dataclass(slots=True)
class Slot:
    """Where the opinions of a text will be, once its first occurrence has been parsed."""

    opinions: tuple[Opinion, ...] = ()


class Repeats:
    """What it remembers depends on the texts alone, so a resumed run equals an unbroken one."""

    def __init__(self) -> None:
        self._slots: OrderedDict[bytes, Slot] = OrderedDict()

    def meet(self, text: str) -> tuple[Slot, bool]:
        """The text's slot, and whether the text is new."""
        key = blake2b(text.encode(errors="surrogatepass"), digest_size=16).digest()
        is_new = key not in self._slots
        slot = self._slots.setdefault(key, Slot())
        self._slots.move_to_end(key)
        if len(self._slots) > _N_REMEMBERED:
            self._slots.popitem(last=False)
        return slot, is_new
