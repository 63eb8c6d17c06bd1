import gzip

import pytest

from spacy_ssa.core.errors import SsaError
from spacy_ssa.nn.word2vec import read_vectors

BODY = "the 1 2\ncafé 3 4e0\nrare -5 6\n"


def read(tmp_path, content):
    path = tmp_path / "vectors.txt"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    vectors = read_vectors(path, 2, wanted={"café"}, n_first=1)
    return {word: vector.tolist() for word, vector in vectors.items()}


@pytest.mark.parametrize(
    "content",
    [
        BODY,
        "3 2\n" + BODY.replace("\n", " \n"),
        "\ufeff3 2\r\n" + BODY.replace("\n", "\r\n") + "\r\n",
        BODY.replace(" ", "\t").strip(),
    ],
)
def test_the_first_and_the_wanted_words_are_read(tmp_path, content):
    assert read(tmp_path, content) == {"the": [1, 2], "café": [3, 4]}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "holds no vectors"),
        ("the 1 2 3\n", "line 1: the vector has 3 numbers, but the embedding's width is 2"),
        ("the 1 2\ncafé nan 1\n", "line 2 is not a word followed by numbers"),
        ("the,1,2\n", "line 1 is not a word followed by numbers"),
        ("9 2\n" + BODY, "holds 3 vectors, but its first line says 9"),
        (gzip.compress(BODY.encode(), mtime=0), "is not UTF-8 text. Give an unpacked"),
        (BODY.encode("utf-16"), "is not UTF-8 text"),
    ],
)
def test_a_bad_file_is_explained(tmp_path, content, message):
    with pytest.raises(SsaError, match=message):
        read(tmp_path, content)


def test_a_missing_file_is_explained(tmp_path):
    with pytest.raises(SsaError, match="absent.txt: .* Give the path of the word vectors"):
        read_vectors(tmp_path / "absent.txt", 2, wanted=(), n_first=1)
