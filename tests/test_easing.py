"""The column `eased`, and the warning of a run that has it."""

import warnings

import pytest

from glyphmill import GlyphmillWarning, Synthesizer

BLURRED = {"text": "minimum", "font": "notosans.ttf", "blur": (0.0, 4.0), "count": 6, "random_seed": 0}
FLAGS = "--text minimum --font notosans.ttf --blur 0.0 4.0 --grid rotation=0,1 --count 6 --random_seed 0"


def asked_and_drawn(**options):
    samples = Synthesizer(**options, grid="rotation=0,1")
    with pytest.warns(GlyphmillWarning, match="`eased` marks them"):
        return samples.source.sampler.rows(range(len(samples))), [sample.row for sample in samples]


def test_the_cell_names_the_columns_that_were_changed():
    asked, drawn = asked_and_drawn(**BLURRED)
    weakened = [was["blur_radius"] != now["blur_radius"] for was, now in zip(asked, drawn, strict=True)]
    assert [row["eased"] for row in drawn] == ["blur_radius" if own else None for own in weakened]
    assert len(set(weakened)) == 2


def test_the_noise_is_kept_when_the_hand_is_eased():
    asked, drawn = asked_and_drawn(preset="digits", count=12, random_seed=0)
    assert [row["noise_seed"] for row in asked] == [row["noise_seed"] for row in drawn]
    assert all(was[n] != now[n] for was, now in zip(asked, drawn, strict=True) for n in (now["eased"] or "").split())


def test_a_row_that_took_the_place_of_another_says_so():
    asked, drawn = asked_and_drawn(**BLURRED | {"blur": None, "size": (4, 8)})
    swapped = [was["noise_seed"] != now["noise_seed"] for was, now in zip(asked, drawn, strict=True)]
    assert [row["eased"] for row in drawn] == ["redrawn" if own else None for own in swapped]


def test_a_silent_run_warns_once_and_render_keeps_the_cells(run):
    made = run(f"{FLAGS} --silent", "first")
    eased = sum(map(bool, made.column("eased")))
    (warning,) = run.err.splitlines()
    assert f"{eased} of 12 images" in warning
    assert f"blur_radius in {eased}." in warning
    assert "--as_asked" in warning

    assert run("render out/first").column("eased") == made.column("eased")


def test_a_resumed_run_counts_the_rows_from_before(run):
    run(FLAGS, "first")
    warning = run.err
    run(f"{FLAGS} --resume", "first")
    assert run.err == warning != ""


def test_nothing_is_said_when_nothing_was_eased(run):
    assert set(run("--text minimum --grid rotation=0,1 --count 3").column("eased")) == {""}
    assert not run.err


def test_python_is_warned_once_by_iterating_and_by_each_write(tmp_path):
    samples = Synthesizer(**BLURRED, grid="rotation=0,1")
    with warnings.catch_warnings(record=True, action="always") as caught:
        assert len([*samples, *samples, *samples[:]]) == 36
        assert len(caught) == 1
        samples.write(output_dir=tmp_path, nb_processes=1)
    assert [str(caught[0].message)] * 2 == [str(own.message) for own in caught]


def test_the_causes_that_are_reported_are_those_of_the_recipe():
    vertical = Synthesizer(text="word", direction="vertical", next_lines=1, size=96, random_seed=0)[0]
    assert vertical.row["next_lines"] is None and vertical.eased == ()
    signs = Synthesizer(preset="scene", language="ar", count=40, random_seed=0)
    causes = {cause for sample in signs for cause in sample.eased}
    assert "reshaping the letters" in causes and "the hand or the pen" not in causes
