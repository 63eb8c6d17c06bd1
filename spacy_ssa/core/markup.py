"""What pasted text holds beside its words: tags, Markdown, entities, and missing spaces.

The text itself never changes. An `Edit` says how a stretch of it is to be read.
"""

import html
import re
from collections.abc import Iterator
from typing import NamedTuple

_BLOCKS = (
    "p|div|li|[uod]l|d[td]|h[1-6r]|t[dhr]|table|t(?:head|body)|blockquote|pre|section|html|body"
)
_INLINE = "[abiqsu]|em|strong|span|font|img|su[bp]|small|big|mark|code|del|ins|abbr|center|o:p"
_ATTRIBUTES = r"""(?:\s+[\w:-]+\s*=\s*(?:"[^"<>]*"|'[^'<>]*'|[^\s<>]+))*\s*/?"""
_EMOJI = r"[\U0001f000-\U0001faff\u2600-\u27bf\u2b00-\u2bff]"
_LETTER = r"[^\W\d_]"
_ENDINGS = "com|org|net|edu|gov|co|io|ai|tv|uk|de|ca|js|py|txt|pdf|docx?|xlsx?|csv|jpg|png|exe|html"

_PATTERN = re.compile(
    rf"""
      (?P<paragraph>(?i:</?(?:{_BLOCKS}){_ATTRIBUTES}>)|^[ \t]{{0,8}}(?:\#{{1,6}}|[-*•])(?=[ \t]))
    | (?P<line>(?i:</?br\s*/?>))
    | (?P<silent>(?i:</?(?:{_INLINE}){_ATTRIBUTES}>)|<!--.{{0,500}}?-->|^>+(?=[ ])
        | (?<=[^\w\s<>&;]{{3}})(?:[^\w\s<&]{{5,}}|_{{5,}}))
    | (?P<entity>&(?:amp;)?(?:\#\d{{1,7}}|\#[xX][0-9a-fA-F]{{1,6}}|[a-zA-Z]{{2,8}});)
    | (?P<link>\[(?=[^\[\]\n]{{1,200}}(?P<link_end>\]\([^\s()]{{1,500}}\))))
    | (?<![\w*])(?P<emphasis>\*{{1,3}}|_{{1,3}}|`)
        (?=[^\s*_`][^\n]{{0,300}}?(?<![\s*_])(?P<emphasis_end>(?P=emphasis))(?![\w*]))
    | (?P<address>(?:https?://|www\.)[^\s<>]+
        | (?<![\w.-])[\w.+-]{{1,64}}(?:@[\w.-]+|\.(?:{_ENDINGS})\b[\w./-]*))
    | (?P<emoji>{_EMOJI}(?:{_EMOJI}|[\ufe0f\u200d])*)
    | (?P<glue>(?:(?<={_LETTER}{{2}})|(?<=\d))[.!?,;)]{{1,7}}(?={_LETTER}{{2}}|[Iia]\b)
        | (?<={_LETTER}{{2}})(?=\({_LETTER}{{3}}))
    """,
    re.VERBOSE | re.MULTILINE,
)
_READINGS = {"paragraph": "\n\n", "line": "\n", "silent": "", "link": "", "emphasis": ""}


class Edit(NamedTuple):
    """The characters from `start` to `end`, which may be none, are read as `text`."""

    start: int
    end: int
    text: str


def find_edits(text: str) -> list[Edit]:
    """In text order, and without overlaps."""
    edits: list[Edit] = []
    for edit in sorted(edit for match in _PATTERN.finditer(text) for edit in _edits(match)):
        if not edits or edit.start >= edits[-1].end:
            edits.append(edit)
    return edits


def _edits(match: re.Match[str]) -> Iterator[Edit]:
    start, end = match.span()
    for kind, reading in _READINGS.items():
        if match[kind]:
            yield Edit(start, end, reading)
    for closing in ("link_end", "emphasis_end"):
        if match[closing]:
            yield Edit(*match.span(closing), "")
    # Exports often escape twice.
    if match["entity"] and (plain := html.unescape(html.unescape(match[0]))) != match[0]:
        yield Edit(start, end, plain)
    if match["glue"] is not None:
        yield Edit(end, end, " ")
    neighbours = match.string[max(start - 1, 0) : start] + match.string[end : end + 1]
    if match["emoji"] and any(map(str.isalnum, neighbours)):
        # It stands for a space or a full stop, as a line break does.
        yield Edit(start, end, "\n")
