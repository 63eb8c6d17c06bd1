"""The report as one offline page of bounded size."""

import re
from pathlib import Path

from spacy_ssa.analysis.evidence import FEWEST_REVIEWS
from spacy_ssa.analysis.findings import caveats_of, describe, findings_of
from spacy_ssa.analysis.study import Study
from spacy_ssa.analysis.things import forms_of
from spacy_ssa.formats.text import write_text
from spacy_ssa.views.charts import interval_scale, trend_chart
from spacy_ssa.views.pages import fill
from spacy_ssa.views.quotes import N_WORDINGS, Details, marked

_MOST_FORMS = 15_000


def write_report(study: Study, path: Path, title: str) -> None:
    details = Details(study)
    texts = [t.name for section in study.sections for t in (*section.themes, *section.things)]
    texts += (words for own in details.of.values() for words, _ in own.wording)
    texts += (quote.text for own in details.of.values() for quote in own.quotes)
    words = dict.fromkeys(re.findall(r"\w+", " ".join(texts).lower()))
    page = fill(
        "report",
        title=title,
        study=study,
        findings=findings_of(study),
        caveats=list(caveats_of(study)),
        details=details,
        lemmas=forms_of(words, study.tally.lang, _MOST_FORMS),
        describe=describe,
        marked=marked,
        trend_chart=trend_chart,
        interval_scale=interval_scale,
        n_wordings=N_WORDINGS,
        fewest=FEWEST_REVIEWS,
    )
    write_text(path, page)
