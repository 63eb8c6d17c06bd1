"""How well a user's categories match, against the categories that people gave in ROAST dev.

spacy-ssa fetch roast && python -m benchmarks.categories data

The opinions are people's too, so that no parser's mistakes count. Each category has its name and
no other term. An opinion on the course, food, hotel or phone as a whole belongs in none.
"""

import ast
from collections.abc import Iterator
from pathlib import Path

import typer

from spacy_ssa.analysis.tally import Tally
from spacy_ssa.analysis.themes import match_categories
from spacy_ssa.core.opinion import Opinion
from spacy_ssa.core.record import Result
from spacy_ssa.nn.phrases import PhraseEncoder

WHOLE = {"course", "food", "hotel", "phone"}


def labelled(file: Path) -> Iterator[tuple[Result, str]]:
    for line in file.read_text("utf-8").splitlines():
        for target, category, polarity, words in ast.literal_eval(line.rpartition("####")[2]):
            target, words = (own.replace("NULL", "").strip() for own in (target, words))
            if target or words:
                text = f"{target} {words or '.'}"
                phrase = ((0, len(target)),) if target else ()
                opinion = Opinion(
                    target=phrase, expression=((len(target) + 1, len(text)),), polarity=polarity
                )
                yield (
                    Result(id="", text=text, opinions=(opinion,)),
                    category.split()[0].replace("_", " "),
                )


def main(data: Path) -> None:
    encoders = {"Words": None, "Words, or else meaning": PhraseEncoder("en")}
    print("Matched by | Recall | Precision | Opinions")
    for name, embed in encoders.items():
        n_right = n_matched = n_labelled = 0
        for file in sorted(data.glob("roast_*/dev.txt")):
            results, labels = zip(*labelled(file), strict=True)
            tally = Tally("en", ())
            for result in results:
                tally.add(result)
            tally.finish()
            categories = dict.fromkeys(sorted(set(labels) - WHOLE), ())
            found = match_categories(tally, categories, embed, lambda *_: None)
            pairs = [
                (found.themes[n].name, labels[o])
                for n, o in zip(found.numbers, found.opinions, strict=True)
            ]
            n_right += sum(own == label for own, label in pairs)
            n_matched += sum(own in categories for own, _ in pairs)
            n_labelled += sum(label in categories for label in labels)
            tally.close()
        print(f"{name} | {n_right / n_labelled:.0%} | {n_right / n_matched:.0%} | {n_labelled:,}")


if __name__ == "__main__":
    typer.run(main)
