"""An option that leaves out every font for a text is named, with a way on that works."""

import re

import pytest

from glyphmill import GlyphmillError, Synthesizer


@pytest.mark.parametrize("texts", [{"dict": "hebrew"}, {"text": "שלום"}, {"dict": ["hebrew", "thai_consonants"]}])
def test_a_split_that_leaves_no_font_offers_one_that_suits_the_script(texts):
    with pytest.raises(GlyphmillError, match=r"^--font_split test leaves no font") as refusal:
        Synthesizer(**texts, font_split="test")
    shares, parts = re.search(r"--font_split_shares (\S+): it gives fonts to (.*?)\.", str(refusal.value)).groups()
    families = [
        {
            sample.row["family_name"]
            for sample in Synthesizer(**texts, font_split=part, font_split_shares=shares, size=8)
        }
        for part in re.split(", | and ", parts)
    ]
    assert "test" in parts and "train" in parts and len(set().union(*families)) == sum(map(len, families))


def test_a_script_of_one_family_cannot_be_split_by_font(run):
    line = "--dict n_ko_letters --font notosansnko notosans --count 30 --size 8"
    refusals = [run.err for part in ("train", "test") if run.status(f"{line} --font_split {part} -p 1")]
    assert "the 1 font family" in refusals[0] and "No --font_split_shares" in refusals[0]
    advice = re.search(r"(--image_split \S+) without --font_split", refusals[0])[1]
    assert "train" in run(f"{line} {advice}").column("image_split")


def test_only_the_option_at_fault_is_blamed(run):
    assert "--font_split" not in run.refused("--text 中 --font notosans notoserif kalam --font_split train")
    message = run.refused("--dict hebrew --font_category monospace --exclude_fonts kalam")
    assert "--font_category monospace leaves no font" in message and "--exclude_fonts" not in message
