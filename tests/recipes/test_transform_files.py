"""One file is a whole transform."""

import os
import random
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import glyphmill
from tests.support import Dataset, cropped, overlap

TYPED = '''
from glyphmill.stages import Picture

def transform(picture: Picture, *, lift: int = 10) -> Picture:
    """Lighten the shadows.

    lift: The darkest level that is left.
    """
    return picture.recoloured(picture.pixels.clip(lift))
'''
PAPER = """
import random
import numpy as np
from PIL import ImageDraw, ImageFilter

def transform(img, mask, size=9, jitter=None, **kwargs):
    assert img.mode == "RGB" and mask.mode == "L" and img.size == mask.size and img.height > 50
    assert np.array_equal(255 - np.array(img)[..., 0], np.array(mask))
    mask = mask.filter(ImageFilter.MaxFilter(size))
    ImageDraw.Draw(mask).line([0, random.uniform(0, 90), mask.width, np.random.uniform(0, 90)], 255, 5)
    return img, mask
"""


def test_a_file_dropped_in_transforms_is_a_flag_a_key_and_a_column(run):
    shutil.copytree(Path(glyphmill.__file__).parent, "copy/glyphmill", ignore=shutil.ignore_patterns("__pycache__"))
    Path("copy/glyphmill/transforms/lift.py").write_text(TYPED)
    Path("copy/glyphmill/transforms/a_scribble.py").write_text(PAPER)
    Path("recipe.toml").write_text("lift = [50, 90]\n")

    def command(line):
        arguments = [sys.executable, "-m", "glyphmill", *line.split()]
        return subprocess.check_output(arguments, env=os.environ | {"PYTHONPATH": "copy"}, text=True)

    assert "The darkest level that is left." in " ".join(command("--help").split())
    for name, flags in (("off", ""), ("on", "--config recipe.toml"), ("paper", "--a_scribble_size 5")):
        command(f"-rsd 0 --output_subdir {name} {flags}")
    plain, lifted = run("-rsd 0"), Dataset("out/on")
    assert Dataset("out/off").image_bytes() == plain.image_bytes() != Dataset("out/paper").image_bytes()
    for pixels, before, level in zip(lifted.pixels(), plain.pixels(), lifted.column("lift"), strict=True):
        assert np.array_equal(pixels, before.clip(int(level)))
    assert len(set(lifted.column("lift"))) > 3


def test_a_plugin_is_on_with_its_defaults_and_has_flags(run):
    Path("lift.py").write_text(TYPED)
    assert set(run("--plugin lift.py").column("lift")) == {"10"}
    assert min(pixels.min() for pixels in run("--lift 100 --plugin lift.py").pixels()) == 100
    assert run.status("--plugin lift.py --help") == 0 and "Lighten the shadows." in run.out


def test_a_file_written_to_the_papers_contract_works_and_repeats(run):
    Path("scribble.py").write_text(PAPER)
    random.seed(1)
    state = random.getstate()
    flags = "--text R -rsd 0 -m 0.2 --font notosans -s 40"
    plain, first, second = run(flags), run(f"{flags} --plugin scribble.py"), run(f"{flags} --plugin scribble.py")
    assert first.image_bytes() == second.image_bytes() and len(set(first.image_bytes())) == 10
    assert first.pixels()[0].mean() < plain.pixels()[0].mean() - 10 and random.getstate() == state
    assert set(first.column("scribble_size")) == {"9"} and first.pixels()[0].shape[0] == 40

    assert "--plugin" in run.refused("render out/set2")
    assert run("render out/set2 --plugin scribble.py").image_bytes() == first.image_bytes()
    Path("scribble.py").write_text(PAPER + "# edited")
    assert "scribble.py has changed" in run.refused("render out/set2 --plugin scribble.py")


def test_a_plugin_that_moves_ink_past_the_edge_loses_none(run):
    Path("turn.py").write_text("def transform(image, mask, angle=40):\n    return image, mask.rotate(angle, 2)\n")
    flags = "--text i h m -c 3 -s 200 --font notosans"
    for ours, exact in zip(run(f"{flags} --plugin turn.py").pixels(), run(f"{flags} -rtn 40").pixels(), strict=True):
        assert overlap(*(cropped(1 - pixels[..., 0] / 255) for pixels in (ours, exact))) > 0.85


def test_a_typed_plugin_may_return_floats_and_use_the_global_generators(run):
    Path("salt.py").write_text(
        "import numpy as np\nfrom glyphmill.stages import Picture\ndef transform(p: Picture):\n"
        "    return p.recoloured(p.pixels + np.random.normal(0, 9, p.pixels.shape))\n"
    )
    original = run("--plugin salt.py -rsd 0")
    assert run("render out/set1 --plugin salt.py").image_bytes() == original.image_bytes()
    assert 1 < abs(original.pixels()[0].astype(int) - run("-rsd 0").pixels()[0]).mean() < 9


def test_a_change_to_the_image_alone_shows(run):
    Path("flip.py").write_text("def transform(image, mask):\n    return image.rotate(180), mask\n")
    flags = "--text F -rsd 0 -c 1 -m 0.1"
    (plain,), (flipped,) = run(flags).pixels(), run(f"{flags} --plugin flip.py").pixels()
    assert abs(flipped.astype(int) - plain[::-1, ::-1]).mean() < 2


def test_a_plugin_that_erases_the_text_is_left_out_and_the_row_says_so(run):
    Path("wipe.py").write_text("def transform(image, mask):\n    return image, mask.point(lambda level: 0)\n")
    dataset = run("--plugin wipe.py -rsd 0")
    assert "wipe would have made the text hard" in run.err and set(dataset.column("wipe")) == {""}
    assert dataset.image_bytes() == run("-rsd 0").image_bytes()


@pytest.mark.parametrize(
    ("source", "said"),
    [
        ("def transform(:", "SyntaxError"),
        ("import no_such_module", "no_such_module"),
        ("x = 1", "no function called transform"),
        ("def transform(image): pass", "(image, mask)"),
        ("def transform(image, mask): return image", "two PIL images"),
        ("def transform(image, mask): return 1 / 0", "line 1, failed: ZeroDivisionError"),
        ("def transform(image, mask, amount): pass", "--amount"),
        ("from glyphmill.stages import Ink\ndef transform(ink: Ink): return ink.coverage", "must return the Ink"),
    ],
)
def test_a_faulty_plugin_is_named(run, source, said):
    Path("faulty.py").write_text(source)
    message = run.refused("--plugin faulty.py")
    assert "faulty.py" in message and said in message


def test_a_plug_in_that_cannot_repeat_itself_is_named_and_render_asks_for_all_at_once(run):
    Path("lift.py").write_text(TYPED)
    noisy = "picture.pixels // 2 + __import__('numpy').random.default_rng().integers(99, size=picture.pixels.shape)"
    Path("grain.py").write_text(TYPED.replace("picture.pixels.clip(lift)", noisy).replace("lift", "grain"))
    assert run("--plugin lift.py -c 1") and not run.err
    dataset = run("--plugin lift.py grain.py -c 1")
    assert "one row gives different pictures" in run.err
    advice = run.refused(f"render {dataset.folder}").split("add: ")[1]
    assert run.status(f"render {dataset.folder} {advice}") == 0


def test_a_plug_ins_map_of_a_sheet_that_fails_gets_one_line(run):
    Path("bend.py").write_text(
        "from glyphmill.stages import Sheet\n"
        "def transform(sheet: Sheet):\n"
        "    sheet.maps.append(lambda points: points.nothing)\n"
        "    return sheet\n"
    )
    assert "bend.py, line 3, failed: AttributeError" in run.refused("--plugin bend.py --template slip --size 200 -c 1")
