"""Labels and whole sets, read from Python."""

import subprocess
import sys

import numpy as np
import pytest
from PIL import Image

from glyphmill import Arrays, Episodes, GlyphmillError, Synthesizer, load_arrays, read_labels
from tests.support import STORED, Dataset

AWKWARD = ["NA", "007", "1e5", "None", "nan", "=1+1", '"a"', "1.50", "True"]


def written(folder, **options):
    samples = Synthesizer(**{"random_seed": 0, "ensure_square_layout": True} | options)
    return samples, samples.write(output_dir=folder, nb_processes=1)


@pytest.mark.parametrize("texts", [AWKWARD, ["7", "12", "1.5"]])
def test_labels_come_back_intact(tmp_path, texts):
    options = {"text": texts, "count": 18, "rotation": (-5, 5), "blur": 0.5, "chance": "blur=0.5", "size": 64}
    samples, folder = written(tmp_path, **options)
    rows = read_labels(folder)
    assert [row["text"] for row in rows] == load_arrays(folder)["text"].tolist() == texts * (18 // len(texts))
    assert [row["rotation"] for row in rows] == [sample.row["rotation"] for sample in samples]
    assert {row["blur_radius"] for row in rows} == {None, 0.5}
    for row, cells in zip(rows, Dataset(folder).rows, strict=True):
        assert ["", *row] == list(cells)
        for name, value in row.items():
            assert cells[name] == ("" if value is None else str(value)) or float(cells[name]) == value
    assert read_labels(str(folder), "text")[1] == {"text": texts[1]}


@pytest.mark.parametrize(
    ("options", "mode"),
    [
        ({"preset": "meta5-31", "count": 1, "chance": "blur=0.5"}, "RGB"),
        ({"image_mode": "L"}, "L"),
        ({"image_mode": "1"}, "L"),
        ({"image_mode": "P", "random_stroke_fill": True}, "RGB"),
        ({"extension": "jpg"}, "RGB"),
    ],
)
def test_arrays_of_a_recipe_and_of_its_files_agree(tmp_path, options, mode):
    samples, folder = written(tmp_path, **options)
    dataset = Dataset(folder)
    assert samples.columns == dataset.columns[1:]
    drawn, stored = (load_arrays(source, samples.columns[1:]) for source in (samples, folder))
    files = [np.atleast_3d(Image.open(folder / "data" / name).convert(mode)) for name in dataset.column("image_name")]
    assert np.array_equal(drawn.images, files)
    assert np.array_equal(stored.images, files)
    for name in samples.columns[1:]:
        np.testing.assert_array_equal(drawn[name], stored[name], name, strict=True)


def test_workers_give_the_same_arrays():
    samples = Synthesizer(preset="fake-mnist", count=60, random_seed=0)
    alone, shared = (load_arrays(samples, "rotation", nb_processes=count) for count in (1, 2))
    assert np.array_equal(alone.images, shared.images)
    sevens = shared.select(shared["text"] == "7")
    assert sevens["rotation"].tolist() == [sample.row["rotation"] for sample in samples.take(range(420, 480))]


def test_take_gives_the_samples_of_iteration():
    samples = Synthesizer(preset="meta4-31", count=2, random_seed=0)
    every, wanted = list(samples), [5, -1, 5, np.int64(40)]
    assert [(s.row, s.image) for s in samples.take(wanted)] == [(every[at].row, every[at].image) for at in wanted]
    assert samples.take([]) == []
    with pytest.raises(IndexError):
        samples.take([0, 62])


def test_varying_widths_need_a_size():
    samples = Synthesizer(text=["i", "wide"], count=2)
    with pytest.raises(GlyphmillError, match="ensure_square_layout, or give load_arrays a size"):
        load_arrays(samples)
    assert load_arrays(samples, size=(16, 40), mode="L").images.shape == (2, 16, 40, 1)


def test_refusals(tmp_path):
    samples, folder = written(tmp_path)
    with pytest.raises(GlyphmillError, match="the limit is 4,294,967,296"):
        load_arrays(Synthesizer(count=10**9, ensure_square_layout=True))
    for source in (samples, folder):
        with pytest.raises(GlyphmillError, match="Did you mean font_file"):
            load_arrays(source, "fontfile")
    with pytest.raises(GlyphmillError, match="size is a number"):
        load_arrays(samples, size=2.5)
    with pytest.raises(GlyphmillError, match="one value for each"):
        Arrays(np.zeros((2, 1, 1, 1), np.uint8), {"text": np.array(["a"])})
    damaged = sorted((folder / "data").iterdir())[3]
    damaged.write_bytes(damaged.read_bytes()[:60])
    with pytest.raises(GlyphmillError, match=f"{damaged.name} changed after"):
        load_arrays(folder)


def test_a_folder_of_omniprints_datasets(tmp_path):
    for name, texts in (("digits", "01"), ("letters", "ab")):
        (tmp_path / name / "data").mkdir(parents=True)
        (tmp_path / name / "label").mkdir()
        lines = ["\timage_name\ttext\tunicode_code_point\tfont_file\tperspective_params\trotation\n"]
        for at, text in enumerate(texts * 3):
            Image.new("RGB", (8, 8), (ord(text), at, 0)).save(tmp_path / name / "data" / f"{name}_{at}.png")
            lines.append(f'{at}\t{name}_{at}.png\t{text}\t{ord(text)}\ta.ttf\t"[1. 0.\n 2.]"\t{at}e-05\n')
        (tmp_path / name / "label/raw_labels.csv").write_text("".join(lines))
    episode = Episodes(tmp_path, 4, 1, 1, split="all", nearest="rotation")[0]
    assert list(map(chr, episode.query[:, 0, 0, 0])) == episode.classes[episode.query_labels].tolist()
    assert episode.query_columns["rotation"] == pytest.approx(episode.query[:, 0, 0, 1] * 1e-5)


def test_a_dataset_of_the_first_format():
    folder = STORED / "dataset-1-characters"
    assert load_arrays(folder, size=8)["text"].tolist() == Dataset(folder).column("text")


def test_all_but_the_tensors_works_without_torch():
    script = """if True:
        import sys
        sys.modules["torch"] = None
        import glyphmill
        samples = glyphmill.Synthesizer(preset="meta3-31", count=2)
        print(glyphmill.Episodes(samples, queries=1)[0].query.shape, glyphmill.FreshEpisodes(samples)[0].query.shape)
        import glyphmill.torch
    """
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert result.stdout == "(5, 32, 32, 3) (25, 32, 32, 3)\n"
    assert result.stderr.endswith("pip install torch\n")
