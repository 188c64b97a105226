"""What `render` does with rows that were edited or that another version wrote, and what it says of the result."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import glyphmill
from glyphmill import Synthesizer
from glyphmill.dataset.sources import synthesis
from glyphmill.text.list_files import read_list
from tests.support import edit_table

CLASS_COLUMNS = ("text", "unicode_code_point", "text_set", "alphabet", "split", "look_alikes")
META = {entry.text: entry for entry in read_list("alphabets/meta")}


def made_by(folder, **changes):
    path = Path(folder, "manifest.json")
    path.write_text(json.dumps(json.loads(path.read_bytes()) | changes))


def class_of(row):
    return [str(row[name] or "") for name in CLASS_COLUMNS]


def test_the_class_columns_follow_a_text_changed_in_python():
    samples = Synthesizer(preset="meta3", count=1, random_seed=0)
    texts = list(META)
    first, *others = (sample.row for sample in samples.take(map(texts.index, "ΔAАя7")))
    assert len({row["split"] for row in others}) > 1 and others[0]["look_alikes"]
    for other in others:
        edit = {"text": other["text"], "font_file": "notosans.ttf", "font_axes": None}
        assert class_of(samples.render(first | edit).row) == class_of(other)
        assert class_of(samples.render(first | edit | {"unicode_code_point": ord(other["text"])}).row) == class_of(
            other
        )
    assert class_of(samples.render(first | edit | {"text": "no"}).row) == ["no", "", "text", "", "", ""]


def test_the_class_columns_follow_a_text_changed_in_the_table(run):
    """The new classes have no rows here, so they are known from the bundled alphabet."""
    dataset = run("--preset meta3 --no_equal_char -c 3 -rsd 0")
    new = dict(zip("012", "Aя7", strict=True))
    edit_table(dataset.folder, lambda row: row.update(text=new[row[""]], fold=row[""]))
    again = run("render out/set1 --set font=notosans.ttf")
    assert [(row["alphabet"], row["split"]) for row in again.rows] == [META[text][2:] for text in "Aя7"]
    assert again.column("look_alikes")[0] == "A" and again.column("fold") == ["0", "1", "2"]
    assert set(run("render out/set2 --set text=я").column("split")) == {META["я"].split}


def test_a_class_of_the_users_own_list_is_known_from_its_other_rows(run):
    Path("pets.txt").write_text("cat\n")
    Path("birds.txt").write_text("owl\n")
    dataset = run("--dict pets.txt birds.txt -eqchr -c 1 --font notosans.ttf")
    edit_table(dataset.folder, lambda row: row.update(text="owl", split=row[""]))
    again = run("render out/set1")
    assert again.column("text_set") == ["birds", "birds"] and again.column("split") == ["0", "1"]


def test_render_counts_the_images_that_differ_and_says_why(run, monkeypatch):
    line = "--text a b c d -eqchr -c 1 --font notosans.ttf -rsd 0 -esl"
    dataset = run(line)
    run("render out/set1 --extension bmp")
    assert "all as stored" in run.out and not run.err
    shutil.copy(dataset.folder / "data/set1_0.png", dataset.folder / "data/set1_1.png")
    edit_table(dataset.folder, lambda row: row.update(text="x") if row["text"] == "a" else None)
    run("render out/set1")
    assert "2 of 4 images differ" in run.err and "1 because the row was edited; 1 because the stored file" in run.err

    real = synthesis.Generator.samples
    with monkeypatch.context() as patch:  # a maker that drew the same rows otherwise
        patch.setattr(synthesis.Generator, "samples", lambda self, rows, _: drawn_lighter(real(self, rows)))
        run(line, name="other")
    libraries = json.loads(Path("out/other/manifest.json").read_bytes())["libraries"]
    made_by("out/other", libraries=libraries | {"freetype": "1.0"})
    run("render out/other")
    assert "4 of 4 images differ" in run.err and "made with freetype 1.0." in run.err
    made_by("out/other", glyphmill_version="0.3.0")
    run("render out/other")
    assert "4 because it was made with glyphmill 0.3.0" in run.err
    run("render out/other --set rotation=3")
    assert "0.3.0, so its images may differ in more than what is set" in run.err


def drawn_lighter(samples):
    for sample in samples:
        sample.pixels[:] |= 64
    return samples


def stored_by_0_3(run, monkeypatch, line, edit):
    """A dataset whose checksums vouch for rows that no run writes today."""
    real = synthesis.Sampler.rows
    with monkeypatch.context() as patch:
        patch.setattr(synthesis.Sampler, "rows", lambda *given: [row | edit(row) for row in real(*given)])
        folder = run(line).folder
    made_by(folder, glyphmill_version="0.3.0")
    return folder


def test_an_older_rows_text_is_cleaned_or_named_as_ill_formed(run, monkeypatch):
    texts = {"ক": "\u0985\u09be", "খ": "খ ", "গ": "গ"}
    line = "--text ক খ গ -eqchr -c 1 --font notosansbengali.ttf"
    folder = stored_by_0_3(run, monkeypatch, line, lambda row: {"text": texts[row["text"]]})
    assert [row["text"] for row in glyphmill.read_labels(folder)] == list(texts.values())
    assert run(f"render {folder}").column("text") == [texts["ক"], "খ", "গ"]
    assert "In 1 of the rows, the text is ill-formed" in run.err and "In 1 of the rows, the label loses" in run.err
    assert run.status(f"verify {folder} --redraw") == 0


def test_an_older_row_whose_font_is_now_refused_is_left_out(run, monkeypatch):
    line = "--text a b -eqchr -c 1 --font notosans.ttf"
    folder = stored_by_0_3(run, monkeypatch, line, lambda row: {})
    Path("verdicts.toml").write_text('[reject]\n"notosans.ttf" = "a"\n')
    assert run(f"render {folder} --font_verdicts verdicts.toml").column("text") == ["b"]
    assert "1 of the 2 rows" in run.err and "Row 0: Cannot draw 'a' in notosans.ttf" in run.err
    Path("all.toml").write_text('[reject]\n"notosans.ttf" = true\n')
    assert "2 of the 2 rows" in run.refused(f"render {folder} --font_verdicts all.toml")
    assert run(f"render {folder} --font_verdicts all.toml --set font=kalam.ttf").column("text") == ["a", "b"]


@pytest.mark.parametrize("typed", ["--count 500", "-c 500", "--set count=500", "--dict greek", "--random_seed 1"])
def test_render_does_not_advise_a_setting_that_it_refuses(run, typed):
    run("-c 1")
    said = run.refused(f"render out/set1 {typed}")
    assert "use --set" not in said and "glyphmill report" in said
    assert "use --set rotation=VALUE" in run.refused("render out/set1 --rotation 5")


def test_a_file_dropped_in_transforms_is_checked_by_its_hash_and_needs_no_import(run):
    shutil.copytree(Path(glyphmill.__file__).parent, "copy/glyphmill", ignore=shutil.ignore_patterns("__pycache__"))
    source = "from glyphmill.stages import Picture\ndef transform(p: Picture, *, lift: int = 9):\n    return p\n"
    (lift := Path("copy/glyphmill/transforms/lift.py")).write_text(source)

    def command(line):
        arguments = [sys.executable, "-m", "glyphmill", *line.split()]
        done = subprocess.run(arguments, env=os.environ | {"PYTHONPATH": "copy"}, text=True, capture_output=True)
        return done.returncode, done.stderr

    assert command("--lift 50 -c 1 --output_subdir on") == command("render out/on") == (0, "")
    assert "--plugin" in run.refused("render out/on")
    lift.write_text(source.replace("return p", "return p.recoloured(p.pixels.clip(lift))"))
    status, said = command("render out/on")
    assert status == 2 and "lift.py has changed" in said
    with lift.with_name("__init__.py").open("a") as file:
        file.write("from transforms.lift import transform as lift_transform\n")
    status, said = command("-c 1")
    assert status == 2 and "found without one" in said and "Traceback" not in said


def test_a_stored_row_that_is_eased_anew_is_counted(run, monkeypatch):
    real = synthesis.Synthesis.samples

    def with_a_value_that_is_now_too_strong(*given):
        (samples := real(*given))[0].row["defocus"] = 0.2
        return samples

    with monkeypatch.context() as patch:
        patch.setattr(synthesis.Synthesis, "samples", with_a_value_that_is_now_too_strong)
        folder = run("--text 警察 -c 1 -rsd 0 --size 24 --defocus 0.001").folder
    made_by(folder, glyphmill_version="0.3.0")
    assert float(run(f"render {folder}").column("defocus")[0]) < 0.2
    assert "defocus would have made the text hard" in run.err and "0.3.0, and a value was eased anew" in run.err


def test_a_value_that_is_set_from_a_range_stays_the_same_for_each_writer(run):
    run("--text mill --count 24 --writers 3 --letter_spacing 0.1 --font notosans.ttf -rsd 0")
    again = run("render out/set1 --set letter_spacing=0.1,0.3")
    assert len(set(zip(again.column("writer"), again.column("letter_spacing"), strict=True))) == 3
    assert len(set(again.column("letter_spacing"))) == 3
