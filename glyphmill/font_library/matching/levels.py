"""Fonts as the levels of a factor. Each must draw the texts alone, since no other may stand in for it."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from glyphmill.errors import GlyphmillError, counted, some, warn
from glyphmill.font_library.font import Font
from glyphmill.font_library.matching.coverage import drawing_all
from glyphmill.font_library.matching.matcher import FontMatcher
from glyphmill.font_library.options import FIRST_FONT
from glyphmill.font_library.recipe_fonts import font_file
from glyphmill.randomness import Draws
from glyphmill.system.file_cache import digests_of
from glyphmill.value_types import checked_shares
from glyphmill.values import FONT

TEXTS_SHAPED = 64
_ENOUGH = 0.9  # of texts that can give way to others


class FontLevels:
    def __init__(
        self, matcher: FontMatcher, texts: Sequence[str], are_classes: bool, options: Mapping[str, Any]
    ) -> None:
        """`texts` are all the classes, or else examples."""
        self._matcher, self._in_a_grid = matcher, FONT in options.get("grid", ())
        shaped = texts[:: -(len(texts) // -TEXTS_SHAPED)]
        fonts = matcher.fonts if len(shaped) == len(texts) else drawing_all(matcher.fonts, texts)
        least = len(shaped) * (1 if are_classes else _ENOUGH)
        self.fonts = [font for font in fonts if sum(bool(matcher.cells_in(text, font)) for text in shaped) >= least]
        if options.get("font", [FIRST_FONT]) != [FIRST_FONT]:
            self.weights = self._of_files(
                options["font"], options.get("font_shares", [1.0] * len(options["font"])), texts
            )
            return
        if "font_shares" in options:
            if folders := [name for name in ("font_dir", "font_pack", "font_index") if name in options]:
                raise GlyphmillError(
                    f"Single fonts cannot be named or weighted together with --{folders[0]}. Leave it out, and name "
                    "each font by its path, as in font=my-fonts/a.ttf,my-fonts/b.ttf."
                )
            raise GlyphmillError("--font_shares weighs the files of --font, and none is given.")
        if not self.fonts:
            raise GlyphmillError("No one font draws all of these texts, as each level of the factor font must.")
        if "font_dir" in options and (left_out := [own.name for own in matcher.fonts if own not in self.fonts]):
            warn(f"Left out {counted(len(left_out), 'font')} that cannot draw all of the texts: {some(left_out)}.")
        self.weights = {font.name: 1.0 for font in self.fonts}

    def choose_columns(self, texts: Sequence[str], draws: Draws) -> dict[str, list[Any]]:
        """`font_file` is None where the text must give way. In a grid it does so for all of the fonts, or for none."""
        columns = self._matcher.columns_in(texts, [self.fonts[at] for at in draws.given[FONT].tolist()], draws)
        if self._in_a_grid and (lost := set(filter(self.lacking, set(texts)))):
            columns["font_file"] = [
                None if text in lost else own for text, own in zip(texts, columns["font_file"], strict=True)
            ]
        return columns

    def lacking(self, text: str) -> Font | None:
        """The first that does not draw it."""
        return next((font for font in self.fonts if not self._matcher.cells_in(text, font)), None)

    def _of_files(self, names: Sequence[str], shares: Sequence[float], texts: Sequence[str]) -> dict[str, float]:
        """A font that the user names is never left out. The faces of one file divide its share."""
        weights: dict[str, float] = {}
        able, of_files = set(self.fonts), defaultdict(list)
        for font in self._matcher.fonts:
            of_files[font.file.sha256].append(font)
        shares = checked_shares(shares, len(names), "font_shares", "font")
        digests = digests_of([font_file(Path(name)) for name in names])
        for name, share, digest in zip(names, shares, digests, strict=True):
            own = of_files[digest]
            if not (faces := [font for font in own if font in able]):
                text = next((text for text in texts if not (own and self._matcher.cells_in(text, own[0]))), texts[0])
                raise GlyphmillError(f"{name} does not draw {text[:40]!r}, and each level of the factor font must.")
            weights |= {font.name: weights.get(font.name, 0) + share / len(faces) for font in faces}
        by_name = {font.name: font for font in self.fonts}
        self.fonts = [by_name[name] for name in weights]
        return weights
