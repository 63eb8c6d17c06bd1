"""Warning, before a run, that many texts are not in the model's language."""

from itertools import islice

from spacy_ssa.analysis.language import foreign_texts
from spacy_ssa.batch.source import Source

_N_TEXTS = 200
_MIN_FOREIGN_TEXTS = 0.2


def language_warning(source: Source, lang: str) -> str | None:
    texts = foreign_texts(islice(source.rows(), 0, None, max(1, source.n_rows // _N_TEXTS)), lang)
    foreign = [id for id, is_foreign in texts if is_foreign]
    if not foreign or len(foreign) < _MIN_FOREIGN_TEXTS * len(texts):
        return None
    return (
        f"{source.name}: about {len(foreign) / len(texts):.0%} of the texts, such as id "
        f'{foreign[0]}, do not seem to be in the model\'s language ("{lang}"), so their opinions '
        "will be unreliable. Leave them out, or give --model one trained on their language."
    )
