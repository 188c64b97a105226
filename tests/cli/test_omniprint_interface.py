"""OmniPrint's commands and readers work unchanged."""

import re
from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from PIL import Image

from glyphmill import Synthesizer
from glyphmill.recipes.core_options import PRESET_NAMES
from glyphmill.recipes.recipe import build_recipe
from tests.support import FONTS, Dataset

Q = "--ensure_square_layout --random_translation_x --random_translation_y"
META3 = (
    f"{Q} --equal_char --size 32 --image_mode RGB --margins 0.08,0.08,0.08,0.08 --pre_elastic 0.035 --rotation -30 30 "
    "--shear_x -0.2 0.2 --random_perspective_transform 0.04 --gaussian_prior_resizing 3 --blur 1 "
    "--background plain_white --image_blending_method trivial"
)
REGRESSION = (
    f"{Q} --equal_char --size 32 --font_size 192 --image_mode L --margins 0.2,0.2,0.2,0.2 --pre_elastic 0.02 "
    "--image_blending_method trivial"
)
FAKE_MNIST = (
    f"{Q} --dict alphabets/fine/ascii_digits --equal_char --size 28 --margins 0.1,0.1,0.1,0.1 --background 0,0,0 "
    "--stroke_fill 255,255,255 --pre_elastic 0.03 --rotation -30 30 --shear_x -0.3 0.3 --gaussian_prior_resizing 4"
)
QUICK_RUN = (
    f"{Q} --dict alphabets/fine/ethiopic_syllables --count 20 --size 128 --image_mode RGB "
    "--margins 0.08,0.08,0.08,0.08 --pre_elastic 0.03 --rotation -60 60 --shear_x -0.4 0.4 "
    "--random_perspective_transform 0.08 --foreground_image "
    "--outline image --background image --image_blending_method poisson --brightness 0.95 1.05 --contrast 0.95 1.05 "
    "--color_enhance 0.95 1.05"
)
# Each flag with its alias, a value, and a column that it sets.
FLAGS = """
count -c 3 | equal_char -eqchr | dict -dt greek = text_set greek | textfile -txtf textfiles/hebrew = text א
size -s 20 = image_height_resolution 20 | ensure_square_layout -esl = image_width_resolution 32
margins -m 0.1,0.2,0.3,0.4 = margin_left 0.2 | random_translation_x -rtslnx | random_translation_y -rtslny
extension -e jpg | image_mode -im L = image_mode L | output_mask -om | silent -silt | random_seed -rsd 5
font_index -fidx REPRESENTATIVE_basic_latin_lowercase = font_file notosans.ttf | font_dir -fd fonts/fonts
font -ft fonts/fonts/inter.ttf = variable_font_weight True | font_size -fsz 100 = font_size 100
font_weight -fwt 500 = font_weight 500.0 | rotation -rtn -1e1 = rotation -10.0 | shear_x -shrx -.5 = shear_x -0.5
shear_y -shry 0.1 = shear_y 0.1 | scale_x -sclx 2 = scale_x 2.0 | scale_y -scly 2 = scale_y 2.0
alpha -alpha 2 = alpha 2.0 | beta -beta 0.2 = beta 0.2 | gamma -gamma 0.2 = gamma 0.2 | delta -delta 2 = delta 2.0
linear_transform -lt -10,0,0,1,1 = linear_transform [-10.0, 0.0, 0.0, 1.0, 1.0]
pre_elastic -preelas 0.02 = pre_elastic 0.02 | stretch_ascender -ascender -50 = stretch_ascender -50
stretch_descender -descender 50 = stretch_descender 50 | morph_erosion -morphero 2,1 = morph_erosion_iterations 1
morph_dilation -morphdil 3,2,cross = morph_dilation_kernel_shape cross
morph_opening -morphope 2 = morph_opening_kernel_shape rectangle
morph_closing -morphclo 3,ellipse = morph_closing_kernel_size 3
morph_gradient -morphgra 5 = morph_gradient_kernel_size 5
morph_tophat -morphtoph 40 = morph_tophat_kernel_size 40 | morph_blackhat -morphblah 60
post_elastic -postelas 3 = post_elastic 3.0 | perspective_transform -pt 0,0,1,0,0.1,1,1,1
random_perspective_transform -rpt | gaussian_prior_resizing -gpr 2 = gaussian_prior_resizing 2.0
blur -bl 1 = blur_radius 1 | stroke_fill -stf 255,0,0 = stroke_fill (255, 0, 0)
random_stroke_fill -rstf = foreground random_color | foreground_image -fgdimg = foreground image
outline -otln 200,200,0 = outline (200, 200, 0) | outline_size -otlnsz 3
background -b 200,210,220 = background 200,210,220
image_dir -id images | foreground_image_dir -fgdid images | outline_image_dir -otlnid images
image_blending_method -blend poisson = image_blending_method poisson | brightness -brtn 0.9 = brightness 0.9
contrast -ctrst 0.9 = contrast 0.9 | color_enhance -clrenhc 0.9 = color_enhance 0.9
sharpness -shrpns 2 = sharpness 2.0
"""


@pytest.mark.parametrize("case", re.split(r"\s*[|\n]\s*", FLAGS.strip()))
def test_each_flag_its_alias_and_its_dashed_name(run, case):
    given, _, expected = case.partition(" = ")
    name, alias, *value = given.split()
    spellings = (f"--{name}", alias, f"--{name.replace('_', '-')}")
    first, *others = (run(f"-c 2 -rsd 1 {flag} {' '.join(value)}") for flag in spellings)
    assert all(other.image_bytes() == first.image_bytes() for other in others)
    if expected:
        column, cell = expected.split(" ", 1)
        assert first.rows[0][column] == cell


@pytest.mark.parametrize("alias", ["ero", "dil", "ope", "clo", "gra", "toph", "blah"])
def test_random_morphology_needs_its_partner(run, alias):
    assert "needs --morph_" in run.refused(f"-rmorph{alias}")
    dataset = run(f"-c 30 -rsd 0 -rmorph{alias} -morph{alias} {'3,1' if alias in ('ero', 'dil') else 3}")
    (shapes,) = (dataset.column(name) for name in dataset.columns if name.endswith("kernel_shape"))
    assert len(set(shapes)) == 3


def test_no_flags_make_ten_latin_letters(run):
    assert run.status("") == 0
    (folder,) = Path("out").iterdir()
    assert re.fullmatch(r"\d{8}_\d{6}_\d{6}", folder.name) and str(folder) in run.out
    dataset = Dataset(folder)
    assert dataset.column("image_name") == [f"{folder.name}_{index}.png" for index in range(10)]
    assert all(re.fullmatch("[a-z]", text) for text in dataset.column("text"))
    assert all(p.shape[0] == 32 and p.shape[2] == 3 and p.min() < 80 and p.max() == 255 for p in dataset.pixels())


def test_the_table_reads_as_omniprints_does(run):
    dataset = run(f"{QUICK_RUN} --size 32 --output_mask --blur 0 1")
    path = dataset.folder / "label/raw_labels.csv"
    table = pd.read_csv(path, sep="\t", encoding="utf-8", index_col=0)
    names = list(table.columns)
    assert names[:4] == ["image_name", "text", "unicode_code_point", "font_file"]
    assert names[-4:] == ["family_name", "style_name", "postscript_name", "variable_font_weight"]
    assert names[4:-4] == sorted(names[4:-4]) and list(table.index) == list(range(20))
    assert list(table.unicode_code_point) == list(map(ord, table.text))
    assert path.read_bytes().count(b"\n") == 21 and b"\r" not in path.read_bytes()
    assert set(table.blur_radius) == {0, 1} and table.rotation.between(-60, 60).all()
    assert all(len(np.array(cell.strip("[]").split(), float)) == 8 for cell in table.perspective_params)
    crop = "name original_width original_height resized_width resized_height crop_x crop_y crop_x_plus_width"
    assert {f"{p}_image_{c}" for p in ("background", "foreground", "outline") for c in crop.split()} < set(names)
    always = "text_set font_size font_weight margin_top offset_horizontal original_image_width_resolution image_mode"
    assert set(always.split()) < set(names)
    assert table.mask_name[3] == "set1_3_mask.png" and dataset.pixels("mask_name")[3].shape == (32, 32)


@pytest.mark.parametrize(
    ("preset", "flags"),
    [
        ("meta3", f"{META3} --dict meta"),
        ("shear", f"{REGRESSION} --dict meta --shear_x -0.8 0.8"),
        ("rotation", f"{REGRESSION} --dict meta --rotation -60 60"),
        ("fake-mnist", FAKE_MNIST),
    ],
)
def test_presets_are_the_published_commands(run, preset, flags):
    common = "--count 1 --random_seed 57"
    assert run(f"--preset {preset} {common}").image_bytes() == run(f"{flags} {common}").image_bytes()


@pytest.mark.filterwarnings("ignore:--fonts_per_text")
def test_the_sizes_of_the_presets():
    sizes = {name: len(Synthesizer(preset=name)) for name in PRESET_NAMES}
    expected = {f"meta{n}": 28_180 for n in range(1, 6)} | {f"meta{n}-31": 620 for n in (3, 4, 5)}
    expected |= dict.fromkeys(["scene", "document", "handwriting", "digits"], 10_000) | {"iiit-hws": 9_000_000}
    expected |= dict.fromkeys(["receipt", "page", "notes", "street"], 1_000)
    assert sizes == expected | {"fake-mnist": 30_000, "shear": 281_800, "rotation": 281_800}


def test_the_meta_sets_carry_the_papers_split(run):
    dataset = run("--preset meta1 --count 1")
    assert Counter(dataset.column("split")) == {"train": 900, "validation": 149, "test": 360}
    fonts = {(row["alphabet"], row["font_file"]) for row in dataset.rows}
    assert len(fonts) == len(set(dataset.column("alphabet"))) == 54
    assert len({font for alphabet, font in fonts if alphabet.startswith("bengali")}) == 1
    assert "font" not in build_recipe({"preset": "meta2"}).values


def test_regression_sets_are_split_by_image(run):
    shares = Counter(run("--preset shear --dict ascii_digits -rsd 0").column("image_split"))
    assert [shares[part] for part in ("train", "validation", "test")] == pytest.approx([1200, 400, 400], abs=60)


def test_one_seed_gives_each_alphabet_its_own_values(run):
    first, second = (run(f"{META3} -c 1 -rsd 57 -dt alphabets/fine/{name}_digits") for name in ("thai", "lao"))
    assert not set(first.column("rotation")) & set(second.column("rotation"))


@pytest.mark.parametrize(
    ("extension", "mode"),
    [("png", "1"), ("png", "RGBA"), ("png", "P"), ("jpg", "L"), ("tiff", "CMYK"), ("bmp", "RGB"), ("webp", "RGB")],
)
def test_file_types_and_modes(run, extension, mode):
    dataset = run(f"-e {extension} -im {mode} -rsd 0 -c 2 -om")
    samples = Synthesizer(extension=extension, image_mode=mode, random_seed=0)
    assert Image.open(dataset.folder / "data" / f"set1_1.{extension}").mode == mode
    assert np.array_equal(dataset.pixels()[1], np.asarray(samples[1].image))


def test_a_font_index_of_ones_own(run):
    for folder in ("mine/fonts", "mine/index"):
        Path(folder).mkdir(parents=True)
    for name in ("caveat.ttf", "kalam.ttf", "oswald.ttf"):
        Path("mine/fonts", name).write_bytes((FONTS / name).read_bytes())
    Path("mine/index/two.txt").write_bytes(b"\xef\xbb\xbfcaveat.ttf\r\noswald.ttf\r\n")
    flags = "-c 30 -rsd 0 --font inter.ttf --font_index"
    assert set(run(f"{flags} mine/two").column("font_file")) == {"caveat.ttf", "oswald.ttf"}
    assert set(run(f"{flags} mine/variable_weight_two").column("font_file")) == {"oswald.ttf"}
    assert "Did you mean two?" in run.refused("--font_index mine/twoo")
