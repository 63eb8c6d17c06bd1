"""The corpora that can be fetched, with their languages, credits and terms."""

from dataclasses import dataclass

from spacy_ssa.core.errors import SsaError

STARTER = "starter"


@dataclass(frozen=True, slots=True)
class Corpus:
    """`licence` is the address of terms that the user must accept before fetching.

    has_splits: It has whole opinions, as train, dev and test. Other files come as published.
    """

    name: str
    lang: str
    credit: str
    terms: str = "none stated"
    licence: str | None = None
    has_splits: bool = True


_MULTIBOOKED = ("Barnes et al. 2018", "CC BY-NC 3.0")
_DMASTE = tuple(f"dmaste_{domain}" for domain in ("beauty", "electronics", "fashion", "home"))
_ROAST = tuple(f"roast_{domain}" for domain in ("courses", "food", "hotels", "phones"))
_ASTE_PL = ("aste_pl_hotels", "aste_pl_products")
_GROUPS = {"dmaste": _DMASTE, "roast": _ROAST, "aste_pl": _ASTE_PL}
_AS_PUBLISHED = (
    *((name, "en", "Chebolu et al. 2024", "Apache-2.0") for name in ("roast", *_ROAST)),
    ("mams", "en", "Jiang et al. 2019", "Apache-2.0"),
    ("newsmtsc", "en", "Hamborg and Donnay 2021", "MIT"),
    ("sentfin", "en", "Sinha et al. 2022", "MIT"),
    ("cebab", "en", "Abraham et al. 2022", "CC BY 4.0"),
    ("goemotions", "en", "Demszky et al. 2020", "CC BY 4.0"),
    ("dmaste_unlabelled", "en", "Xu et al. 2023", "MIT"),
    ("ruopinion", "ru", "RuOpinionNE-2024", "MIT"),
    ("real", "xx", "Potts et al. 2021, Barbieri et al. 2022 and Cai et al. 2023", "each set's own"),
)

CORPORA = {
    corpus.name: corpus
    for corpus in (
        Corpus(STARTER, "en", "this project, model-written and model-labelled", "MIT"),
        Corpus("norec", "nb", "Øvrelid et al. 2020", "CC BY-NC 4.0"),
        Corpus("multibooked_ca", "ca", *_MULTIBOOKED),
        Corpus("multibooked_eu", "eu", *_MULTIBOOKED),
        Corpus("opener_en", "en", "Agerri et al. 2013"),
        Corpus("opener_es", "es", "Agerri et al. 2013"),
        Corpus(
            "mpqa",
            "en",
            "Wiebe et al. 2005",
            "its own licence, for research only",
            "http://mpqa.cs.pitt.edu/corpora/mpqa_corpus/mpqa_corpus_2_0/",
        ),
        Corpus(
            "darmstadt_unis",
            "en",
            "Toprak et al. 2010",
            "its own licence",
            "https://tudatalib.ulb.tu-darmstadt.de/handle/tudatalib/2448",
        ),
        Corpus("multibooked_ca_legacy", "ca", *_MULTIBOOKED),
        Corpus("multibooked_eu_legacy", "eu", *_MULTIBOOKED),
        Corpus("aste_14res", "en", "Xu et al. 2020"),
        Corpus("aste_14lap", "en", "Xu et al. 2020"),
        *(Corpus(name, "en", "Xu et al. 2023", "MIT") for name in ("dmaste", *_DMASTE)),
        *(Corpus(name, "pl", "Lango et al. 2024", "CC BY 4.0") for name in ("aste_pl", *_ASTE_PL)),
        *(Corpus(*facts, has_splits=False) for facts in _AS_PUBLISHED),
    )
}


def parts_of(name: str) -> tuple[Corpus, ...]:
    """The distinct corpora that a name stands for. `+` joins names, and a group is its domains."""
    names = _names(name)
    if unknown := [part for part in names if part not in CORPORA]:
        raise SsaError(
            f'There is no corpus "{unknown[0]}". Choose from {", ".join(CORPORA)}, '
            "or join several with +."
        )
    return tuple(CORPORA[part] for part in names)


def language_of(name: str) -> str:
    """spaCy's code for a corpus's language. It is "xx" for a mixture, and for an unknown corpus."""
    langs = {CORPORA[part].lang if part in CORPORA else "xx" for part in _names(name)}
    return langs.pop() if len(langs) == 1 else "xx"


def _names(name: str) -> list[str]:
    return list(dict.fromkeys(n for part in name.split("+") for n in _GROUPS.get(part, (part,))))
