import pytest

from spacy_ssa.core.opinion import Opinion
from spacy_ssa.core.record import Result
from spacy_ssa.service.batcher import Batcher, Busy


def rows(*texts):
    return [Result(id="", text=text) for text in texts]


def echo(texts):
    if "bad" in texts:
        raise RuntimeError
    return [(Opinion(expression=(), polarity=text),) for text in texts]


def drain(batcher):
    """Returns the batches that the model was given."""
    batches = []
    batcher.close()
    batcher.run(lambda texts: batches.append(texts) or echo(texts))
    return batches


def test_requests_that_pile_up_are_one_batch_and_get_their_own_results():
    batcher = Batcher(1000)
    answers = [batcher.submit(rows(*texts)) for texts in ("ab", "", "c")]

    assert drain(batcher) == [["a", "b", "c"]]
    found = [[row.opinions[0].polarity for row in answer.result()] for answer in answers]
    assert found == [["a", "b"], [], ["c"]]


def test_a_text_on_which_the_model_fails_costs_only_its_own_result():
    batcher = Batcher(1000)
    answers = [batcher.submit(rows("a", "bad", "b")), batcher.submit(rows("c"))]
    drain(batcher)

    found = [(len(row.opinions), row.problem) for answer in answers for row in answer.result()]
    assert found == [(1, None), (0, "the model failed on it"), (1, None), (1, None)]


def test_a_full_queue_refuses_but_an_empty_one_takes_any_request():
    batcher = Batcher(100)
    batcher.submit(rows("a" * 500))

    with pytest.raises(Busy):
        batcher.submit(rows(""))
    drain(batcher)
    assert not batcher.submit(rows("a")).done()


def test_a_cancelled_request_is_passed_over():
    batcher = Batcher(1000)
    batcher.submit(rows("a")).cancel()
    batcher.submit(rows("b"))

    assert drain(batcher) == [["b"]]
