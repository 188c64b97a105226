"""An export's advice, followed to the letter, against each trainer's rules for keeping a label."""

import json
import re
import unicodedata

import lmdb
import numpy as np
import pytest

import glyphmill
from glyphmill.exporting.recognisers import _as_a_character_class
from tests.exporting.support import doctr_lines, easyocr_lines, mmocr_lines, paddle_lines, write

TEXTS = ["AB12 CDE", "XY34 ZZZ", "ΟΔΟΣ", "İz", "[a]-^", "C:\\D", "Việt", "x"]


@pytest.fixture(scope="module")
def dataset(tmp_path_factory):
    return write(tmp_path_factory.mktemp("advice"), text=TEXTS)


def exported(dataset, tmp_path, to, **options):
    made = glyphmill.export_dataset(dataset, to=to, output_dir=str(tmp_path / to), **options)
    return made.folder, " ".join(made.advice), json.loads((made.folder / "export.json").read_text())


def advised(advice, setting):
    return int(re.search(rf"{setting} to (\d+)", advice)[1])


def test_every_encoder_of_paddleocr_keeps_every_label(dataset, tmp_path):
    folder, advice, _ = exported(dataset, tmp_path, "paddleocr")
    longest = max(len(label) for _, label in paddle_lines(folder))
    # NRTR and SAR keep what is shorter than the setting less 1, and ParseQ less 2.
    assert longest + 1 == advised(advice, "max_text_length") - 1
    assert longest + 1 == advised(advice, "ParseQ,") - 2


@pytest.mark.parametrize(
    ("to", "setting", "lines"), [("mmocr", "max_seq_len", mmocr_lines), ("doctr", "max_length", doctr_lines)]
)
def test_attention_models_have_room_for_the_start_and_the_end(dataset, tmp_path, to, setting, lines):
    folder, advice, _ = exported(dataset, tmp_path, to)
    for _, label in lines(folder):
        assert ["start", *label, "end"][: advised(advice, setting)][-1] == "end"
    assert "cannot learn" not in advice


def test_doctr_is_told_when_its_crnn_cannot_take_the_labels(tmp_path):
    advice = exported(write(tmp_path, text=["ab" * 17]), tmp_path, "doctr")[1]
    assert "no such setting and take 32 characters at most, so they cannot learn labels of 34" in advice


def test_easyocr_neither_drops_nor_changes_a_label(dataset, tmp_path):
    folder, advice, facts = exported(dataset, tmp_path, "easyocr")
    unknown, labels = re.compile(f"[^{facts['characters']}]"), [label for _, label in easyocr_lines(folder)]
    assert labels == TEXTS and unknown.search("q")
    for label in labels:
        assert len(label) <= advised(advice, "batch_max_length")
        assert not unknown.search(label.lower()) and not unknown.search(label)


def test_easyocrs_pattern_takes_exactly_the_characters():
    random, signs = np.random.default_rng(0), list("]\\[^-!+,/09AZdew|&~ ")
    for _ in range(300):
        own = set(random.choice(signs, random.integers(1, 8)).tolist())
        unknown = re.compile(f"[^{_as_a_character_class(own)}]")
        assert {c for c in map(chr, range(32, 127)) if not unknown.search(c)} == own


def as_paddleocr_2_turns(label):
    pieces = []
    for character in label:
        stays = character.isascii() and (character.isalnum() or character in " :*./%+-")
        if stays and pieces and pieces[-1][0]:
            pieces[-1][1] += character
        else:
            pieces.append([stays, character])
    return "".join(text for _, text in reversed(pieces))


@pytest.mark.parametrize(
    ("texts", "wrong"), [(["שלום עולם", "كتاب", "باب 25 مفتوح"], 0), (["كتاب", "غرفة 25", "باب ٢٥", "نعم. لا"], 3)]
)
def test_paddleocr_is_told_how_many_labels_do_not_come_back_as_typed(tmp_path, texts, wrong):
    folder, advice, _ = exported(write(tmp_path, text=texts), tmp_path, "paddleocr")
    turned = [as_paddleocr_2_turns(label) for _, label in paddle_lines(folder)]
    assert sum(a != b for a, b in zip(turned, texts, strict=True)) == wrong
    assert (f"out of order in {wrong} of {len(texts)} labels" in advice) == bool(wrong)
    assert "PaddleOCR 3 ignores that name" in advice


def test_parseq_keeps_every_label_of_an_lmdb(dataset, tmp_path):
    folder, advice, facts = exported(dataset, tmp_path, "lmdb", split="75,25")
    assert "rename validation/ to val/" in advice
    off = re.search(r"Set (.*) to false", advice)[1]
    kept = []
    for part in ("train", "validation"):
        with lmdb.open(str(folder / part), readonly=True, lock=False) as store, store.begin() as entries:
            for number in range(1, int(entries.get(b"num-samples")) + 1):
                label = entries.get(b"label-%09d" % number).decode()
                if "remove_whitespace" not in off:
                    label = re.sub(r"\s", "", label)
                if "normalize_unicode" not in off:
                    label = "".join(filter(str.isascii, unicodedata.normalize("NFKD", label)))
                if len(label) <= advised(advice, "max_label_length"):
                    kept.append("".join(c for c in label if c in facts["characters"]))
    assert sorted(kept) == sorted(TEXTS)
