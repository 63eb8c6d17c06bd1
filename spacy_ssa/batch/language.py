"""Which language each row of a file counts as, and whether the model reads it."""

from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property

from spacy_ssa.analysis.language import likeliest
from spacy_ssa.core.errors import SsaError
from spacy_ssa.core.record import Result

_PRESUMED = 5
"""So many texts are presumed to be in the model's language, so that one row cannot sway a file."""
_RARE = 0.01
"""Below this share, a language is as likely to be a misjudgement, and gets no warning."""


@dataclass(frozen=True, kw_only=True)
class Languages:
    """A user's own pipeline may have learned more than its language, so it reads every row.

    found: How many texts are known to be in each language.
    model: The model's language, or "xx" for any.
    """

    found: Counter[str]
    model: str
    is_bundled: bool

    @cached_property
    def _counts(self) -> Counter[str]:
        if self.model == "xx":
            return self.found or Counter(xx=1)
        return Counter({self.model: _PRESUMED}) + self.found

    @property
    def main(self) -> str:
        return self._counts.most_common(1)[0][0] if self.model == "xx" else self.model

    @property
    def is_mixed(self) -> bool:
        return self.model == "xx" and len(self.found) > 1

    def label(self, row: Result) -> Result:
        """With its language, and a problem if the model cannot read that."""
        is_blank = bool(row.problem) or not row.text.strip()
        if is_blank or not (self.is_bundled or self.model == "xx"):
            return replace(row, lang=self.main)
        lang = row.lang or likeliest(row.text, self._counts)
        if self.model in (lang, "xx"):
            return replace(row, lang=lang)
        problem = f'id {row.id}: it seems to be in "{lang}", and the model reads "{self.model}"'
        return replace(row, lang=lang, problem=f"{problem}; --lang {self.model} reads it anyway")

    def warning(self) -> str | None:
        least = _RARE * self.found.total()
        others = [(k, n) for k, n in self.found.most_common() if k != self.model and n >= least]
        if self.is_bundled or self.model == "xx" or not others:
            return None
        counts = ", ".join(f'{n:,} in "{lang}"' for lang, n in others)
        return (
            f'Some texts are not in the model\'s language, "{self.model}", so their opinions will '
            f"be unreliable: {counts}. Leave them out, or give another --model."
        )


def read_lang(lang: str) -> str:
    """A code as spaCy has it, from one as people write it: "DE", "pt-BR"."""
    code = lang.lower().replace("_", "-").partition("-")[0]
    if not (code.isascii() and code.isalpha() and 2 <= len(code) <= 3):
        raise SsaError(
            f'--lang: "{lang}" is not the code of a language. Give one such as en or de.'
        )
    return "nb" if code == "no" else code
