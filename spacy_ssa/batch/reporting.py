"""The report of a run, made as the run ends or later from its saved results."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from spacy_ssa.analysis.categories import read_categories
from spacy_ssa.analysis.things import Categories
from spacy_ssa.core.errors import SsaError
from spacy_ssa.formats.results.reading import read_results
from spacy_ssa.formats.results.schema import Results, kept_name
from spacy_ssa.formats.tables.table import name_key, no_column
from spacy_ssa.views.report import ReportSettings, write_report


@dataclass(frozen=True, slots=True, kw_only=True)
class Report:
    """What the user asks of a report. `categories` is their file of categories."""

    path: Path
    title: str
    categories: Path | None = None

    def check(self) -> None:
        """Find now what would stop the report after hours of extraction."""
        if self.path.suffix.lower() not in (".html", ".htm"):
            raise SsaError(f"{self.path}: a report is a web page. End its name with .html.")
        if self.categories:
            Categories(read_categories(self.categories), "en")

    def write(self, results: Results, split_by: str | None, threshold: float) -> None:
        settings = ReportSettings(
            title=self.title,
            model=results.model,
            threshold=threshold,
            lang=results.lang,
            categories=read_categories(self.categories) if self.categories else None,
            split_by=split_by,
        )
        write_report(results.rows(), self.path, settings=settings)


def check_outputs(outputs: Iterable[Path | None], inputs: Iterable[Path | None]) -> None:
    present = [path for path in inputs if path and path.exists()]
    for output in filter(None, outputs):
        if output.is_dir():
            raise SsaError(f"{output} is a folder. Give the name of a file to write.")
        if output.exists() and any(map(output.samefile, present)):
            raise SsaError(f"{output} is read by this command. Write to another file.")


def rebuild_report(
    path: Path, report: Report, *, split_by: str | None = None, threshold: float | None = None
) -> None:
    report.check()
    check_outputs([report.path], [path, report.categories])
    results = read_results(path)
    if threshold is not None and not threshold >= results.threshold:
        raise SsaError(
            f"{path} holds only opinions that score {results.threshold} or more. Give at least "
            f"that --threshold, or run `spacy-ssa extract` again with --threshold {threshold}."
        )
    report.write(
        results,
        split_by and _kept_column(path, results, split_by),
        results.threshold if threshold is None else threshold,
    )


def _kept_column(path: Path, results: Results, name: str) -> str:
    alike = [column for column in results.kept if name_key(column) == name_key(kept_name(name))]
    if not alike:
        raise no_column(str(path), name, results.kept, "Choose a kept one with --split-by.")
    return name if name in alike else alike[0]
