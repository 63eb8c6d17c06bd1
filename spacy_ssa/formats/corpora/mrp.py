"""MRP, one JSON graph a line, in PERIN's node-centric and labeled-edge forms.

MRP anchors nodes to characters, so no tokens are needed: here a graph's anchors number the
record's distinct fragments.
"""

import json
from collections.abc import Iterable, Sequence
from datetime import date
from functools import partial
from pathlib import Path
from typing import Any

from spacy_ssa.core.errors import Repair
from spacy_ssa.core.indexed import Indices, TokenOpinion
from spacy_ssa.core.offsets import Fragment, Offsets, space_tokens
from spacy_ssa.core.opinion import ROLES, Opinion
from spacy_ssa.core.record import Reading, Record
from spacy_ssa.formats.corpora.lost_opinions import note_losses
from spacy_ssa.formats.corpora.semeval import is_tokenized
from spacy_ssa.formats.options import DEFAULT_OPTIONS, ReadOptions
from spacy_ssa.formats.record_loop import BadRecord, Log, optional, read_records, required
from spacy_ssa.formats.text import read_json_records, write_text
from spacy_ssa.graphs.anchored import HOLDER, TARGET, Edge, Graph, LabeledEdge, Node, NodeCentric

_EXPRESSION = "Expression"
_INTENSITY = "Intensity"
# The published sentiment graphs name this framework whatever their corpus.
_HEADER = {"flavor": 1, "framework": "norec", "version": 1.1}
_OTHER_FRAMEWORKS = {"amr", "dm", "drg", "eds", "psd", "ptg", "ucca", "ud"}


def read(path: Path, options: ReadOptions = DEFAULT_OPTIONS) -> Reading:
    """Either form: a graph is node-centric if a node is labelled with a polarity."""
    records = list(read_json_records(path, options.encoding))
    tokenized = options.tokenized
    if tokenized is None:
        tokenized = is_tokenized(str(r.get("input")) for _, r in records if isinstance(r, dict))
    return read_records(path, records, partial(_read_record, tokenized=tokenized), options)


def write(records: Sequence[Record], path: Path) -> tuple[Repair, ...]:
    return _write(records, path, NodeCentric, "node_centric")


def write_labeled_edge(records: Sequence[Record], path: Path) -> tuple[Repair, ...]:
    return _write(records, path, LabeledEdge, "labeled_edge")


def _read_record(record: Any, position: str, log: Log, *, tokenized: bool) -> Record:
    nodes, edges = (optional(record, key, list) or [] for key in ("nodes", "edges"))
    sentence_id = log.identify(record.get("id"), position)
    text = required(record, "input", str)
    if (framework := optional(record, "framework", str)) in _OTHER_FRAMEWORKS:
        raise BadRecord(f'it is a graph of the framework "{framework}", not of sentiment')
    phrases = [_read_anchors(node) for node in nodes]
    fragments = _number(phrases)
    graph = Graph(
        tuple(
            Node(optional(node, "label", str), _indices(phrase, fragments), _read_intensity(node))
            for node, phrase in zip(nodes, phrases, strict=True)
        ),
        _read_edges(edges, [required(node, "id", int) for node in nodes]),
    )
    has_polarities = any(n.label not in (None, _EXPRESSION, HOLDER, TARGET) for n in graph.nodes)
    found = (NodeCentric if has_polarities else LabeledEdge).decode(graph)
    used = {opinion.phrase(role) for opinion in found for role in ROLES} - {()}
    for data, node in zip(nodes, graph.nodes, strict=True):
        is_root = not has_polarities and not node.anchors and data["id"] == nodes[0]["id"]
        if node.anchors not in used and not is_root:
            log.note("ignored a node that belongs to no opinion", f"node {data['id']}")
    return Record(
        id=sentence_id,
        text=text,
        opinions=_opinions(found, list(fragments)),
        tokens=space_tokens(text) if tokenized else None,
        whole=tokenized,
    )


def _read_anchors(node: Any) -> Offsets:
    anchors = optional(node, "anchors", list) or []
    return tuple((required(anchor, "from", int), required(anchor, "to", int)) for anchor in anchors)


def _read_intensity(node: Any) -> str | None:
    names, values = (optional(node, key, list) or [] for key in ("properties", "values"))
    if len(names) != len(values):
        raise BadRecord('a node does not have as many "values" as "properties"')
    pairs = zip(names, values, strict=True)
    return next((str(v) for name, v in pairs if str(name).title() == _INTENSITY and v), None)


def _read_edges(edges: Sequence[Any], ids: Sequence[int]) -> tuple[Edge, ...]:
    places = {node_id: place for place, node_id in enumerate(ids)}
    if len(places) < len(ids):
        raise BadRecord("two nodes have the same id")
    found = []
    for edge in edges:
        source, target = (required(edge, end, int) for end in ("source", "target"))
        if source not in places or target not in places:
            raise BadRecord(f"the edge from {source} to {target} names a node that is not there")
        found.append(Edge(places[source], places[target], optional(edge, "label", str)))
    return tuple(found)


def _write(
    sentences: Sequence[Record], path: Path, form: type[NodeCentric | LabeledEdge], name: str
) -> tuple[Repair, ...]:
    log = Log(str(path))
    lines = []
    for sentence in sentences:
        log.record = f"id {sentence.id}"
        fragments = _number(o.phrase(role) for o in sentence.opinions for role in ROLES)
        graph = form.encode([_indexed(o, fragments) for o in sentence.opinions if o.expression])
        note_losses(sentence, _opinions(form.decode(graph), list(fragments)), name, log)
        record = {"id": sentence.id, **_HEADER, "time": str(date.today()), "input": sentence.text}
        lines.append(json.dumps(record | _graph(graph, list(fragments)), ensure_ascii=False) + "\n")
    write_text(path, "".join(lines))
    return tuple(log.repairs)


def _graph(graph: Graph, fragments: Sequence[Fragment]) -> dict[str, Any]:
    expressions = {e.target for e in graph.edges if e.label not in (None, HOLDER, TARGET)}
    nodes = []
    for place, node in enumerate(graph.nodes):
        data = {
            "label": _EXPRESSION if place in expressions else node.label,
            "properties": node.intensity and [_INTENSITY],
            "values": node.intensity and [node.intensity],
            "anchors": [{"from": fragments[i][0], "to": fragments[i][1]} for i in node.anchors],
        }
        nodes.append({"id": place} | {key: value for key, value in data.items() if value})
    edges = [
        {"id": place, "source": edge.source, "target": edge.target}
        | ({"label": edge.label} if edge.label else {})
        for place, edge in enumerate(graph.edges)
    ]
    tops = sorted(set(range(len(nodes))) - {edge.target for edge in graph.edges})
    return {"tops": tops, "nodes": nodes, "edges": edges}


def _number(phrases: Iterable[Offsets]) -> dict[Fragment, int]:
    distinct = sorted({fragment for phrase in phrases for fragment in phrase})
    return {fragment: index for index, fragment in enumerate(distinct)}


def _indices(phrase: Offsets, fragments: dict[Fragment, int]) -> Indices:
    return tuple(sorted({fragments[fragment] for fragment in phrase}))


def _indexed(opinion: Opinion, fragments: dict[Fragment, int]) -> TokenOpinion:
    holder, target, expression = (_indices(opinion.phrase(role), fragments) for role in ROLES)
    return TokenOpinion(
        holder=holder,
        target=target,
        expression=expression,
        polarity=opinion.polarity,
        intensity=opinion.intensity,
    )


def _opinions(found: Iterable[TokenOpinion], fragments: Sequence[Fragment]) -> tuple[Opinion, ...]:
    return tuple(
        Opinion(
            holder=tuple(fragments[index] for index in opinion.holder),
            target=tuple(fragments[index] for index in opinion.target),
            expression=tuple(fragments[index] for index in opinion.expression),
            polarity=opinion.polarity,
            intensity=opinion.intensity,
        )
        for opinion in found
    )
