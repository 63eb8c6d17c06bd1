"""The loss of a batch in which some texts have whole opinions, and others partial labels."""

from collections.abc import Iterable, Sequence

import torch
from torch import Tensor

from spacy_ssa.core.indexed import TokenSentence
from spacy_ssa.nn.completion import completed
from spacy_ssa.nn.parser import Parser
from spacy_ssa.nn.partial import Clue, chances, clues_of, partial_loss


def batch_loss(
    parser: Parser,
    encoded: Iterable[tuple[list[int], Tensor]],
    gold: Sequence[TokenSentence],
    texts: Sequence[int],
    partial_weight: float,
) -> Tensor:
    """The loss per token.

    encoded: The numbers of some of the sentences, and their vectors, (batch, n_tokens, width).
    texts: The number of each sentence's text.
    """
    losses, found = [], []
    clues: list[Clue] = []
    for numbers, vectors in encoded:
        whole = [n for n in numbers if "expression" in gold[n].roles]
        aspects = [n for n in numbers if n not in whole and "target" in gold[n].roles]
        partial = [n for n in numbers if n not in whole and n not in aspects]
        if whole:
            losses.append(parser.loss(*_select(vectors, numbers, whole, gold)))
        if aspects:
            own_vectors, sentences = _select(vectors, numbers, aspects, gold)
            losses.append(parser.loss(own_vectors, completed(parser, own_vectors, sentences)))
        if own := clues_of([gold[n] for n in partial]):
            own_vectors, sentences = _select(vectors, numbers, partial, gold)
            found.append(chances(*parser.evidence(own_vectors, sentences), sentences, own))
            clues += (clue._replace(sentence=partial[clue.sentence]) for clue in own)
    if clues:
        keys = [(c.sentence, c.target) if c.target else texts[c.sentence] for c in clues]
        subjects = {key: number for number, key in enumerate(dict.fromkeys(keys))}
        names = parser.labels.polarities
        loss = partial_loss(torch.cat(found), clues, [subjects[key] for key in keys], names)
        losses.append(partial_weight * loss)
    total = torch.stack(losses).sum() if losses else torch.zeros(())
    return total / sum(sentence.n_tokens for sentence in gold)


def _select(
    vectors: Tensor, numbers: list[int], wanted: list[int], gold: Sequence[TokenSentence]
) -> tuple[Tensor, list[TokenSentence]]:
    sentences = [gold[number] for number in wanted]
    if wanted != numbers:
        rows = {number: row for row, number in enumerate(numbers)}
        vectors = vectors[[rows[n] for n in wanted], : max(s.n_tokens for s in sentences)]
    return vectors, sentences
