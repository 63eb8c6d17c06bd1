import random

import spacy

from spacy_ssa.training.corpus import ByLength
from spacy_ssa.training.examples import to_examples


def test_each_epoch_has_all_opinions_and_another_share_of_the_empty_examples(examples):
    random.seed(0)
    full, empty = (to_examples([examples[i]] * 200, spacy.blank("en"), "opinions") for i in (0, -1))
    first, second = (
        {id(example) for batch in ByLength(keep_empty=0.25)(full + empty) for example in batch}
        for _ in range(2)
    )

    assert first & second >= set(map(id, full))
    assert 30 < len(first) - len(full) < 70
    assert first != second
