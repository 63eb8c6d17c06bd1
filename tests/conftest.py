import os
import re
import shutil
import string
from contextlib import ExitStack
from pathlib import Path

import pytest

from spacy_ssa.core.opinion import Opinion
from spacy_ssa.core.record import Record, Result

if "PYTEST_XDIST_WORKER" in os.environ:
    # Each worker has one core. This comes before anything imports torch.
    os.environ.setdefault("OMP_NUM_THREADS", "1")

ROOT = Path(__file__).parents[1]

# Each text with its (holder, expression, target, polarity). A "…" parts two fragments.
ANNOTATED = {
    "I loved the room, but the staff were rude.": [
        ("I", "loved", "the room", "Positive"),
        ("", "rude", "the staff", "Negative"),
    ],
    "The zip is awful.": [("", "awful", "The zip", "Negative")],
    "We liked the tour a lot.": [("We", "liked…a lot", "the tour", "Positive")],
    "The pool and the garden were spotless.": [
        ("", "spotless", "The pool", "Positive"),
        ("", "spotless", "the garden", "Positive"),
    ],
    "Not worth it!": [("", "Not worth it", "", "Negative")],
    "The train leaves at nine.": [],
}


@pytest.fixture(scope="session")
def shared_data():
    """The folder of public corpora and scorer fixtures, which is not part of the repository."""
    folder = Path(os.environ.get("SSA_DATA_DIR", ROOT.parent / "shared" / "data"))
    if not (folder / "sources.json").exists():
        pytest.skip("the public corpora are absent: set SSA_DATA_DIR to their folder")
    return folder


@pytest.fixture(scope="session")
def examples():
    def find(text, phrase):
        return tuple(re.search(rf"\b{part}\b", text).span() for part in phrase.split("…") if part)

    return [
        Record(
            id=str(number),
            text=text,
            opinions=tuple(
                Opinion(
                    holder=find(text, holder),
                    expression=find(text, expression),
                    target=find(text, target),
                    polarity=polarity,
                )
                for holder, expression, target, polarity in opinions
            ),
        )
        for number, (text, opinions) in enumerate(ANNOTATED.items())
    ]


@pytest.fixture(scope="session")
def tiny_encoder(tmp_path_factory):
    """The folder of a real BERT that is small and random. It holds 62 wordpieces at once."""
    import torch
    from transformers import BertConfig, BertModel, BertTokenizer

    words = sorted(set(re.findall(r"\w\w+", " ".join(ANNOTATED).lower())))
    letters = string.ascii_lowercase + string.digits
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *words, *letters, *string.punctuation]
    pieces += [f"##{letter}" for letter in letters]
    config = BertConfig(
        vocab_size=len(pieces),
        hidden_size=32,
        num_hidden_layers=2,
        num_attention_heads=2,
        intermediate_size=64,
        max_position_embeddings=64,
    )
    folder = tmp_path_factory.mktemp("encoder")
    torch.manual_seed(0)
    BertModel(config).save_pretrained(folder)
    vocab = {piece: number for number, piece in enumerate(pieces)}
    BertTokenizer(vocab=vocab, model_max_length=64).save_pretrained(folder)
    return folder


@pytest.fixture(scope="session")
def memorise(examples, tiny_encoder):
    """Trains a pipe of a family on the examples, at the end of a blank or a given pipeline."""
    import spacy
    from thinc.api import Adam

    from spacy_ssa.pipeline.factories import FACTORIES
    from spacy_ssa.training.examples import to_examples

    def train(family, *, nlp=None, steps=130, **model):
        spacy.util.fix_random_seed(0)
        nlp = nlp or spacy.blank("en")
        model.setdefault("tok2vec", {"name": str(tiny_encoder)})
        nlp.add_pipe(FACTORIES[family], config={"pretrained": None, "model": model})
        batch = to_examples(examples, nlp, "opinions")
        nlp.initialize(lambda: batch)
        optimizer = Adam(3e-3)
        for _ in range(steps):
            nlp.update(batch, sgd=optimizer)
        return nlp

    return train


@pytest.fixture(scope="session")
def tiny_models(memorise, tmp_path_factory):
    """For each family, the folder of a small pipeline that knows the examples by heart."""
    folder = tmp_path_factory.mktemp("models")
    for family in ("pointer", "perin"):
        memorise(family).to_disk(folder / family)
    return {family: folder / family for family in ("pointer", "perin")}


@pytest.fixture(scope="session")
def tiny_model(tiny_models):
    return tiny_models["perin"]


@pytest.fixture(scope="session")
def faults():
    """The folder of small files, written for this project, that once were misread."""
    return ROOT / "tests" / "faults"


@pytest.fixture(scope="session")
def opinion():
    """Make an opinion from its words. A bar separates the parts of a discontinuous phrase."""

    def make(text, expression, polarity, target="", holder="", score=None):
        def find(phrase):
            parts = filter(None, phrase.split("|"))
            return tuple((text.index(part), text.index(part) + len(part)) for part in parts)

        return Opinion(
            expression=find(expression),
            polarity=polarity,
            target=find(target),
            holder=find(holder),
            score=score,
        )

    return make


@pytest.fixture(scope="session")
def review(opinion):
    """Make a result from sentences such as "-room|dirty" and "+|lovely", and its kept cells."""

    def make(*remarks, id="1", column="", **kept):
        parts = [(sign, *words.split("|")) for sign, words in ((r[0], r[1:]) for r in remarks)]
        text = " ".join(f"{target} {words}.".strip() for _, target, words in parts) or "We left."
        names = {"+": "Positive", "-": "Negative"}
        opinions = tuple(
            opinion(text, words, names[sign], target, score=0.9) for sign, target, words in parts
        )
        return Result(
            id=str(id),
            text=text,
            opinions=opinions,
            column=column,
            kept={k: str(v) for k, v in kept.items()},
        )

    return make


@pytest.fixture
def study():
    """Analyse results, by their words unless an `embed` is given."""
    from spacy_ssa.analysis.facets import Facets
    from spacy_ssa.analysis.study import open_study
    from spacy_ssa.formats.results.schema import Results

    with ExitStack() as stack:

        def analyse(rows, *, categories=None, embed=None, model="m", **facets):
            rows = list(rows)
            facts = {
                "kept": tuple(rows[0].kept) if rows else (),
                "has_columns": any(row.column for row in rows),
            }
            results = Results(model=model, threshold=0.5, lang="en", rows=rows.__iter__, **facts)
            settings = {"asked": Facets(**facets), "categories": categories, "embed": embed}
            return stack.enter_context(open_study(results, progress=lambda *_: None, **settings))

        yield analyse


@pytest.fixture(scope="session")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("there is no chromium on PATH: install Debian's chromium package")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        flags = ["--disable-background-networking", "--disable-component-update", "--no-pings"]
        yield playwright.chromium.launch(executable_path=chromium, args=flags)
