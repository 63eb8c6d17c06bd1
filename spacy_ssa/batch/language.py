"""Which language each row of a file counts as, and which model reads it."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace

from spacy_ssa.analysis.language import likeliest
from spacy_ssa.batch.models import ModelChoice
from spacy_ssa.core.errors import SsaError
from spacy_ssa.core.record import Result
from spacy_ssa.model.bundle_names import BEST_FAMILY, MULTILINGUAL, card_of, for_command, is_default

MIXED = "mixed"
_RARE = 0.01
"""Below this share, a language is as likely to be a misjudgement, and gets no warning."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Routes:
    """`counts` has the languages that are read, commonest first, and `models` their readers.

    fixed: The language of a user's own pipeline. It may have learned more, so it reads every row.
    """

    counts: Mapping[str, int]
    models: Mapping[str, ModelChoice]
    fixed: str | None = None

    @property
    def main(self) -> str:
        return self.fixed or next(iter(self.counts))

    @property
    def is_mixed(self) -> bool:
        return not self.fixed and len(self.counts) > 1

    @property
    def needs_multilingual(self) -> bool:
        cards = (card_of(choice.model) for choice in set(self.models.values()))
        return any(card and "xx" in card.languages for card in cards)

    def label(self, row: Result) -> Result:
        """With its language, and a problem if no model reads that."""
        if self.fixed or row.problem or not row.text.strip():
            return replace(row, lang=self.main)
        if not row.lang:
            return replace(row, lang=likeliest(row.text, self.counts))
        if row.lang in self.models:
            return row
        problem = f'id {row.id}: it seems to be in "{row.lang}", in a file that is in "{self.main}"'
        return replace(row, problem=f"{problem}; --lang {MIXED} reads it with a second model")

    def model_of(self, lang: str) -> ModelChoice:
        return self.models.get(lang) or next(iter(self.models.values()))

    def warning(self) -> str | None:
        least = _RARE * sum(self.counts.values())
        common = {lang: n for lang, n in self.counts.items() if n >= max(least, 1)}
        if self.fixed and (others := {k: n for k, n in common.items() if k != self.fixed}):
            return (
                f'Some texts are not in the model\'s language, "{self.fixed}", so their opinions '
                f"will be unreliable: {_listed(others)}. Leave them out, or give another --model."
            )
        cards = {lang: card_of(self.models[lang].model) for lang in common}
        if others := {k: common[k] for k, own in cards.items() if own and k not in own.languages}:
            return (
                "Some texts are in a language that the multilingual model was not trained on, and "
                f"may read poorly: {_listed(others)}. Check a sample of their opinions."
            )
        return None


def find_routes(
    choice: ModelChoice, found: Counter[str], lang: str | None, *, is_mixed: bool = False
) -> Routes:
    """found: How many texts are known to be in each language. `lang` and `is_mixed` are --lang."""
    counts = dict(found.most_common()) or {lang or "en": 0}
    if (card := card_of(choice.model)) is None or "xx" in card.languages:
        return Routes(counts=counts, models=dict.fromkeys(counts, choice))
    others = [code for code in counts if code not in card.languages]
    if others and lang and not is_default(choice.model):
        raise SsaError(
            f'The model {choice.model} reads "{card.languages[0]}", and not "{lang}". '
            f"Give --model {MULTILINGUAL}."
        )
    if not (lang or is_mixed) and _are_few(sum(found[code] for code in others), found.total()):
        counts = {code: count for code, count in counts.items() if code not in others}
    name = MULTILINGUAL if card.family == BEST_FAMILY else for_command(card.family, "xx")
    second = replace(choice, model=name)
    return Routes(counts=counts, models={n: second if n in others else choice for n in counts})


def read_lang(lang: str) -> str:
    """A code as spaCy has it, from one as people write it: "DE", "pt-BR"."""
    code = lang.lower().replace("_", "-").partition("-")[0]
    if code != MIXED and not (code.isascii() and code.isalpha() and 2 <= len(code) <= 3):
        raise SsaError(
            f'--lang: "{lang}" is not the code of a language. Give one such as de, or {MIXED}.'
        )
    return "nb" if code == "no" else code


def _are_few(n_foreign: int, n_texts: int) -> bool:
    """Too few to fetch a large second model for, unasked."""
    return n_foreign <= max(n_texts / 10, min(n_texts / 5, 5))


def _listed(counts: Mapping[str, int]) -> str:
    return ", ".join(f'{count:,} in "{lang}"' for lang, count in counts.items())
