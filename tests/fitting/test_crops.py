"""Crops are read as people keep them, and measured."""

import errno
from pathlib import Path

import numpy as np
import pytest
from PIL import ExifTags, Image

from glyphmill import GlyphmillError, GlyphmillWarning, Synthesizer
from glyphmill.fitting import crops as reading
from glyphmill.fitting.crops import read_crops
from glyphmill.fitting.looks import Eye
from glyphmill.fitting.measures import has_light_ink, measure
from tests.fitting.support import bars, saved


@pytest.mark.parametrize("slope", [-0.6, 0, 0.3, 1])
def test_measures_of_plain_bars(slope):
    found = measure(bars(slope), light_ink=False)
    assert found["slant"] == pytest.approx(slope, abs=0.06)
    assert (found["ink"], found["paper"], found["noise"]) == pytest.approx((40, 220, 0), abs=3)
    assert found["above_and_below"] == pytest.approx(0.25, abs=0.025)
    assert measure(255 - bars(slope), light_ink=True)["stroke"] == found["stroke"]
    assert has_light_ink(255 - bars(slope)) and not has_light_ink(bars(slope))


def test_rules_and_slivers_are_told_from_the_writing():
    clean, marked = bars(), bars().copy()
    marked[43], marked[:4, 10:30] = 120, 40
    before, after = measure(clean, False), measure(marked, False)
    assert (before["ruled"], before["slivers"], after["ruled"], after["slivers"]) == (0, 0, 1, 1)
    assert (after["above_and_below"], after["beside"]) == (before["above_and_below"], before["beside"])


def test_any_picture_has_finite_features():
    random = np.random.default_rng(0)
    shapes = [(*random.integers([6, 6], [60, 120]), 3) for _ in range(60)]
    images = [(255 * (random.random(shape) < random.choice([0, 0.01, 0.5, 1]))).astype(np.uint8) for shape in shapes]
    for light_ink in (True, False):
        assert np.isfinite(Eye(images, [None, "Ab 1", "."] * 20, light_ink).real.features).all()


def test_every_way_of_saving_a_crop_reads_the_same(tmp_path):
    grey = bars(0.5, ink=0, paper=255)[..., 0]
    image, turned = Image.fromarray(grey), Image.Exif()
    turned[ExifTags.Base.Orientation] = 6
    (tmp_path / "a/b").mkdir(parents=True)
    image.convert("P").save(tmp_path / "a/b/palette.PNG")
    image.convert("CMYK").save(tmp_path / "a/cmyk.tif")
    image.save(tmp_path / "a/plain.pgm")
    for suffix in ("png", "tif"):
        image.transpose(Image.Transpose.ROTATE_90).save(tmp_path / f"turned.{suffix}", exif=turned)
    Image.fromarray(grey.astype(np.uint16) * 257).save(tmp_path / "sixteen.png")
    Image.fromarray(grey.astype(np.uint16) * 16).save(tmp_path / "twelve.tif")
    Image.fromarray(grey.astype(np.float32) / 255).save(tmp_path / "float.tif")
    Image.fromarray(np.dstack([0 * grey, 255 - grey])).save(tmp_path / "alpha.png")
    crops, _ = read_crops(tmp_path)
    assert [abs(crop.pixels[..., 1] - grey.astype(int)).max() <= 1 for crop in crops] == [True] * 9

    light = saved(tmp_path / "light", [np.dstack([0 * grey + 255, 255 - grey])] * 5)
    assert (read_crops(light)[0][0].pixels[..., 0] == 255 - grey).all()


def test_unusable_files_are_named_and_left_out(tmp_path):
    noise = np.random.default_rng(0).normal(200, 6, (48, 160)) + np.linspace(-20, 20, 160)
    saved(tmp_path, [*[bars()] * 4, bars(ink=195), noise.astype(np.uint8), bars(ink=220), bars()[:3]])
    (tmp_path / "cut.png").write_bytes((tmp_path / "0.png").read_bytes()[:90])
    (tmp_path / "notes.txt").write_text("not an image")
    Image.fromarray(255 - bars()).save(tmp_path / "0_mask.png")
    with pytest.warns(GlyphmillWarning, match=r"2 blank \(5.png, 6.png\); 1 damaged.*cut.png.*1 too small.*7.png"):
        assert len(read_crops(tmp_path)[0]) == 5
    (tmp_path / "1.png").unlink()
    with pytest.raises(GlyphmillError, match=r"needs 5 crops .* has 4\. Left out: 2 blank"):
        read_crops(tmp_path)


def test_a_file_that_may_not_be_read_is_left_out(tmp_path, monkeypatch):
    def guarded(path, *arguments, usual=Path.open):
        if path.name == "5.png":
            raise PermissionError(errno.EACCES, "Permission denied")
        return usual(path, *arguments)

    saved(tmp_path, [bars()] * 6)
    monkeypatch.setattr(Path, "open", guarded)
    with pytest.warns(GlyphmillWarning, match=r"1 unreadable: Permission denied \(5.png\)"):
        assert len(read_crops(tmp_path)[0]) == 5


def test_only_a_sample_is_opened_and_it_is_from_all_through(tmp_path, monkeypatch):
    monkeypatch.setattr(reading, "MOST_CROPS", 10)
    crops, found = read_crops(saved(tmp_path, [bars(paper=paper) for paper in range(150, 250)]))
    assert (len(crops), found) == (10, 100)
    assert np.ptp([crop.pixels[0, 0, 0] for crop in crops]) > 50


@pytest.mark.parametrize("format", ["folder", "webdataset"])
def test_a_dataset_gives_its_images_and_not_its_masks(tmp_path, format):
    samples = Synthesizer(text="mill", count=8, rotation=(-9, 9), output_mask=True, format=format, random_seed=0)
    crops, _ = read_crops(samples.write(output_dir=tmp_path, nb_processes=1))
    assert sorted(crop.pixels.tobytes() for crop in crops) == sorted(sample.image.tobytes() for sample in samples)
