"""A writer's alphabet, mixed from several fonts."""

from collections import defaultdict

import numpy as np
import pytest

from glyphmill import Synthesizer
from glyphmill.font_library.families import DEFAULT_SHARES, family_key, part_of
from glyphmill.font_library.opening import open_face
from glyphmill.typesetting.lending import in_proportion

TEXT = "manual labour on a summer afternoon 1984"
MIXED = {"styles": {"borrowed": 1}, "pen_width": 0.1, "size": 64, "random_seed": 0}


def fonts_by_letter(row):
    each = row["spans"].by_character(len(row["text"])) if row["spans"] else [None] * len(row["text"])
    return zip(row["text"], (own.file if own else row["font_file"] for own in each), strict=True)


def test_a_writer_keeps_to_one_or_two_forms_of_each_letter_and_writers_of_one_font_differ():
    rows = Synthesizer(text=TEXT, writers=12, font_category="sans-serif", **MIXED).source.sampler.rows(range(120))
    alphabets = defaultdict(lambda: defaultdict(set))
    for row in rows:
        for letter, font in fonts_by_letter(row):
            alphabets[row["writer"]][letter].add(font)
    forms = [len(fonts) for alphabet in alphabets.values() for fonts in alphabet.values()]
    assert set(forms) == {1, 2}
    assert max(len(set().union(*alphabet.values())) for alphabet in alphabets.values()) == 4
    assert all(len(alphabet[" "]) == 1 for alphabet in alphabets.values())


def test_letters_are_borrowed_within_the_part_of_a_split_by_font():
    sampler = Synthesizer(text=TEXT, **MIXED).source.sampler
    parts = {font.file.name: part_of(family_key(font), DEFAULT_SHARES) for font in sampler.fonts.fonts}
    used = [{font for _, font in fonts_by_letter(row)} for row in sampler.rows(range(60))]
    assert sum(len(fonts) > 1 for fonts in used) > 30
    assert all(len({parts[font] for font in fonts}) == 1 for fonts in used)


def test_borrowed_letters_have_the_height_of_their_neighbours_and_leave_no_gap_like_a_space():
    samples = Synthesizer(text="munacozxesrv", count=30, font_category="sans-serif", **MIXED)
    mixed = [sample for sample in samples if sample.row["spans"]]
    assert len(mixed) > 20
    for sample in mixed:
        boxes = np.array([[*np.min(own["polygon"], 0), *np.max(own["polygon"], 0)] for own in sample.boxes["clusters"]])
        heights = boxes[:, 3] - boxes[:, 1]
        assert heights.max() < 1.25 * heights.min()
        assert (boxes[1:, 0] - boxes[:-1, 2]).max() < 0.45 * np.median(heights)
        assert samples.render(sample.row).image.tobytes() == sample.image.tobytes()


@pytest.mark.parametrize("options", [{"text": "سلام عليكم"}, {"text": TEXT, "font": "notosans.ttf"}])
def test_a_row_names_no_borrowed_letter_where_there_is_none(options):
    rows = Synthesizer(**options, **MIXED).source.sampler.rows(range(8))
    assert not any(row["spans"] or row["styles"] for row in rows)


def test_a_font_without_the_letters_that_give_its_heights_neither_lends_nor_borrows():
    fonts = Synthesizer(text=["a", "ب"], random_seed=0).source.sampler.fonts.fonts
    faces = [open_face(font.file.path, font.file.sha256, font.face) for font in fonts]
    latin, other = (next(face for face in faces if bool(face.glyph_index("x")) is has) for has in (True, False))
    assert in_proportion(latin, latin) and not in_proportion(latin, other) and not in_proportion(other, latin)
