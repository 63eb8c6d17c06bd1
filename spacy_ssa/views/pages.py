"""HTML pages from templates. Each holds its own style and script, and escapes what it is given."""

from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from spacy_ssa.core.printable import printable, shorten
from spacy_ssa.views.colours import colour_of
from spacy_ssa.views.quotes import marked


def _plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


_ENVIRONMENT = Environment(
    loader=PackageLoader("spacy_ssa.views"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_ENVIRONMENT.filters.update(
    plural=_plural, shorten=shorten, colour=colour_of, marked=marked, number="{:,}".format
)


def fill(template: str, **values: Any) -> str:
    return printable(_ENVIRONMENT.get_template(f"{template}.jinja").render(values))
