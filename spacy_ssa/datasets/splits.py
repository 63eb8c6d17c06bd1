"""The splits that a path names, and converting them to another format."""

from dataclasses import dataclass, replace
from pathlib import Path

from spacy_ssa.core.errors import SsaError
from spacy_ssa.core.record import Reading
from spacy_ssa.corpora.catalogue import language_of
from spacy_ssa.corpora.fetching import syntax_file
from spacy_ssa.datasets.annotations import output_format, read_annotations
from spacy_ssa.formats.corpora.conllu import add_analyses
from spacy_ssa.formats.folders import find_splits, resolve
from spacy_ssa.formats.options import DEFAULT_OPTIONS, ReadOptions

_SUFFIXES = {"conllu": ".conllu", "mrp": ".mrp", "spacy": ".spacy", "sheet": ".csv"}


@dataclass(frozen=True, slots=True)
class Source:
    """A file, or a folder that is read as one.

    split: "train", "dev" or "test" if it was found in a folder of splits.
    syntax: A CoNLL-U file with its lemmas, tags and syntax.
    """

    path: Path
    lang: str
    split: str | None = None
    syntax: Path | None = None

    def read(self, format: str | None = None, options: ReadOptions = DEFAULT_OPTIONS) -> Reading:
        reading = read_annotations(self.path, format, options)
        if self.syntax is None:
            return reading
        analysed = add_analyses(reading.records, self.syntax)
        return Reading(analysed.records, reading.repairs + analysed.repairs)


def sources_in(path: Path) -> list[Source]:
    """Each split of a folder that holds train, dev and test, or else the path itself.

    A fetched corpus is known by its folder's name, which gives its language and its syntax files.
    """
    path = resolve(path)
    if len(splits := find_splits(path)) < 2:
        return [Source(path, language_of(path.resolve().parent.name))]
    lang = language_of(path.resolve().name)
    return [Source(file, lang, split, syntax_file(path, split)) for split, file in splits.items()]


def plan_conversion(
    path: Path, output: Path, format: str | None, syntax: Path | None
) -> list[tuple[Source, Path]]:
    """Each source with the file to write it to. `output` is a folder if `path` holds splits."""
    sources = sources_in(path)
    if len(sources) == 1:
        output_format(output, format)
        plan = [(replace(sources[0], syntax=syntax), output)]
    elif format is None or output.is_file() or syntax:
        raise SsaError(
            f"{path} holds several splits. Give a folder to write them to and --to, without "
            f"--syntax, or convert one split, as in {sources[0].path}."
        )
    else:
        suffix = _SUFFIXES.get(output_format(output, format), ".json")
        if format not in ("spacy", "conllu"):  # No other format holds syntax.
            sources = [replace(source, syntax=None) for source in sources]
        plan = [(source, output / f"{source.split}{suffix}") for source in sources]
    for source, file in plan:
        if file.resolve() in (given.resolve() for given in (source.path, source.syntax) if given):
            raise SsaError(f"{file} is also an input, and would be lost. Write to another place.")
    return plan
