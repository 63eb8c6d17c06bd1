"""The opinion graph as SVG. It has no style sheet and no ids, so many can share a page."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from html import escape
from math import ceil, copysign

from markupsafe import Markup

from spacy_ssa.core.offsets import quote
from spacy_ssa.core.printable import one_line, shorten
from spacy_ssa.core.tones import tone_of
from spacy_ssa.views.colours import colour_of
from spacy_ssa.views.diagram import Node
from spacy_ssa.views.layout import LABEL_SIZE, TEXT_SIZE, Box, Line, Link
from spacy_ssa.views.lettering import FONT, is_right_to_left, text_width
from spacy_ssa.views.passages import Passage
from spacy_ssa.views.wrapping import wrap

_MARGIN = 14
_INK = "#1b2129"
_PHRASE_COLOUR = "#31527d"
_MAX_DESCRIBED = 10


@dataclass(frozen=True, slots=True)
class Graph:
    svg: Markup
    width: int


def draw(passages: Sequence[Passage], *, width: int = 860) -> Graph:
    """One picture of the passages, each under the last. Lines wrap at `width` where they can."""
    wrapped = [list(wrap(passage, width - 2 * _MARGIN)) for passage in passages]
    inner = ceil(max((line.width for lines in wrapped for line in lines), default=0))
    shapes: list[str] = []
    y = 0.0
    for number, (passage, lines) in enumerate(zip(passages, wrapped, strict=True)):
        if number:
            y += _MARGIN
            shapes.append(f'<path d="M{_MARGIN} {y:.0f}h{inner}" stroke="#d5d9df"/>')
        pen = _Pen(inner if is_right_to_left(passage.text) else None)
        for line in lines:
            y += _MARGIN - line.top
            shapes.append(f'<g transform="translate({_MARGIN} {y:.0f})"{pen.direction}>')
            shapes += [*pen.line(line), "</g>"]
            y += line.bottom
    across, down = inner + 2 * _MARGIN, ceil(y) + _MARGIN
    # What cannot be broken is shrunk.
    shown = min(across, max(width, 1))
    svg = (
        f'<svg xmlns="http://www.w3.org/2000/svg" class="tex2jax_ignore mathjax_ignore" '
        f'width="{shown}" height="{ceil(down * shown / across)}" '
        f'viewBox="0 0 {across} {down}" role="img" '
        f'aria-label="{escape(_describe(passages))}" font-family="{FONT}" '
        f'font-size="{LABEL_SIZE}" text-anchor="middle" direction="ltr" fill="{_INK}">'
        f'<rect width="{across}" height="{down}" rx="8" fill="#fff"/>{"".join(shapes)}</svg>'
    )
    return Graph(Markup(svg), shown)


def _describe(passages: Iterable[Passage]) -> str:
    """The picture in words, for a screen reader."""
    opinions = [(passage.text, opinion) for passage in passages for opinion in passage.opinions]
    parts = []
    for text, opinion in opinions[:_MAX_DESCRIBED]:
        part = f"{shorten(opinion.polarity)}: {shorten(quote(text, opinion.expression))}"
        for role, offsets in (("target", opinion.target), ("holder", opinion.holder)):
            part += f", {role} {shorten(quote(text, offsets))}" if offsets else ""
        parts.append(part)
    if len(opinions) > _MAX_DESCRIBED:
        parts.append(f"And {len(opinions) - _MAX_DESCRIBED} more")
    return f"Opinion graph. {'. '.join(parts) or 'No opinions'}."


def _colour(node: Node) -> str:
    return colour_of(tone_of(node.polarity)) if node.role == "expression" else _PHRASE_COLOUR


def _literal(text: str) -> str:
    # JupyterLab's MathJax disregards the ignore classes, but no formula spans two elements.
    return re.sub(r"[$\\]", r"<tspan>\g<0></tspan>", escape(text, quote=False))


@dataclass(frozen=True, slots=True)
class _Pen:
    """Draws lines from the left, or from the `right` edge for scripts that start there."""

    right: float | None

    @property
    def direction(self) -> str:
        return "" if self.right is None else ' direction="rtl"'

    def x(self, x: float) -> float:
        return x if self.right is None else self.right - x

    def line(self, line: Line) -> Iterator[str]:
        yield from map(self.box, reversed(line.boxes))
        for tie in line.ties:
            yield f'<path class="tie" {self.stroke(tie)} stroke-dasharray="2 3"/>'
        yield from map(self.arc, line.arcs)
        yield from map(self.label, line.arcs)
        for run in line.runs:
            style = f'class="{"repeat" if line.is_repeat else "words"}" font-size="{TEXT_SIZE}"'
            yield self.text(run.text, run.left + run.width / 2, 0, TEXT_SIZE, style)

    def text(self, text: str, middle: float, y: float, size: int, style: str) -> str:
        # textLength holds the text to the room it was given, whichever font the reader has.
        return (
            f'<text {style} x="{self.x(middle):.1f}" y="{y:.0f}" '
            f'textLength="{text_width(text, size):.1f}" lengthAdjust="spacingAndGlyphs">'
            f"{_literal(text)}</text>"
        )

    def box(self, box: Box) -> str:
        colour, role = _colour(box.node), box.node.role
        style = {
            "expression": 'fill-opacity=".13" stroke-width="1.8"',
            "target": 'fill-opacity=".07"',
            "holder": 'fill-opacity="0" stroke-dasharray="4 3"',
        }[role]
        note = box.node.note and f"<title>{escape(one_line(box.node.note))}</title>"
        middle = (box.left + box.right) / 2
        return (
            f'<g class="{role}" fill="{colour}">{note}'
            f'<rect x="{min(self.x(box.left), self.x(box.right)):.1f}" y="{box.top:.0f}" '
            f'width="{box.right - box.left:.1f}" height="{box.bottom - box.top:.0f}" rx="6" '
            f'stroke="{colour}" {style}/>'
            + self.text(box.caption, middle, box.bottom - 6, LABEL_SIZE, 'direction="ltr"')
            + "</g>"
        )

    def stroke(self, link: Link) -> str:
        """The attributes of a path that leaves one box, turns twice and meets another."""
        (x1, y1), (x2, y2), y = link.start, link.end, link.y
        x1, x2 = self.x(x1), self.x(x2)
        radius = min(abs(x2 - x1) / 2, abs(y - y1), abs(y - y2), 13)
        dx, bend = copysign(radius, x2 - x1), y - copysign(radius, y - y1)
        return (
            f'd="M{x1:.1f} {y1:.0f}V{bend:.0f}Q{x1:.1f} {y:.0f} {x1 + dx:.1f} {y:.0f}'
            f'H{x2 - dx:.1f}Q{x2:.1f} {y:.0f} {x2:.1f} {bend:.0f}V{y2:.0f}" '
            f'fill="none" stroke="{_colour(link.node)}" stroke-width="1.5"'
        )

    def arc(self, arc: Link) -> str:
        x, y = arc.end
        return (
            f'<path class="arc" {self.stroke(arc)}/>'
            f'<path d="M{self.x(x):.1f} {y + 1:.0f}l-4.5-9h9z" fill="{_colour(arc.node)}"/>'
        )

    def label(self, arc: Link) -> str:
        # The white outline keeps the label clear of any taller arc that passes behind it.
        style = (
            f'class="label" fill="{_colour(arc.node)}" '
            'stroke="#fff" stroke-width="4" paint-order="stroke"'
        )
        return self.text(arc.label, (arc.start[0] + arc.end[0]) / 2, arc.y - 5, LABEL_SIZE, style)
