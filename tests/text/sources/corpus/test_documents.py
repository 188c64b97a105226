import hashlib
import os
import textwrap
from pathlib import Path

import pytest

from glyphmill import GlyphmillError, Synthesizer
from glyphmill.system import text_files
from glyphmill.text.sources.corpus.documents import read_documents
from tests.text.sources.corpus.support import prose, rows, saved

TEXT = textwrap.fill(prose(9000).replace("a", "ä").replace("b", "б"), 70)


@pytest.mark.parametrize(
    ("encoding", "line_end"), [("utf-8-sig", "\r\n"), ("utf-8", "\r"), ("utf-16-le", "\r\n"), ("utf-16-be", "\n")]
)
def test_how_a_file_was_saved_changes_no_row(encoding, line_end):
    clean = rows(saved(TEXT))
    mark = "\ufeff" * encoding.startswith("utf-16")
    assert rows(saved(mark + (TEXT + "\n").replace("\n", line_end), encoding=encoding)) == clean


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize("piece", range(8, 15))
def test_any_range_is_read_wherever_the_pieces_end(monkeypatch, encoding, piece):
    monkeypatch.setattr(text_files, "_TEXT_PIECE", piece)
    text = "a\nб字𠀀\n\nxyz é\n" * 6 + "!"
    (document,), characters, _ = read_documents([saved(text.replace("\n", "\r\n"), encoding=encoding)])
    assert characters == set(text)
    assert all(document.text(at, at + 17) == text[at : at + 17] for at in range(len(text)))


@pytest.mark.parametrize("piece", range(8, 15))
def test_white_space_at_the_end_makes_no_other_document_wherever_the_pieces_end(monkeypatch, piece):
    monkeypatch.setattr(text_files, "_TEXT_PIECE", piece)
    text = "one" + " " * 30 + "two"
    names = [saved(text + end, f"{len(end)}.txt") for end in ("\n" * 40, "\n", "")] + [saved(" " * 40, "blank.txt")]
    found = read_documents(names)
    assert [document.size for document in found.documents] == [len(text)]
    assert found.sha256 == hashlib.sha256(hashlib.sha256(text.encode()).hexdigest().encode()).hexdigest()


def test_documents_have_names_and_no_folders():
    saved("one two", "secret/a/page.txt"), saved("three four", "secret/b/page.txt"), saved("five six", "secret/007.md")
    saved("one two\n", "secret/z/same.txt"), saved(" \n", "secret/empty.txt"), saved("no", "secret/picture.svg")
    found = {row["text"]: row["document"] for row in rows("secret", 9)}
    assert found.pop("five six") == "007.md"
    assert found.keys() == {"one two", "three four"}
    assert len(set(found.values())) == 2
    assert all(name.startswith("page-") and name.endswith(".txt") for name in found.values())


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ("déjà vu".encode("cp1252"), "book.txt is not UTF-8 at byte 1"),
        (b"word " * 20_000 + b"\xff", "at byte 100,000"),
        ("plain text".encode("utf-16-le"), "UTF-16 with no byte-order mark"),
        (b" \n\n", "holds no text"),
        (b"x" * 5000, "No text is visible and fits"),
    ],
    ids=range(5),
)
def test_a_file_that_is_no_prose_is_refused(run, data, cause):
    Path("book.txt").write_bytes(data)
    assert cause in run.refused("--corpus book.txt")


def test_what_is_no_file_is_refused(run):
    assert "no file or folder" in run.refused("--corpus book.txt")
    saved("text", "books/a.pdf")
    assert "no file that ends in .txt" in run.refused("--corpus books")
    assert "Save it as a file" in run.refused(f"--corpus {os.devnull}")


def test_a_file_that_is_cut_short_during_a_run_stops_it():
    samples = Synthesizer(corpus=saved(TEXT), count=100)
    saved("gone")
    with pytest.raises(GlyphmillError, match="has changed"):
        samples[50]
