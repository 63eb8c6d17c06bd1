from concurrent.futures import ThreadPoolExecutor

import pytest
import spacy
import torch

from spacy_ssa.nn.cores import map_on_cores


@pytest.fixture
def two_threads():
    before = torch.get_num_threads()
    torch.set_num_threads(2)
    yield
    torch.set_num_threads(before)


def test_many_batches_get_one_thread_each_and_a_lone_one_all(two_threads):
    def work(batch):
        return batch, torch.get_num_threads()

    assert map_on_cores(work, "abc") == [("a", 1), ("b", 1), ("c", 1)]
    assert map_on_cores(work, "a") == [("a", 2)]


def test_the_thread_count_outlives_a_failure(two_threads):
    with pytest.raises(ZeroDivisionError):
        map_on_cores(lambda number: 1 / number, [1, 0, 2])

    with ThreadPoolExecutor(1) as later:
        assert torch.get_num_threads() == later.submit(torch.get_num_threads).result() == 2


@pytest.mark.parametrize("family", ["pointer", "perin"])
def test_texts_shared_among_cores_keep_their_own_opinions(
    two_threads, tiny_models, examples, family
):
    nlp = spacy.load(tiny_models[family])
    texts = [example.text for example in examples]
    alone = [nlp(text)._.opinions for text in texts]

    assert [doc._.opinions for doc in nlp.pipe(texts * 20)] == alone * 20
    assert any(alone)
