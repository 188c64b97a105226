import io
import json
import re
import shutil
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from glyphmill import GlyphmillError, Synthesizer
from glyphmill.studio.answers import MAX_BODY
from glyphmill.studio.controls import controls
from glyphmill.studio.fields import words_in
from glyphmill.studio.pictures import crops_in
from tests.studio.support import PLUGIN, Asking, file_in
from tests.support import FONTS


@pytest.fixture(scope="module")
def ask():
    return Asking("--random_seed", "0", "--count", "2")


def pixels(shown):
    return np.asarray(Image.open(io.BytesIO(file_in(shown["url"]))))


def by_name(start):
    return {control["name"]: control for group in controls(start) for control in group["controls"]}


@pytest.mark.parametrize(
    ("changes", "flags", "field"),
    [
        ({"rotation": "0 1x"}, "--rotation 0 1x", "rotation"),
        ({"blur": "normal(1"}, "--blur 'normal(1'", "blur"),
        ({"blur": "1", "chance.blur": "2"}, "--blur 1 --chance blur=2", "chance.blur"),
        ({"chance.blur": "0.5"}, "--chance blur=0.5", "blur"),
        ({"background": "imag"}, "--background imag", "background"),
        ({"words": "wordfreq"}, "--words wordfreq", "words"),
        ({"preset": "meta9"}, "--preset meta9", "preset"),
    ],
)
def test_a_bad_value_gets_the_command_lines_message_and_its_field(ask, run, changes, flags, field):
    error = ask.sheet(changes)["error"]
    assert f"glyphmill: error: {error['message']}" == run.refused(flags)
    assert error["fields"][0] == field


def test_warnings_come_with_the_sheet_each_time(ask):
    for _ in range(2):
        (warning,) = ask.sheet({"dot_wear": "1"})["warnings"]
        assert warning["message"].startswith("--dot_wear does nothing") and warning["fields"][0] == "dot_wear"


def test_the_check_finds_what_would_stop_a_run(ask, run):
    changes = {"text": f"a {'m' * 400}", "count": "1", "ensure_square_layout": "true", "random_seed": "0"}
    assert "error" not in ask.sheet(changes)
    refusal = run.refused(f"--text {changes['text']} -c 1 -esl -rsd 0")
    assert refusal.endswith(ask("check", changes=changes)["error"]["message"])


@pytest.mark.parametrize(
    "body",
    [
        b"", b"\xff", b"[]", b"[" * 60_000, b"{}", b'{"changes": []}', b'{"changes": {"blur": 1}}',
        b" " * (MAX_BODY + 1),
        b'{"changes": {"no": "1"}}', b'{"changes": {"text": "\\ud800"}}', b'{"changes": {"text": "a\\u0000"}}',
        b'{"changes": {"text": "don\'t"}}', b'{"changes": {"chance.": "1"}}', b'{"changes": {"kinds": "{\\"a\\": 1}"}}',
    ],
    ids=lambda body: repr(body[:40]),
)  # fmt: skip
def test_a_malformed_request_gets_a_message(ask, body):
    assert ask.answers("sheet", body)["error"]["message"].endswith(".")


OPENED = []  # Python has no way to take an audit hook away, so there is one for all tests.
sys.addaudithook(
    lambda event, args: event in ("open", "os.scandir") and "secret" in str(args[0]) and OPENED.append(args)
)


@pytest.mark.parametrize(
    "changes",
    [
        *({name: "secret.txt"} for name in ["dict", "textfile", "words", "random_strings", "corpus"]),
        *({name: "secret"} for name in ["dict", "words", "random_strings", "font_verdicts", "font_index", "veil_log"]),
        {"table": "secret.txt"}, {"records": "secret.txt"},
        *({name: "secrets"} for name in ["font_dir", "image_dir", "texture_dir", "desk_dir", "mask_dir", "output_dir"]),
        {"plugin": "secrets/secret.py"}, {"config": "secrets/secret.toml"}, {"template": "secrets/secret.toml"},
        {"ray": "local"}, {"output_subdir": "a"}, {"resume": "true"},
        {"font": "secrets/secret.ttf"}, {"font": "choice(notosans.ttf,secrets/secret.ttf)"},
        {"font_dir": "{folder}/given/../secrets"}, {"font_dir": "{folder}/given/link"}, {"font_dir": "~"},
        {"grid": "font=notosans.ttf,secrets/secret.ttf"}, {"grid": "plugin=secrets/secret.py"},
        {"grid": "veil_log=secret.txt,b"}, {"veil_log": "choice(none,secret.txt)"},
        {"kinds": '{"a": {"template": "secrets/secret.toml"}}'}, {"kinds": '{"a": {"Veil-Log": "secret.txt"}}'},
        {"template": "glyphmill:../../secret.toml"}, {"dict": "glyphmill:../secret"}, {"dict": "alphabets/../secret"},
        {"random_strings": "secrets/absent"}, {"dict": "greek"}, {"blur": "1 --plugin secrets/secret.py"},
    ],
    ids=str,
)  # fmt: skip
def test_the_page_names_no_file_of_its_own_choosing(among_secrets, monkeypatch, changes):
    folder, ask = among_secrets
    monkeypatch.chdir(folder)
    OPENED.clear()
    error = ask.sheet({name: text.replace("{folder}", str(folder)) for name, text in changes.items()})["error"]
    assert re.search("the studio|cannot be a factor|not 3", error["message"])
    assert not OPENED


@pytest.mark.parametrize("field", ["random_strings", "dict", "textfile", "words", "font", "template", "image_dir"])
def test_the_page_cannot_tell_which_files_there_are(among_secrets, monkeypatch, field):
    folder, ask = among_secrets
    monkeypatch.chdir(folder)
    there, missing = ["secret", "secret.txt", "given", "veil.py"], ["XYZ", "absent.txt"]
    answers = {json.dumps(ask.sheet({field: name})).replace(repr(name), "") for name in there + missing}
    assert len(answers) == 1 and "error" in json.loads(answers.pop())


@pytest.mark.parametrize(("typed", "meant"), [("devanagri", "devanagari"), ("Cyrillic", "russian")])
def test_an_unknown_alphabet_gets_the_command_lines_suggestion(ask, run, typed, meant):
    assert f"Did you mean {meant}?" in ask("check", changes={"dict": typed})["error"]["message"]
    assert f"Did you mean {meant}?" in run.refused(f"--dict {typed}")


def test_characters_in_brackets_are_no_file(ask):
    assert set("".join(image["label"] for image in ask.sheet({"random_strings": "[X-Z~]"})["images"])) == set("XYZ~")


@pytest.fixture(scope="module")
def among_secrets(tmp_path_factory):
    folder = tmp_path_factory.mktemp("home")
    for name in ("secrets", "given"):
        (folder / name).mkdir()
        shutil.copy(FONTS / "notosans.ttf", folder / name / ("secret.ttf" if name == "secrets" else "a.ttf"))
    for name in ("secret.txt", "greek.txt", "secrets/secret.py", "secrets/secret.toml"):
        (folder / name).write_text("count = 1\n")
    (folder / "veil.py").write_text(PLUGIN)
    ask = Asking("--plugin", str(folder / "veil.py"), "--font_dir", str(folder / "given"))
    assert ask.sheet()["images"]
    (folder / "given/link").symlink_to(folder / "secrets")
    return folder, ask


def test_words_that_look_like_flags_stay_texts(ask):
    assert [image["label"] for image in ask.sheet({"text": "--plugin a.py"})["images"]] == ["--plugin", "a.py"]


def test_a_pack_is_never_downloaded(ask):
    assert "glyphmill fonts download" in ask.sheet({"font_pack": "print"})["error"]["message"]


def test_controls_follow_from_types_and_examples(among_secrets):
    found = by_name(among_secrets[1].start)
    assert not found.keys() & {"plugin", "config", "output_dir", "ray"}
    assert found["veil"]["example"] == "0.6" and found["veil"]["slider"]["hasTwoEnds"]
    assert found["veil_side"]["choices"] == ["up", "down"]
    assert found["pen_width"]["chances"] == ["pen_width", "pen"] and found["background"]["hasColour"]
    assert -180 <= found["rotation"]["slider"]["least"] < -30 < 30 < found["rotation"]["slider"]["most"] <= 180
    for name, control in found.items():
        option, slider = among_secrets[1].start.options[name], control.get("slider")
        ends = [str(slider["least"]), str(slider["most"])] if slider else []
        for text in filter(None, [control["example"], *ends, *control.get("choices", ())]):
            assert option.read(words_in(text), name) is not None
        assert control["example"] or not option.of_a_transform or name == "veil_log", name


def test_an_option_has_its_gallery_picture(among_secrets):
    ask = among_secrets[1]
    veiled, turned = (ask("thumbnail", name=name)["picture"] for name in ("veil", "rotation"))
    assert (veiled["flags"], turned["flags"]) == ("--veil 0.6", "--rotation 30")
    assert pixels(veiled)[:30].min() > 100 > pixels(turned)[:30].min()
    assert ask("thumbnail", name="count")["picture"] is None


def test_values_that_differ_by_kind_are_shown_for_each_or_for_one(ask):
    kinds = json.dumps({"soft": {"blur": [1, 2]}, "sharp": {"blur": False, "arc": 9}})
    changes = {"kinds": kinds, "blur": "", "rotation": "5"}
    every, one = ask.sheet(changes)["inUse"], ask.sheet(changes | {"kind_shares": "soft=1"})["inUse"]
    assert every["blur"]["kinds"] == {"sharp": "", "soft": "1 2"} and every["rotation"] == {"text": "5"}
    assert one["blur"] == {"text": "1 2"} and "arc" not in one and "font_size" not in one


def test_the_stages_of_a_text(ask):
    plain = {"text": "L", "font": "notosans.ttf", "size": "64", "random_seed": "0", "rotation": "90", "margins": "0.2"}
    inked = plain | {"morph_dilation": "9,1"}
    painted = inked | {"stroke_fill": "200,0,0"}
    look = ask("image", changes=painted | {"sensor_noise": "9"}, index=1)
    stages = {own["name"]: pixels(own) for own in look["stages"]}
    assert list(stages) == ["layout", "outline", "frame", "ink", "paint"]
    assert np.abs(np.rot90(stages["layout"]).astype(int) - stages["outline"]).mean() < 3
    assert (stages["frame"] < 128).sum() < (stages["ink"] < 128).sum()
    for stage, changes in (("ink", inked), ("paint", painted)):  # Without the later effects, it is the image.
        image = pixels(ask("image", changes=changes, index=1)["image"])
        assert np.array_equal(stages[stage], image[..., 0] if stage == "ink" else image)
    assert not np.array_equal(stages["paint"], pixels(look["image"]))


def test_a_close_look_at_a_page(ask):
    options = {"template": "slip", "size": "240", "skew": "5", "blur": "1", "random_seed": "0"}
    look, sample = ask("image", changes=options, index=3), Synthesizer(**options)[3]
    stages = {own["name"]: pixels(own) for own in look["stages"]}
    assert list(stages) == ["layout", "outline", "sheet", "ink", "paint"]
    assert all(own.min() < 128 for own in stages.values()) and stages["layout"].shape != stages["sheet"].shape
    assert np.array_equal(pixels(look["image"]), sample.pixels) and np.array_equal(pixels(look["mask"]), sample.mask)
    assert [box["text"] for box in look["boxes"]["words"]] == [box["text"] for box in sample.boxes["words"]]
    assert dict(look["row"])["skew"] == str(sample.row["skew"])
    assert "no such image" in ask("image", changes=options, index=10)["error"]["message"]


def test_large_images_come_a_few_at_a_time(ask):
    sheet = ask("sheet", changes={"size": "1500", "ensure_square_layout": "true", "count": "1000000000"})
    assert len(sheet["images"]) == 1 and sheet["hasMore"]


def test_one_crop_is_enough_to_show(tmp_path):
    (tmp_path / "broken.png").write_text("no image")
    with pytest.raises(GlyphmillError, match=r"broken\.png"):
        crops_in(tmp_path)
    (sample := Synthesizer(text="mill", size=300, random_seed=0)[0]).image.save(Path(tmp_path, "<b>.png"))
    (crop,) = crops_in(tmp_path)
    assert crop["label"] == "<b>.png" and np.array_equal(pixels(crop), sample.pixels)
