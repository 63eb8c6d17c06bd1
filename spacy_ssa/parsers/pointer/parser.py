"""The pointer network as a parser: its joint loss, and the way from vectors to opinions."""

from collections.abc import Callable, Sequence
from itertools import count

import torch
from torch import Tensor

from spacy_ssa.core.indexed import TokenOpinion, TokenSentence
from spacy_ssa.graphs.dependency import ARGUMENTS, Arc, Relation, decode, relations
from spacy_ssa.nn.parser import Labels, Parser, token_mask
from spacy_ssa.parsers.pointer.confidence import Confidence
from spacy_ssa.parsers.pointer.context import Context
from spacy_ssa.parsers.pointer.decoder import Decoder, Memory
from spacy_ssa.parsers.pointer.mending import mend
from spacy_ssa.parsers.pointer.search import Search
from spacy_ssa.parsers.pointer.tagger import N_LANDMARKS, WITHIN, Tagger
from spacy_ssa.parsers.pointer.transitions import Walks, oracle, replay

_NO_LABEL = -1


class PointerParser(Parser):
    """It is small and recurrent, so it runs in single precision even under autocast.

    gold_arcs: Gives the joined arcs that a training sentence teaches.
    """

    def __init__(
        self,
        labels: Labels,
        *,
        context: Context,
        tagger: Tagger,
        decoder: Decoder,
        search: Search,
        gold_arcs: Callable[[TokenSentence], list[Arc]],
        mends: bool,
        doubt: float,
    ) -> None:
        super().__init__()
        self.labels, self.search, self.gold_arcs, self.mends = labels, search, gold_arcs, mends
        self.context, self.tagger, self.decoder = context, tagger, decoder
        self.doubt = doubt
        self._classes = {label: index for index, label in enumerate(labels.arcs)}

    def read(self, vectors: Tensor, sentences: Sequence[TokenSentence]) -> tuple[Memory, Tensor]:
        """RETURNS: The decoder's memory, and the tagger's logits."""
        is_token = token_mask(sentences, vectors.device)
        tokens, cells = self.context(vectors[:, : is_token.shape[1]].float(), is_token)
        tags = self.tagger(tokens)
        classes = tags[..., :N_LANDMARKS].sigmoid()
        return self.decoder.remember(tokens, cells, classes, is_token), tags

    def loss(self, vectors: Tensor, gold: Sequence[TokenSentence]) -> Tensor:
        walks, classes = self._oracle(gold, vectors.device)
        with torch.autocast(vectors.device.type, enabled=False):
            memory, tags = self.read(vectors, gold)
            queries = self.decoder.follow(memory, walks)
            pointing = self.decoder.point(memory, queries, walks.focus, walks.last_head)
            if any(not sentence.roles.issuperset(ARGUMENTS) for sentence in gold):
                is_unlabelled = self._is_unlabelled(memory, queries, walks, gold)
                pointing = pointing.masked_fill(is_unlabelled, -torch.inf).log_softmax(-1)
            choice = walks.choice[..., None]
            labelling = self.decoder.label(memory, queries, walks.focus, choice)[:, :, 0]
            transitions = pointing.gather(-1, choice)[walks.is_step].sum()
            labels = labelling.gather(-1, classes.clamp(min=0)[..., None])[classes >= 0].sum()
            return self.tagger.loss(tags, gold) - transitions - labels

    @torch.inference_mode()
    def parse(
        self, vectors: Tensor, sentences: Sequence[TokenSentence]
    ) -> list[list[TokenOpinion]]:
        if not self.labels.arcs:
            return [[] for _ in sentences]
        with torch.autocast(vectors.device.type, enabled=False):
            memory, tags = self.read(vectors, sentences)
            found = zip(self.search(self.decoder, memory), sentences, strict=True)
            steps = [replay(choices, sentence.n_tokens) for choices, sentence in found]
            # One pass along the chosen walks is cheaper than labelling inside the search.
            walks = Walks.pad(steps, vectors.device)
            queries = self.decoder.follow(memory, walks)
            pointing = self.decoder.point(memory, queries, walks.focus, walks.last_head).exp()
            labelling = self.decoder.label(memory, queries, walks.focus, walks.choice[..., None])
        classes = labelling[:, :, 0].argmax(-1).tolist()
        parsed = []
        for walk, own_classes, own_tags, own_pointing in zip(
            steps, classes, self.tagger.read(tags), pointing.cpu().numpy(), strict=True
        ):
            arcs = [
                Arc(step.choice, step.focus, self.labels.arcs[index])
                for step, index in zip(walk, own_classes, strict=False)
                if step.choice != step.focus
            ]
            confidence = Confidence(self.labels, own_tags, walk, own_pointing, self.doubt)
            opinions = decode(mend(arcs, confidence.polarity_at) if self.mends else arcs)
            parsed.append([confidence.rate(opinion) for opinion in opinions])
        return parsed

    def evidence(
        self, vectors: Tensor, sentences: Sequence[TokenSentence]
    ) -> tuple[Tensor, Tensor]:
        """A place is a word as the head of an expression.

        With no gold walk to follow, each word is asked for its first head only.
        """
        walks = Walks.pad([replay(count(1), s.n_tokens) for s in sentences], vectors.device)
        names = self.labels.polarities
        parts = [relations(label) for label in self.labels.arcs] or [()]
        is_root = [[Relation("expression", name) in own for name in names] for own in parts]
        with torch.autocast(vectors.device.type, enabled=False):
            memory, tags = self.read(vectors, sentences)
            queries = self.decoder.follow(memory, walks)
            heads = self.decoder.point(memory, queries, walks.focus, walks.last_head).exp()
            roots = torch.zeros_like(walks.focus)[..., None]
            labelling = self.decoder.label(memory, queries, walks.focus, roots)[:, :, 0].exp()
            in_graph = heads[..., :1] * (labelling @ labelling.new_tensor(is_root))
        roles, polarities, _ = tags.sigmoid().split(self.tagger.sizes, dim=-1)
        # Pointing at itself is a word's MOVE. A target's other words attach by way of its head.
        links = heads[..., 1:] * (1 - torch.eye(heads.shape[1], device=heads.device))
        targets = torch.maximum(links, links @ links).mT * roles[:, None, :, WITHIN["target"]]
        return (in_graph + polarities) / 2 * walks.is_step[..., None], targets

    def _oracle(self, gold: Sequence[TokenSentence], device: torch.device) -> tuple[Walks, Tensor]:
        """The gold walks, and each step's label class, (batch, n_steps)."""
        steps, classes = [], []
        for sentence in gold:
            arcs = self.gold_arcs(sentence)
            known = {(a.dependent, a.head): self._classes.get(a.label, _NO_LABEL) for a in arcs}
            steps.append(replay(oracle(arcs, sentence.n_tokens), sentence.n_tokens))
            classes.append([known.get((step.focus, step.choice), _NO_LABEL) for step in steps[-1]])
        walks = Walks.pad(steps, device)
        padded = [row + [_NO_LABEL] * (walks.focus.shape[1] - len(row)) for row in classes]
        return walks, torch.tensor(padded, device=device)

    @torch.no_grad()
    def _is_unlabelled(
        self, memory: Memory, queries: Tensor, walks: Walks, gold: Sequence[TokenSentence]
    ) -> Tensor:
        """The transitions whose arcs the labeller gives a role that the sentence does not label.

        They do not compete with the gold transition, so they are neither taught nor punished.

        RETURNS: (batch, n_steps, n_tokens + 1)
        """
        roles = [{part.role for part in relations(label)} for label in self.labels.arcs]
        is_silent = torch.tensor(
            [[own.isdisjoint(s.roles) for own in roles] or [False] for s in gold],
            device=queries.device,
        )
        heads = torch.arange(memory.is_position.shape[1], device=queries.device)
        heads = heads.expand(*walks.focus.shape, -1)
        classes = self.decoder.label(memory, queries, walks.focus, heads).argmax(-1)
        is_unlabelled = is_silent.gather(1, classes.flatten(1)).view_as(classes)
        return is_unlabelled.scatter_(-1, torch.stack([walks.focus, walks.choice], dim=-1), False)
