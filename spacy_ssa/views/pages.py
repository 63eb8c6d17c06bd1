"""HTML pages from templates. Each holds its own style and script, and escapes what it is given."""

from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from spacy_ssa.core.printable import percent, plural, printable, shorten
from spacy_ssa.views.colours import colour_of

_ENVIRONMENT = Environment(
    loader=PackageLoader("spacy_ssa.views"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_ENVIRONMENT.filters.update(
    plural=plural,
    percent=percent,
    shorten=shorten,
    colour=colour_of,
    number="{:,}".format,
    signed=lambda value: f"{value:+.1f}".replace("-", "−"),
)


def fill(template: str, **values: Any) -> str:
    return printable(_ENVIRONMENT.get_template(f"{template}.jinja").render(values))
