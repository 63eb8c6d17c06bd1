"""Converting a file of annotations, or each split of a corpus, to another format."""

from dataclasses import dataclass
from pathlib import Path

from spacy_ssa.core.errors import Repair, SsaError
from spacy_ssa.core.sentence import Reading
from spacy_ssa.corpora.catalogue import language_of
from spacy_ssa.corpora.fetching import syntax_file
from spacy_ssa.formats.folders import find_splits, resolve
from spacy_ssa.formats.options import DEFAULT_OPTIONS, ReadOptions
from spacy_ssa.pipeline.annotations import output_format, read_annotations, write_annotations

_SUFFIXES = {"conllu": ".conllu", "mrp": ".mrp", "spacy": ".spacy", "sheet": ".csv"}


@dataclass(frozen=True, slots=True)
class Conversion:
    """One file to write. `syntax` is a CoNLL-U file with the sentences' lemmas, tags and syntax."""

    source: Path
    output: Path
    format: str
    lang: str
    syntax: Path | None

    def run(
        self, source_format: str | None = None, options: ReadOptions = DEFAULT_OPTIONS
    ) -> Reading:
        """Write the file, and return its sentences with the repairs of reading and writing."""
        reading = read_annotations(self.source, source_format, options)
        repairs: tuple[Repair, ...] = reading.repairs
        if self.syntax:
            from spacy_ssa.formats.conllu import add_analyses

            reading = add_analyses(reading.sentences, self.syntax)
            repairs += reading.repairs
        repairs += write_annotations(reading.sentences, self.output, self.format, lang=self.lang)
        return Reading(reading.sentences, repairs)


def plan_conversions(
    source: Path,
    output: Path,
    format: str | None = None,
    *,
    lang: str | None = None,
    syntax: Path | None = None,
) -> list[Conversion]:
    """One conversion, or one for each split if `source` is a folder of train, dev and test.

    A fetched corpus is known by its folder's name, which gives its language and its syntax files.
    """
    source = resolve(source)
    if len(splits := find_splits(source)) < 2:
        lang = lang or language_of(source.resolve().parent.name)
        plan = [Conversion(source, output, output_format(output, format), lang, syntax)]
    elif format is None or output.is_file() or syntax:
        raise SsaError(
            f"{source} holds the splits {', '.join(splits)}. Give a folder to write them to and "
            f"--to, without --syntax, or convert one split, as in {source / [*splits][0]}."
        )
    else:
        format = output_format(output, format)
        plan = [
            Conversion(
                path,
                output / f"{split}{_SUFFIXES.get(format, '.json')}",
                format,
                lang or language_of(source.resolve().name),
                syntax_file(source, split) if format in ("spacy", "conllu") else None,
            )
            for split, path in splits.items()
        ]
    for step in plan:
        if step.output.resolve() in (path.resolve() for path in (step.source, step.syntax) if path):
            raise SsaError(f"{step.output} is also an input, and would be lost. Write elsewhere.")
    return plan
