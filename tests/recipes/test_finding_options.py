import random

import pytest

from glyphmill.recipes.everyday_words import EVERYDAY_WORDS
from glyphmill.recipes.finding_options import OptionFinder
from glyphmill.recipes.layers import all_options
from glyphmill.recipes.transform_files import load_pipeline

# What someone might type, and the flags of which one should come first.
QUERIES = """
tilt: rotation
devanagari: dict
greek letters: dict
slant: shear_x hand_slant
rotate: rotation
italic: shear_x styles font_favour
bold: font_weight
thicker strokes: font_weight morph_dilation stroke_gain
noise: sensor_noise camera_noise
grain: sensor_noise paper_grain
text color: stroke_fill
background colour: background
resolution: size low_resolution
dpi: em_size
jpeg artifacts: jpeg
bounding box: output_boxes
parallel: nb_processes
threads: nb_processes
seed: random_seed
language: language
how many images: count
without a gpu: nb_processes
grayscale: image_mode
out of focus: defocus
camera shake: motion_blur
drop shadow: shadow
curved text: arc
uppercase: case
my own fonts: font_dir font
where to save: output_dir
segmentation mask: output_mask
train test split: image_split
continue after a crash: resume
kerning: letter_spacing
line spacing: leading
right to left: direction
underline: styles
coffee stains: paper_stains
wrinkled paper: crumple
image height: size
word list: words
regex: pattern
class imbalance: long_tail
probability: chance
reproducible: random_seed
quiet: silent
blurry: blur
rotaton: rotation
perspektive: perspective_transform random_perspective_transform
center the text: centre_of_mass anchor align ensure_square_layout
bleed through: show_through
diacritics: vowel_marks
monospace: fixed_pitch font_category
cursive: movement_cursive pen_joins
black and white: binarize
pixelated: low_resolution
shift the text: translation_x translation_y random_translation_x position_x
number of characters: length
background photos: image_dir background
make it darker: brightness
saturation: color_enhance
seven segment display: segments
stamped: relief
stamped metal: relief
dot peen: dot_matrix
brushed: texture
"""


@pytest.fixture(scope="module")
def finder():
    return OptionFinder(load_pipeline())


def names(finder, words):
    return [option.name for option in finder.find(words)]


def test_everyday_words_find_the_flag_first(finder):
    wanted = dict(line.split(": ") for line in QUERIES.strip().splitlines())
    firsts = {words: (names(finder, words) or ["nothing"])[0] for words in wanted}
    assert {words: first for words, first in firsts.items() if first not in wanted[words].split()} == {}


def test_every_name_and_alias_finds_its_own_flag_first(finder):
    for name, option in all_options(load_pipeline()).items():
        for typed in filter(None, [name, f"--{name}", name.replace("_", "-").upper(), option.flag.alias]):
            assert names(finder, typed)[0] == name


def test_a_name_with_a_slip_in_it_is_still_found(finder):
    chance = random.Random(0)
    for name in chance.sample([name for name in all_options(load_pipeline()) if len(name) > 7], 40):
        at = chance.choice([at for at in range(1, len(name)) if name[at] != "_"])
        assert name in names(finder, name[:at] + name[at + 1 :])[:5]


def test_a_flags_own_name_also_finds_its_relatives(finder):
    assert {"defocus", "soft_focus", "gaussian_prior_resizing", "motion_blur"} < set(names(finder, "blur"))
    assert {"image_dir", "palette", "texture", "paper_tone"} < set(names(finder, "background"))


def test_the_start_of_a_word_is_enough(finder):
    assert names(finder, "rota")[0] == "rotation"


@pytest.mark.parametrize("words", ["", " ", "the", "zebra", "ℵ", "(", "q" * 100_000])
def test_words_that_describe_no_flag_find_none(finder, words):
    assert finder.find(words) == []


def test_a_plug_in_is_found_by_its_docstring(tmp_path):
    (tmp_path / "moth.py").write_text(
        'def transform(image, mask, bites: int = 2):\n    """Holes that insects ate."""\n    return image, mask\n'
    )
    assert names(OptionFinder(load_pipeline([tmp_path / "moth.py"])), "insect") == ["bites"]


def test_everyday_words_belong_to_flags_that_exist():
    assert EVERYDAY_WORDS.keys() <= all_options(load_pipeline()).keys()
