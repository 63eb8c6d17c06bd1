"""Make the training sets that hold assets/polarities, from what `scripts.mix` wrote."""

from pathlib import Path

import typer

from scripts.mix import products, write
from scripts.polarities import read_polarities
from spacy_ssa.core.record import Record
from spacy_ssa.datasets.annotations import read_annotations

# Of each kind of older data, the teacher's last pass has one text in so many.
OTHER_WHOLE, PARTIAL = 3, 6
N_PRODUCTS = 2
"""How often the defaults' first pass reads DMASTE, beside the once that it is in whole.json."""


def mix(data: Path, polarities: Path, corpus: Path) -> None:
    """Write CORPUS/{polarities,trusted,third,defaults}.json."""
    own = [r for file in sorted(polarities.glob("*.tsv")) for r in read_polarities(data, file)]
    write(own, corpus / "polarities.json")
    whole, partial = (
        read_annotations(corpus / "train" / name).records for name in ("whole.json", "partial.json")
    )
    known = {record.text for record in own}
    trusted = [record for record in partial if record.text not in known and is_trusted(record)]
    write(trusted, corpus / "trusted.json")
    reviews = products(data)
    known = {record.text for record in reviews}
    others = [record for record in whole if record.text not in known]
    write([*own, *reviews, *others[::OTHER_WHOLE], *trusted[::PARTIAL]], corpus / "third.json")
    write([*own, *whole, *N_PRODUCTS * reviews, *trusted], corpus / "defaults.json")


def is_trusted(record: Record) -> bool:
    """A comment that shows no emotion is not neutral for that: many such are complaints."""
    return any(opinion.target or opinion.polarity != "Neutral" for opinion in record.opinions)


if __name__ == "__main__":
    typer.run(mix)
