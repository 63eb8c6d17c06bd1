"""What an opinion is about, once the words that only judge are taken away.

"Great app" and "awful airline" say nothing that a team could act on, and would hold unrelated
opinions together. "The app keeps crashing" comes down to "crash".
"""

import re
from collections import Counter
from functools import cached_property
from html import unescape
from itertools import pairwise

from spacy_ssa.analysis.plain_words import FILLERS, telling_words
from spacy_ssa.analysis.things import stems
from spacy_ssa.core.opinion import Opinion
from spacy_ssa.core.printable import one_line, shorten

# They are written with capitals, but are parts of the subject and not its name.
_FEATURES = {"wifi", "wi", "fi", "tv", "bluetooth", "internet", "ac", "usb", "gps", "id", "touch"}
_LINKS = {"to", "of", "with", "for", "at", "about", "from", "by", "when", "if", "because"}
# What the writer will do about it says no more than "awful" does.
_VERDICT = re.compile(
    r"\b(never|not|nt|t)\b.*\b(again|come back|go back)$|\bwaste\b.*\b(time|money)|^stay away"
    r"|^(will )?(never|do not|don['’]?t) (ever )?(fly|use|buy|book|stay|download|bother)$"
)
_FORCE = re.compile(
    r"\b(very|really|so|pretty|quite|rather|slightly|such an?|such|still|even|just|absolutely"
    r"|extremely|super) "
)
_UNFINISHED = {*FILLERS.split(), *_LINKS, "none"}
_WORD = re.compile(r"\w+")
_LONGEST_LINK = 12


class Subjects:
    """Learns the names of what is reviewed: common words of targets that people capitalize."""

    def __init__(self) -> None:
        self._uses: Counter[str] = Counter()
        self._capitals: Counter[str] = Counter()
        self._n_targets = 0

    def add(self, target: str, before: str) -> None:
        words = _WORD.findall(target)
        starts_sentence = not re.search(r"[\w,] ?$", before)
        self._n_targets += 1
        self._uses.update(word.lower() for word in words[starts_sentence:])
        self._capitals.update(w.lower() for w in words[starts_sentence:] if w[0].isupper())

    @cached_property
    def words(self) -> set[str]:
        least = max(self._n_targets / 200, 5)
        names = {w for w, n in self._capitals.items() if n >= least and n >= 0.3 * self._uses[w]}
        return names - _FEATURES

    def gist(self, target: str, expression: str, lang: str) -> str:
        """Empty for a general remark."""
        words = telling_words(f"{target} {'' if _VERDICT.search(expression) else expression}", lang)
        telling = (word for word in words if word not in self.words)
        kept = list(dict.fromkeys(filter(None, ("".join(stems(word, lang)) for word in telling))))
        while kept and (kept[-1] in _LINKS or (kept[-1] == "quality" and kept[:-1])):
            kept.pop()
        while kept and kept[0] in (*_LINKS, "in", "on"):
            kept.pop(0)
        return " ".join(kept)


def phrase_of(text: str, opinion: Opinion, name: str, lang: str) -> str:
    """The thing's name and the expression in text order, without words that only add force."""
    parts = [(start, end, text[start:end]) for start, end in opinion.expression]
    if name:
        first, last = opinion.target[0][0], opinion.target[-1][1]
        if all(end <= first or last <= start for start, end, _ in parts):
            parts = sorted([*parts, (first, last, name)])
    words = parts[0][2]
    for (_, end, _), (start, _, own) in pairwise(parts):
        link = text[end:start]
        is_short = len(link) <= _LONGEST_LINK and re.fullmatch(r"[\w '’]*", link)
        words += f"{link or ' '}{own}" if is_short else f" … {own}"
    words = one_line(unescape(words)).replace("’", "'")
    if lang != "de":  # Its nouns keep their capitals.
        words = words.lower()
    return shorten(_FORCE.sub("", words).strip(".,;:! "), 80)


def says_something(expression: str) -> bool:
    """A model sometimes marks no more than "didn't" or "there is"."""
    return not _UNFINISHED.issuperset(_WORD.findall(expression))


def reads_well(phrase: str) -> bool:
    """Whether it can stand as a name: it has no gap, and does not break off."""
    last = (_WORD.findall(phrase) or [""])[-1]
    return not ("…" in phrase or last in _UNFINISHED or phrase.startswith(("no ", "the ", "a ")))
