import random
import string

import cv2
import numpy as np
import pytest

from glyphmill import Synthesizer
from glyphmill.drawing.attempts import Easing, until_done
from glyphmill.report.coverage import Coverage
from glyphmill.typesetting.movement.hand import Hand
from glyphmill.typesetting.movement.paths import Targets, followed
from glyphmill.typesetting.movement.plans import plans_of
from tests.support import border, ink, ink_box


def written(text, count=1, **options):
    defaults = {"size": 96, "padding": 0.1, "pen_width": 0.1, "movement_habits": (0, 9999), "random_seed": 0}
    return list(Synthesizer(text=text, count=count, **defaults | options))


def pieces(sample):
    return cv2.connectedComponents((ink(sample) > 0.2).view(np.uint8))[0] - 1


def path(points, stops=(), haste=0, roundness=1.5):
    places = np.arange(len(points))
    targets = Targets(np.array(points, complex), np.isin(places, stops), places == 0, 0 * places)
    return followed(targets, haste, roundness)


def test_a_calm_pen_meets_every_target_and_comes_back_the_same_way():
    points = path(targets := [0, 1 + 1j, 2, 3 + 2j]).points
    assert all(abs(points - target).min() < 1e-9 for target in targets)
    assert np.array_equal(points, points[::-1])


def test_four_targets_make_a_circle_which_haste_shrinks():
    ring = [1j**turn for turn in range(9)]
    calm, hasty = (abs(path(ring, haste=haste, roundness=1.66).points[6:18]) for haste in (0, 0.2))
    assert calm == pytest.approx(1, abs=0.01) and (hasty < 0.9).all()


def test_a_stop_makes_a_corner_between_two_straight_strokes():
    contours = path([1j, 0, 1], stops=[1])
    first, second = np.split(contours.points, contours.ends[:1] + 1)
    assert len(contours.ends) == 2 and not first.real.any() and not second.imag.any()


def test_every_character_has_a_form_that_is_read_alone_in_script_and_in_print():
    for character in string.ascii_letters + string.digits + "éçñüß":
        alone = [plan.commonness for plan in plans_of(character) if not plan.needs_a_word]
        assert all(map(sum, zip(*alone, strict=True))) and alone, character


@pytest.mark.parametrize("text", ["ď", "ģ", "ế", "ł", "дом", "a&b", "\u0301"])
def test_what_has_no_plan_is_not_guessed(text):
    assert not Hand(0, 1, 0, 0, 0, 0).writes(text)


def test_letters_keep_their_heights_in_any_hand():
    for number in range(60):
        glyphs = Hand(number, number % 11 / 10, 0.2, 0.12, 0, number).glyphs("nhn npn", 0, 7, 0, 0)
        n, h, _, other, p, _ = (glyph.outline.points[:, 1] for glyph in glyphs if glyph.outline)
        assert h.max() > n.max() + 0.08 and p.min() < other.min() - 0.08


def test_a_running_hand_joins_what_print_keeps_apart():
    joined, printed = (written("mummy", 8, movement_cursive=share) for share in (1, 0))
    assert np.mean(list(map(pieces, joined))) < 2 and np.mean(list(map(pieces, printed))) > 4


def test_a_writer_keeps_forms_that_another_has_not():
    def shapes(habits, seed):
        glyphs = Hand(habits, 0.5, 0, 0, 0, seed).glyphs(string.ascii_uppercase, 0, 26, 0, 0)
        return np.array([len(glyph.outline.points) for glyph in glyphs])

    same, other = (np.mean([shapes(at, 1) == shapes(at + step, 2) for at in range(20)]) for step in (0, 100))
    assert same > other + 0.08


def test_a_text_that_the_hand_cannot_write_is_the_fonts_and_its_row_says_so():
    by_hand, by_font = written(["mill", "дом"], 2, movement_cursive=1)
    assert by_hand.row["movement_cursive"] == 1 and by_font.row["movement_cursive"] is None
    assert by_hand.row["family_name"] is None and by_font.row["family_name"]
    assert by_font.image == written(["mill", "дом"], 2, movement_habits=None)[1].image


def test_named_fonts_replace_a_presets_movement():
    assert "movement_cursive" in Synthesizer(preset="handwriting", text="mill").columns
    assert "movement_cursive" not in Synthesizer(preset="handwriting", text="mill", font="caveat.ttf").columns


def test_a_false_start_lies_between_the_words_and_in_no_box():
    struck = 0
    for sample in written("old mill", 12, movement_corrections=1):
        first, second = (np.array(word["polygon"])[:, 0] for word in sample.boxes["words"])
        left, _, right, _ = ink_box(ink(sample))
        assert first.min() <= left + 1 and second.max() >= right - 1
        struck += ink(sample)[:, int(first.max()) + 2 : int(second.min()) - 2].sum() > 200
    assert 2 <= struck <= 10


def test_a_writer_prints_capitals_in_a_row():
    def fonts(text):
        samples = Synthesizer(
            text=text, font=["sacramento.ttf", "patrickhand.ttf"], writers=20, count=20, random_seed=0
        )
        return {sample.row["font_file"] for sample in samples}

    assert fonts("the USA") == {"patrickhand.ttf"} and "sacramento.ttf" in fonts("The Mill")


def test_a_report_counts_no_font_for_what_the_hand_wrote():
    rows = [sample.row for sample in written(["mill", "дом"], 2, movement_cursive=1)]
    coverage = Coverage("text")
    coverage.add([{name: "" if value is None else str(value) for name, value in row.items()} for row in rows])
    assert [(font["file"], font["images"]) for font in coverage.fonts()] == [(rows[1]["font_file"], 1)]
    assert coverage.occurrences["l"] == 2


@pytest.mark.parametrize("layout", [{}, {"wrap": 6, "align": "justify"}, {"justify": 0.2}])
def test_any_text_with_plans_is_written_whole(layout):
    choose = random.Random(0)
    signs = string.ascii_letters + string.digits + "éÇñ.,:;!?'-()/%" + " " * 9
    texts = [".", "i", "a  b", "the old mill by the long river\nis shut up"]
    texts += [f"x{''.join(choose.choices(signs, k=choose.randrange(25)))}." for _ in range(12)]
    hand = {"movement_cursive": (0, 1), "movement_haste": 0.25, "movement_scatter": 0.18, "movement_corrections": 1}
    for sample in written(texts, len(texts), size=160, **hand, **layout):
        assert sample.row["movement_haste"] and not border(sample.mask).any()
        assert "".join(box["text"] for box in sample.boxes["words"]) == "".join(sample.row["text"].split())


def test_a_row_whose_pen_is_given_up_names_its_font():
    drawings = []

    def draw(pending):
        for drawing in pending:
            drawings.append(drawing)
            generator.draw([drawing])
            if len(drawings) == 1:
                drawing.outcome = Easing("the hand or the pen", {"pen_width": None})

    source = Synthesizer(text="mill", count=1, pen_width=0.1, movement_cursive=1, random_seed=0).source
    generator = source.generator
    (sample,) = until_done(draw, source.sampler.rows([0]), None)
    assert drawings[0].row["family_name"] is None
    assert sample.row["movement_cursive"] is None and sample.row["family_name"]


@pytest.mark.parametrize("change", ["movement_cursive=off", "pen_width=off"])
def test_a_row_that_is_drawn_again_in_its_font_names_it(run, change):
    dataset = run("--text mill -c 2 --pen_width 0.1 --movement_cursive 1 -rsd 0")
    assert not any(dataset.column("family_name"))
    assert all(run(f"render {dataset.folder} --set {change}").column("family_name"))
    assert not any(run(f"render {dataset.folder} --set rotation=3").column("family_name"))


@pytest.mark.parametrize(
    "idle",
    [
        {"text": "mill <u>on</u> a hill", "markup": True, "pen_width": 0.1, "movement_cursive": 1},
        {"text": "ii ii ii ii", "font": "oswald.ttf", "wrap": 3, "justify": 0.2},
    ],
)
def test_what_did_nothing_to_the_text_does_nothing_to_the_other_side_of_the_page(idle):
    samples = Synthesizer(count=3, size=64, show_through=0.2, random_seed=0, **idle)
    for sample in samples:
        assert sample.row.get("movement_cursive") is sample.row.get("justify") is None
        assert samples.render(sample.row).image == sample.image
