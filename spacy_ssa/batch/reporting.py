"""The report of a run, made as the run ends or later from its saved results."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from spacy_ssa.analysis.categories import read_categories, write_categories
from spacy_ssa.analysis.dates import read_dates
from spacy_ssa.analysis.facets import Facets, choose_facets
from spacy_ssa.analysis.study import N_SAMPLED, Progress, open_study
from spacy_ssa.analysis.vectors import Embed
from spacy_ssa.core.errors import SsaError
from spacy_ssa.core.record import Result
from spacy_ssa.formats.options import FOUND, Layout
from spacy_ssa.formats.outputs import check_outputs
from spacy_ssa.formats.results.reading import at_threshold, read_results
from spacy_ssa.formats.results.schema import Results
from spacy_ssa.views.report import write_report
from spacy_ssa.views.report_sheets import write_report_sheets


@dataclass(frozen=True, slots=True, kw_only=True)
class Report:
    """What the user asks of a report. `categories` is their file of categories."""

    path: Path
    title: str
    facets: Facets = Facets()
    categories: Path | None = None
    save_categories: Path | None = None

    def check(self) -> None:
        """Find now what would stop the report after hours of extraction."""
        if self.path.suffix.lower() not in (".html", ".htm", ".xlsx"):
            raise SsaError(
                f"{self.path}: a report is a page or a workbook. End its name with .html or .xlsx."
            )
        if self.save_categories and self.save_categories.suffix.lower() in (
            ".xls",
            ".ods",
            ".parquet",
        ):
            raise SsaError(
                f"{self.save_categories}: save categories as .txt, .json, .csv or .xlsx."
            )
        if self.categories:
            read_categories(self.categories)

    def check_columns(self, kept: Sequence[str], rows: Callable[[], Iterator[Result]]) -> None:
        facets = choose_facets(self.facets, kept, list(islice(rows(), N_SAMPLED)))
        if self.facets.date and facets.date:
            read_dates(
                list({row.kept[facets.date] for row in rows()}), facets.date, facets.date_order
            )

    def write(self, results: Results, progress: Progress) -> list[str]:
        """Returns what the user should know of it."""
        categories = read_categories(self.categories) if self.categories else None
        embed = _encoder("xx" if results.is_mixed else results.lang)
        with open_study(
            results, asked=self.facets, categories=categories, embed=embed, progress=progress
        ) as study:
            progress("Writing the report", 0, None)
            if self.path.suffix.lower() == ".xlsx":
                write_report_sheets(study, self.path)
            else:
                write_report(study, self.path, self.title)
            if self.save_categories:
                found = {
                    theme.name: theme.terms
                    for theme in study.themes.themes
                    if theme.kind == "theme"
                }
                write_categories(found, self.save_categories)
            used = (
                ("date", self.facets.date, study.facets.date),
                ("rating", self.facets.rating, study.facets.rating),
            )
            notes = [
                f'The {what}s are in the column "{own}".'
                for what, asked, own in used
                if own and not asked
            ]
            return notes + study.caveats


def rebuild_report(
    path: Path,
    report: Report,
    progress: Progress,
    *,
    threshold: float | None = None,
    layout: Layout = FOUND,
) -> list[str]:
    report.check()
    check_outputs([report.path, report.save_categories], [path, report.categories])
    progress("Reading", 0, None)
    results = read_results(path, layout)
    if threshold is not None and not threshold >= results.threshold:
        raise SsaError(
            f"{path} holds only opinions that score {results.threshold} or more. Give at least "
            f"that --threshold, or run `spacy-ssa extract` again with --threshold {threshold}."
        )
    report.check_columns(results.kept, results.rows)
    return report.write(
        at_threshold(results, results.threshold if threshold is None else threshold), progress
    )


def _encoder(lang: str) -> Embed | None:
    from spacy_ssa.nn.phrases import PhraseEncoder

    try:
        return PhraseEncoder(lang)
    except SsaError:
        return None
