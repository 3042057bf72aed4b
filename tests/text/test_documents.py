import pytest

from argus.documents import read_essay
from argus.errors import InvalidInputError
from processes import CYCLING

TEXT = CYCLING.replace("'", "’").replace("\n", "\r\n") + "A “café” costs €3 – naïve, no?"


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, encoding):
    (path := tmp_path / "essay.txt").write_bytes(TEXT.encode(encoding))
    assert read_essay(str(path)) == TEXT


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("empty.txt", b"", "empty"),
        ("blank.txt", b" \r\n\t", "blank"),
        ("long.txt", b"word " * 10_001, "too long"),
        ("huge.txt", b"word " * 1_000_000, "too long"),
        ("essay.DOCX", b"PK\x03\x04", "save the essay as plain text"),
        ("photo.txt", b"\x89PNG\r\n\x1a\n" + bytes(range(256)) * 9 + b"\x81", "not plain text"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_is_no_essay_is_refused_with_the_cause(tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InvalidInputError, match=cause):
        read_essay(str(tmp_path / name))
