"""The page of `fonts audit`: its specimens, and the lines that it offers for a verdict file."""

import base64
import html
import io
import re
from pathlib import Path
from string import ascii_lowercase, ascii_uppercase

import numpy as np
from PIL import Image

from glyphmill.font_library.loading import bundled_fonts, examine_fonts, font_files
from glyphmill.font_library.specimens.pictures import outlines, pictures, sample_texts
from tests.font_builder import NOTHING, borrowed, build, disguised, glyph_name, honest, save, save_collection
from tests.support import cropped, ink, one, overlap


def audited(run, flags):
    assert run.status(f"fonts audit {flags}") == 0, run.err
    return Path("font-audit.html").read_text("utf-8")


def blocks(page, table):
    return [html.unescape(block) for block in re.findall(rf"<pre>(\[{table}\].*?)</pre>", page, re.DOTALL)]


def capitals(family):
    return build(honest() | disguised(ascii_lowercase, ascii_uppercase), family)


def faces(folder, verdicts=None):
    return [font for file in examine_fonts(font_files(Path(folder)), verdicts) for font in file.faces]


def test_the_lines_overrule_just_what_they_stand_under(run, tmp_path):
    awkward = save(Path('fonts/ça "va" #2.ttf'), capitals("One"))
    save_collection(Path("fonts/pair.ttc"), [capitals("Two"), capitals("Three")])
    assert all(font.findings for font in faces("fonts"))
    page = audited(run, "fonts")
    assert html.escape(str(tmp_path / awkward)) in page
    (file,) = set(re.findall('class="verdicts">(.*?)<', page))
    first_face, _, single = blocks(page, "keep")
    assert single == '[keep]\n"ça \\"va\\" #2.ttf" = "a-z"\n'
    Path(file).write_text(first_face + single, "utf-8")
    assert [bool(font.findings) for font in faces("fonts")] == [False, True, False]


def test_a_font_that_is_left_out_comes_back_and_a_named_verdict_file_is_the_one_to_use(run, tmp_path):
    greek = "αβγδεζηθικλμξπρστφχψωΓΔΘΛΞΠΣΦΨΩ" * 2
    save(Path("fonts/liar.ttf"), disguised(ascii_lowercase + ascii_uppercase, greek))
    (named := Path("mine.toml")).write_text("")
    assert faces("fonts")[0].is_left_out
    page = audited(run, "fonts --font_verdicts mine.toml")
    assert f'class="verdicts">{tmp_path / named}<' in page and not blocks(page, "reject")
    named.write_text(blocks(page, "keep")[0])
    assert not faces("fonts", named)[0].is_left_out


def test_a_specimen_is_shaped_as_a_run_shapes_it(run):
    """As in Nastaliq, the mapped glyph is empty and a rule puts another in its place."""
    rule = f"feature ccmp {{ sub {glyph_name('ء')} by {glyph_name(chr(0xE000))}; }} ccmp;"
    path = save(Path("shaped.ttf"), build({"ء": NOTHING, "\ue000": borrowed("ء", "cairo.ttf")}, features=rule))
    Path("font-verdicts.toml").write_text('[reject]\n"shaped.ttf" = "U+E000"')
    (data,) = re.findall('<img alt="ء".*?base64,(.*?)"', audited(run, str(path)))
    specimen = 1 - np.asarray(Image.open(io.BytesIO(base64.b64decode(data))).convert("L")) / 255
    assert overlap(cropped(specimen), cropped(ink(one("ء", font=str(path))))) > 0.7


def test_a_fault_of_words_is_shown_by_words(run):
    font = build(honest())
    font["hmtx"].metrics = {name: (150, bearing) for name, (_, bearing) in font["hmtx"].metrics.items()}
    page = audited(run, str(save(Path("fonts/piled.ttf"), font)))
    assert "pile up" in page and "<figcaption>abcdefg</figcaption>" in page
    Path("fonts/font-verdicts.toml").write_text("".join(blocks(page, "keep")))
    assert not faces("fonts")[0].findings


def test_every_bundled_font_has_a_specimen_with_words_where_its_script_needs_them():
    shown = {}
    for font in bundled_fonts():
        shown[font.name] = " ".join(texts for texts, _ in pictures(outlines(font, sample_texts(font)), apart=False))
    assert all(shown.values())
    assert "كتاب" in shown["cairo.ttf"] and "๓" in shown["notosansthai.ttf"]
