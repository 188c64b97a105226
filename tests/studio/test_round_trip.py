"""The command and the TOML that the studio shows give the images that it shows."""

import random
import shlex
import shutil
from pathlib import Path

import pytest
from PIL import Image

from glyphmill.recipes.core_options import PRESET_NAMES
from glyphmill.recipes.page_options import TEMPLATES
from glyphmill.recipes.recipe import build_recipe
from glyphmill.studio.controls import controls
from glyphmill.studio.fields import words_in
from glyphmill.studio.in_use import turned_on
from tests.studio.support import PLUGIN, Asking, file_in
from tests.support import FONTS

TEXTS = [
    "off", "1.50 007", "-x --plugin --", "\"don't\" '\"a b\"' $HOME", "'a;b' `x` \\n", "choice(a:3,'b, c')",
    "שלום <b>", "@a",
]  # fmt: skip


def assert_both_give_the_sheet(run, sheet, monkeypatch):
    """From another folder than the studio's, with the recipe in a third."""
    shown = {image["index"]: file_in(image["url"]) for image in sheet["images"]}
    for folder in ("elsewhere", "downloads/new"):
        Path(folder).mkdir(parents=True, exist_ok=True)
    Path("downloads/new/saved.toml").write_text(sheet["toml"], encoding="utf-8")
    with monkeypatch.context() as patch:
        patch.chdir("elsewhere")
        for line in (sheet["command"].removeprefix("glyphmill "), "--config ../downloads/new/saved.toml"):
            files = run(line).image_bytes()
            assert len(files) == sheet["count"]
            assert shown and shown == {index: files[index] for index in shown}, line


def random_changes(dice, every):
    changes = {"count": str(dice.randint(1, 4)), "random_seed": str(dice.getrandbits(dice.choice([8, 64])))}
    changes |= dice.choice([{"preset": "scene"}, {"preset": "digits"}, {}, {}, {}, {}])
    changes |= dice.choice([{"text": dice.choice(TEXTS)}, {"dict": "greek"}, {"pattern": r"[A-Z]\d{2}"}, {}])
    for control in dice.sample(every, 4):
        texts = [control["example"], "off", *control.get("choices", ())]
        if slider := control.get("slider"):
            low, high = sorted(dice.uniform(slider["least"], slider["most"]) for _ in range(2))
            texts += [f"{low:.0f} {high:.0f}", f"{low:.2f} {high:.2f}", f"ramp({low:.1f}, {high:.1f})"]
        changes[control["name"]] = dice.choice(texts)
        if dice.random() < 0.3 and changes[control["name"]] != "off":
            changes[f"chance.{control['name']}"] = dice.choice(["0.5", "1", ""])
    return changes


def test_random_changes(run, monkeypatch):
    ask, good = Asking(), 0
    stages = [group["controls"] for group in controls(ask.start) if "page" not in group["title"]]
    every = [control for group in stages for control in group if control["chances"]]
    for seed in range(12):
        changes = random_changes(random.Random(seed), every)
        sheet = ask.sheet(changes)
        if "error" not in sheet and "error" not in ask("check", changes=changes):
            assert_both_give_the_sheet(run, sheet, monkeypatch)
            good += 1
    assert good >= 6


@pytest.mark.parametrize(
    "changes",
    [
        *({"text": text, "count": "3"} for text in TEXTS),
        {"count": "130", "rotation": "ramp(0,40)", "extension": "jpg"},
        {"text": "a b", "grid": "'rotation=0, 15'", "image_mode": "L"},
        {"preset": "meta5", "dict": "ascii_digits", "count": "2", "chance.outline": "0.5"},
        {"template": "slip", "count": "2", "size": "200"},
    ],
)
def test_awkward_changes(run, monkeypatch, changes):
    assert_both_give_the_sheet(run, Asking().sheet(changes), monkeypatch)


def test_files_that_were_named_at_the_start(run, monkeypatch):
    Path("it's mine").mkdir()
    Path("it's mine/veil.py").write_text(PLUGIN)
    Path("it's mine/own.txt").write_text("mill\nrace\n")
    Path("it's mine/base.toml").write_text('words = "own.txt"\nplugin = "veil.py"\nblur = 1\ncount = 3\n')
    for name in ("notosans.ttf", "notoserif.ttf"):
        shutil.copy(FONTS / name, f"own-{name}")
    ask = Asking("--config", "it's mine/base.toml", "--font", "choice(own-notosans.ttf:3,own-notoserif.ttf)")
    sheet = ask.sheet({"veil": "0.3 0.9", "veil_side": "down"})
    assert {image["label"] for image in sheet["images"]} <= {"mill", "race"}
    assert_both_give_the_sheet(run, sheet, monkeypatch)


@pytest.mark.parametrize(
    "flags",
    [
        "--table rows.csv --background image --image_dir photos -p",
        """--kinds '{"own": {"template": "form.toml"}}' --size 200 --count 1 --corpus prose.txt""",
        "--text a --grid font=own.ttf,notoserif.ttf rotation=0,20",
    ],
)
def test_paths_within_other_flags(run, monkeypatch, flags):
    Path("rows.csv").write_text("text,rotation\nmill,10\nrace,\n")
    Path("prose.txt").write_text("The mill turns by day and by night, and the race runs on. " * 20)
    shutil.copy(TEMPLATES / "slip.toml", "form.toml")
    shutil.copy(FONTS / "notosans.ttf", "own.ttf")
    Path("photos").mkdir()
    Image.linear_gradient("L").save("photos/grey.png")
    assert_both_give_the_sheet(run, Asking(*shlex.split(flags)).sheet(), monkeypatch)


@pytest.mark.parametrize(
    ("changes", "flags"),
    [
        ({"size": "48", "jpeg": "50 92", "chance.jpeg": "0.15", "wave": "off", "arc": ""}, ""),
        ({"jpeg": "50 92"}, "--jpeg 50 92"),  # It takes away the preset's chance.
        ({"rotation": "-1 1"}, "--rotation -1 1"),  # Some kinds have another.
        ({"jpeg": "20", "chance.jpeg": "0.15"}, "--jpeg 20 --chance jpeg=0.15"),
        ({"wave": "0.1", "chance.wave": "1", "chance.jpeg": "0.15"}, "--wave 0.1"),
        ({"jpeg": "off", "ensure_square_layout": "false"}, "--jpeg off"),
    ],
)
def test_the_command_holds_only_what_differs_from_the_preset(changes, flags):
    command = Asking().start.draft({"preset": "handwriting", "random_seed": "1"} | changes).command
    assert shlex.split(command) == f"glyphmill --preset handwriting {flags} --random_seed 1".split()


def test_each_value_of_a_preset_reads_back_from_its_field():
    start = Asking().start
    for preset in PRESET_NAMES:
        recipe = build_recipe({"preset": preset})
        fields = {name: text for name, text in turned_on(recipe).items() if name in recipe.values and text}
        read = {name: start.options[name].read(words_in(text), name) for name, text in fields.items()}
        assert repr(read) == repr({name: recipe.values[name] for name in fields})
        start.allowed.check(read)
