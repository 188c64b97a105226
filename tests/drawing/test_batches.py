"""What works on a batch gives just what works on one image does, so that a row's picture depends on no other row."""

import gc
import tracemalloc

import numpy as np
import pytest

import glyphmill
from glyphmill.drawing.outline_batch import OutlineBatch
from glyphmill.freetype_text_generator import Face, bounds, rasterize
from glyphmill.outline import join
from tests.support import FONTS

MIXED = {"chance": {"perspective": 0.5, "blur": 0.7, "pre_elastic": 0.6}, "size": (20, 23), "blur": (0.2, 2.5)}


@pytest.mark.filterwarnings("ignore:--fonts_per_text")
@pytest.mark.parametrize(
    "recipe",
    [{"preset": name} for name in ("meta3", "meta5", "digits", "scene", "handwriting", "iiit-hws")]
    + [{"preset": "meta5", "chance": {"foreground_image": 0.5, "outline": 0.5}}]
    + [{"preset": "meta3", **MIXED}, {"preset": "meta3", "gaussian_prior_resizing": (10, 60)}],
)
def test_samples_drawn_together_are_those_drawn_alone(recipe):
    samples = glyphmill.Synthesizer(random_seed=3, **recipe)
    for index, together in zip(range(0, 2400, 100), samples.take(range(0, 2400, 100)), strict=True):
        alone = samples[index]
        assert str(together.row) == str(alone.row)
        assert np.array_equal(together.pixels, alone.pixels)
        assert np.array_equal(together.mask_pixels, alone.mask_pixels)


def test_text_that_is_too_small_gives_way_in_a_batch_as_it_does_alone():
    harsh = {"size": 32, "rotation": (0, 50), "defocus": (0, 0.1)}
    samples = glyphmill.Synthesizer(preset="scene", random_seed=0, count=60, **harsh)
    together = list(samples)
    assert 3 < sum(sample.redrawn for sample in together) < 40 and any(sample.eased for sample in together)
    for index, sample in enumerate(together):
        alone = samples[index]
        assert (str(sample.row), sample.redrawn, sample.eased) == (str(alone.row), alone.redrawn, alone.eased)
        assert np.array_equal(sample.pixels, alone.pixels)


def test_a_batch_measures_and_fills_outlines_of_any_length():
    face, random = Face(FONTS / "notosans.ttf"), np.random.default_rng(1)
    glyphs = [face.load(face.glyph_index(letter)) for letter in "g&8S"]
    lengths = [1, 3, 40, 1, 1500, 2]  # past what is filled whole, and past FreeType's 16-bit counts
    outlines = [join([glyphs[at] for at in random.integers(0, 4, n)], random.random((n, 2))) for n in lengths]
    assert max(len(outline.tags) for outline in outlines) > 2**15
    batch, chosen = OutlineBatch(outlines), [5, 4, 2, 0]
    batch.scale_and_shift(20.0, 6.0, 6.0)
    sizes = [(at, *random.integers(40, 60, 2).tolist()) for at in chosen]
    boxes = np.transpose(batch.bounds(chosen))
    for (at, *size), coverage in zip(sizes, batch.rasterize(sizes), strict=True):
        moved = outlines[at].moved(outlines[at].points * 20 + 6)
        assert tuple(boxes[at]) == bounds(moved)
        assert coverage.any() and np.array_equal(coverage, rasterize(moved, *size))


def test_a_kept_sample_does_not_keep_its_batch_in_memory():
    given = {"font": "notosans.ttf", "size": 64, "blur": (0, 1), "rotation": (0, 9), "random_seed": 0}
    samples = glyphmill.Synthesizer(text="word", count=128, **given)
    tracemalloc.start()
    kept = samples.take(range(128))[5]
    own = kept.pixels.nbytes
    gc.collect()
    held = tracemalloc.get_traced_memory()[0]
    del kept
    held -= tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert own < held < 5 * own


def with_plugin(folder, stage, body):
    path = folder / f"own{len(list(folder.iterdir()))}.py"
    imports = "import numpy as np\nfrom glyphmill.stages import *\n"
    path.write_text(f"{imports}def transform(it: {stage}):\n    {body}\n    return it\n")
    samples = glyphmill.Synthesizer(text=["R", "g"], font="notosans.ttf", count=4, random_seed=0, plugin=[path])
    return [sample.image.tobytes() for sample in samples]


@pytest.mark.parametrize(
    ("stage", "usual", "unusual"),
    [
        ("Outline", "it = it.moved(it.points * 2)", "it = it.moved(np.asfortranarray(it.points * 2))"),
        ("Outline", "it = it.moved(it.points * (2, 1))", "it.points[:, 0] *= 2"),
        ("Frame", "it.corners = (0.2, 0, 1, 0, 0, 1, 1, 1)", "it.corners = np.array([0.2, 0, 1, 0, 0, 1, 1, 1])"),
        ("Frame", "it.margins = (0.2,) * 4", "it.margins = np.full(4, 0.2)"),
        ("Layers", "it.coverage = it.mask = it.mask // 2", "it.coverage = it.mask = it.mask // 2 + 0.2"),
        ("Layers", "it.background = Colour(255, 255, 255)", "it.background = np.full((*it.mask.shape, 3), 300.0)"),
    ],
)
def test_how_a_plugin_holds_its_numbers_makes_no_difference(tmp_path, stage, usual, unusual):
    assert with_plugin(tmp_path, stage, usual) == with_plugin(tmp_path, stage, unusual)


def test_a_plugin_with_too_few_corners_is_named(tmp_path):
    with pytest.raises(glyphmill.GlyphmillError, match=r"own0\.py.*corners must be 8"):
        with_plugin(tmp_path, "Frame", "it.corners = (0, 0, 1, 1)")


@pytest.mark.parametrize("body", ["it.font_size = 0", "it.corners = (0,) * 8", "it.anchor = np.nan"])
def test_a_plugins_frame_that_can_hold_no_text_is_refused(tmp_path, body):
    with pytest.raises(glyphmill.GlyphmillError, match=r"own0\.py failed.*(room for the text|convex|finite)"):
        with_plugin(tmp_path, "Frame", body)
