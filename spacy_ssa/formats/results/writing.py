"""Saving results in the format that a file's suffix names."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from spacy_ssa.core.atomic import atomic_write
from spacy_ssa.core.errors import SsaError
from spacy_ssa.core.overall import text_polarity
from spacy_ssa.core.record import Result
from spacy_ssa.formats.results.cells import opinion_cells
from spacy_ssa.formats.results.schema import OFFSET_COLUMNS, OPINION_COLUMNS, Results
from spacy_ssa.formats.tables.table import Cell
from spacy_ssa.formats.tables.table_writing import write_table

# Numbers that a spreadsheet shows as they were written: not 007, 1.50 or a 16-digit code.
_PLAIN_NUMBER = re.compile(r"0|(?=.{1,15}\Z)-?([1-9][0-9]*|(0|[1-9][0-9]*)\.(?!0000)[0-9]*[1-9])")
_BLANK = Result(id="", text="")


def require_results_suffix(path: Path) -> None:
    if path.suffix.lower() not in _WRITERS:
        raise SsaError(
            f"{path}: its suffix does not name a format for results. "
            f"Use one of {', '.join(_WRITERS)}."
        )


def write_results(results: Results, path: Path) -> None:
    require_results_suffix(path)
    _WRITERS[path.suffix.lower()](results, path)


def kept_cell(cell: str) -> Cell:
    return float(cell) if _PLAIN_NUMBER.fullmatch(cell) else cell


def json_line(result: Result, results: Results) -> str:
    line = json.dumps(_record(result, results), ensure_ascii=False)
    # Some readers of JSON Lines also break lines at these.
    return re.sub("[\x85\u2028\u2029]", lambda match: f"\\u{ord(match[0]):04x}", line)


def _record(result: Result, results: Results) -> dict[str, Any]:
    opinions = [opinion.to_dict(result.text) for opinion in result.opinions]
    return {
        "id": result.id,
        "text": result.text,
        "opinions": None if result.problem else opinions,
        **result.kept,
        **_on_text(result, results),
        **results.run(result),
    }


def _on_text(result: Result, results: Results) -> dict[str, Cell]:
    column = {"text_column": result.column} if results.has_columns else {}
    return {**column, "text_polarity": text_polarity(result), "problem": result.problem}


def _write_json_lines(results: Results, path: Path) -> None:
    with atomic_write(path) as draft, draft.open("w", encoding="utf-8", newline="") as file:
        file.writelines(f"{json_line(result, results)}\n" for result in results.rows())


def _write_parquet(results: Results, path: Path) -> None:
    from spacy_ssa.formats.results import parquet

    columns = ("id", "text", "opinions", *results.kept, *_on_text(_BLANK, results))
    columns += tuple(results.run(_BLANK))
    parquet.write(path, columns, (_record(result, results) for result in results.rows()))


def _write_sheet(results: Results, path: Path) -> None:
    columns = ("id", "text", *OPINION_COLUMNS, *results.kept, *_on_text(_BLANK, results))
    columns += (*OFFSET_COLUMNS, "row", *results.run(_BLANK))

    def rows() -> Iterator[list[Cell]]:
        for number, result in enumerate(results.rows(), start=1):
            shared = {name: kept_cell(cell) for name, cell in result.kept.items()}
            shared.update(results.run(result), id=result.id, text=result.text)
            shared.update(_on_text(result, results), row=number)
            for cells in opinion_cells(result.text, result.opinions):
                yield [cells.get(column, shared.get(column)) for column in columns]

    write_table(path, columns, rows)


_WRITERS = {
    **dict.fromkeys((".csv", ".tsv", ".xlsx"), _write_sheet),
    ".jsonl": _write_json_lines,
    ".parquet": _write_parquet,
}
