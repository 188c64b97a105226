"""The fonts for a recipe's texts. Where an option has left out all that could draw them, the message says so first."""

import copy
import warnings
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from typing import Any

from glyphmill.errors import GlyphmillError, GlyphmillWarning, counted
from glyphmill.font_library.families import DEFAULT_SHARES, family_key, part_of
from glyphmill.font_library.matching.coverage import Coverage, members
from glyphmill.font_library.matching.matcher import FontMatcher
from glyphmill.font_library.opening import font_at
from glyphmill.font_library.recipe_fonts import select_fonts
from glyphmill.sampling.label_rules import FindFont
from glyphmill.stages import Style
from glyphmill.text.sources.kind_texts import KindTexts
from glyphmill.typesetting.glyphs import FontAt
from glyphmill.typesetting.paragraphs import set_block
from glyphmill.typesetting.runs import SetSpan
from glyphmill.values import SPLITS, Row

NARROWING = ("font_split", "font_category", "exclude_fonts")
_SHARES_TRIED = 3
Shares = tuple[int, int, int]


def fonts_for(texts: KindTexts, options: Mapping[str, Any]) -> FontMatcher:
    """It also takes out of the texts what no font can draw."""
    try:
        return _matched(texts, options)
    except GlyphmillError:
        if not (narrowing := [name for name in NARROWING if name in options]):
            raise
        select_fonts(_without(options, ["font_split"]))  # A mistyped name has its own message.
        for names in [*([name] for name in narrowing), narrowing]:
            if _can_draw(texts, wider := _without(options, names)):
                break
        else:
            raise
    flags = " and ".join(f"--{name} {_spelled(options[name])}" for name in names)
    lead = f"{flags} {'leaves' if len(names) == 1 else 'leave'} no font for some of these texts."
    if names != ["font_split"]:
        raise GlyphmillError(f"{lead} Without {' and '.join(f'--{name}' for name in names)}, they can be drawn.")
    raise GlyphmillError(f"{lead} {_another_split(texts, options, wider)}")


def plain_width(row: Row, find_font: FindFont, language: str | None) -> float:
    """In ems, of the row's one line in the row's fonts."""

    def at(name: str, face: int | None, weight: float, axes: str | None) -> FontAt:
        file = find_font(name, face or 0).file
        return font_at(file, face, weight, axes)

    font = at(row["font_file"], row.get("font_face"), row["font_weight"], row.get("font_axes"))
    spans = row.get("fallback_fonts") or ()
    others = [SetSpan(own.start, own.end, at(own.file, own.face, own.weight, own.axes)) for own in spans]
    return set_block(row["text"], font, others, Style(language))[0].width


def _matched(texts: KindTexts, options: Mapping[str, Any]) -> FontMatcher:
    fonts = FontMatcher(select_fonts(options), texts.characters, texts.has_words, options, texts.is_open_ended)
    texts.heed_fonts(fonts.share_with)
    texts.keep_drawable(fonts.why_not, fonts.draws_everything)
    return fonts


def _without(options: Mapping[str, Any], names: Sequence[str]) -> dict[str, Any]:
    return {name: value for name, value in options.items() if name not in names}


def _can_draw(texts: KindTexts, options: Mapping[str, Any]) -> bool:
    try:
        with warnings.catch_warnings(action="ignore", category=GlyphmillWarning):
            _matched(copy.copy(texts), options)
    except GlyphmillError:
        return False
    return True


def _another_split(texts: KindTexts, options: Mapping[str, Any], unsplit: Mapping[str, Any]) -> str:
    """Shares under which the families of these texts' scripts are spread over the parts. They are tried first."""
    fonts = select_fonts(unsplit)
    characters = sorted(character for character in texts.characters if character.isalnum()) or sorted(texts.characters)
    able = set(map(Coverage(fonts, characters, options.get("language")).able, characters)) - {0}
    groups = {frozenset(family_key(fonts[at]) for at in members(own)) for own in able}
    asked, wanted = options["font_split"], options.get("font_split_shares", DEFAULT_SHARES)
    lead = ""
    if absent := [own for own in groups if all(part_of(family, wanted) != asked for family in own)]:
        families = counted(min(map(len, absent)), "font family", "font families")
        lead = f"That part holds none of the {families} for their script. "
    for parts in (SPLITS, ("train", "test" if asked == "train" else asked)):
        for shares in islice(_covering(groups, parts, wanted), _SHARES_TRIED):
            if all(_can_draw(texts, {**options, "font_split": part, "font_split_shares": shares}) for part in parts):
                return (
                    f"{lead}For a split that suits their script, add --font_split_shares {','.join(map(str, shares))}"
                    f": it gives fonts to {', '.join(parts[:-1])} and {parts[-1]}. Use the same shares for every part."
                )
    return (
        f"{lead}No --font_split_shares gives both training and another part a font for each. Give more families "
        "with --font_dir, or hold out images in place of fonts: --image_split 80,10,10 without --font_split."
    )


def _covering(groups: set[frozenset[str]], parts: Sequence[str], wanted: Sequence[float]) -> Iterator[Shares]:
    """Percentages that give each of these parts a family of each group, nearest to those wanted first."""
    # The least share for training that would put the family there.
    needs = {
        family: next((share for share in range(100) if part_of(family, (share, 0, 100 - share)) == "train"), 100)
        for family in frozenset().union(*groups)
    }
    places = {frozenset(map(needs.__getitem__, group)) for group in groups}
    every = [(train, check, 100 - train - check) for train in range(101) for check in range(101 - train)]
    every.sort(key=lambda own: sum((a - 100 * b / sum(wanted)) ** 2 for a, b in zip(own, wanted, strict=True)))
    for shares in every:
        first, second = shares[0], shares[0] + shares[1]
        if all({SPLITS[(at > first) + (at > second)] for at in own}.issuperset(parts) for own in places):
            yield shares


def _spelled(value: str | Sequence[str]) -> str:
    return value if isinstance(value, str) else " ".join(value)
