"""The rows of a recipe and a seed. Texts and fonts are chosen here, and the builder does the rest."""

import copy
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from glyphmill.distributions import Choices, Weighted
from glyphmill.errors import GlyphmillError, warn
from glyphmill.font_library.font import Font
from glyphmill.font_library.matching.matcher import FontMatcher
from glyphmill.font_library.matching.span_fonts import SpanFonts
from glyphmill.font_library.options import FIRST_FONT
from glyphmill.pixels.photos import Photos
from glyphmill.randomness import Draws, each_image
from glyphmill.recipes import kinds
from glyphmill.recipes.recipe import Recipe
from glyphmill.rows import Rows, as_rows
from glyphmill.sampling.alternatives import Trials
from glyphmill.sampling.builder import RowBuilder
from glyphmill.sampling.choosers import compiled
from glyphmill.sampling.classes import Classes, bundled_classes, code_point
from glyphmill.sampling.design.design import Design
from glyphmill.sampling.design.factors import find_factors, font_levels
from glyphmill.sampling.fonts import fonts_for, plain_width
from glyphmill.text import look_alikes
from glyphmill.text.options import MAX_COUNT
from glyphmill.text.sources.kind_texts import KindTexts
from glyphmill.values import FONT, SPLITS, WRITER, Row

_ROWS_CHECKED = 512


class Sampler:
    _text_attempts, _attempts_with_a_text = 50, 4

    def __init__(self, recipe: Recipe, seed: int) -> None:
        self.recipe, options = recipe, recipe.values
        self.texts = texts = self._texts_of(recipe)
        # With the texts in the key, runs over different alphabets share no sequence of values.
        self.key = run_key(seed, texts.sha256)
        self._writers_key = writers_key(self.key)  # Streams extend the key, and a writer must stay the same.
        self.fonts = fonts_for(texts, options)
        sets = texts.sets() if texts.needs_every_text else {}
        self.look_alikes = look_alikes.groups_among(text for name, own in sets.items() if name for text in own)
        self._font_levels = font_levels(recipe, texts, self.fonts)
        if options.get("font") == [FIRST_FONT] and not self._font_levels:
            self.fonts.use_first_fonts(texts.sets())
        if (most := self.fonts.most_for_a_text()) < options.get("fonts_per_text", 0):
            warn(
                f"--fonts_per_text asks for {options['fonts_per_text']:,} fonts, and only {most:,} can draw these "
                "texts, so fonts repeat. `glyphmill fonts download handwriting` fetches over 100 hands; then add "
                "--font_pack handwriting."
            )
        self.photos = Photos()
        self.design = Design(recipe, find_factors(recipe, texts, self._font_levels, self.photos), texts.count)
        self.count = self.design.count
        if self.count > MAX_COUNT:
            raise GlyphmillError(f"That makes {self.count:,} images; the limit is {MAX_COUNT:,}.")
        self._choosers = self._compiled(recipe)
        # The trials do not try every combination, and some colours cannot go together.
        painting = (option.name for own in recipe.transforms if own.stage == "paint" for option in own.flags)
        self._checks_each_row = any(
            isinstance(own.get(n), Choices) for n in painting for own in kinds.tables_of(options)
        )
        self.span_fonts = self._span_fonts_of(options)
        self.builder = RowBuilder(
            recipe.transforms, self._font_named, self.span_fonts.choose, Classes(self._rows_of_classes)
        )
        self.texts = texts.for_run(self.key, self._width_of)

    def variant(self, stream: str = "", recipe: Recipe | None = None) -> "Sampler":
        """The same texts and fonts, with random values that no other stream shares, or with other transforms."""
        other = copy.copy(self)
        other.key += f" ({stream})" if stream else ""
        if recipe:
            other.recipe, other._choosers = recipe, self._compiled(recipe)
        other.texts = self.texts.for_run(other.key, other._width_of)
        return other

    def rows(
        self, indices: Iterable[int], attempt: int = 0, on_doubt: Callable[[str], None] | None = None
    ) -> list[Row]:
        """Later attempts give other rows. A list that goes in order keeps its line for the first few."""
        draws = self._designed(indices)
        draws = draws.anew(self._key_of(attempt)) if attempt else draws
        rows = self._begun(self._texts_and_fonts(draws, another=attempt >= self._attempts_with_a_text), draws)
        rows.edited = set() if self._checks_each_row else None
        return self.builder.build(rows, self._choosers, on_doubt)

    def check_combinations(self) -> None:
        """Build rows from all over the run, so that levels that cannot go together are refused before it begins."""
        self._check_some(self.rows)

    def _check_some(self, rows_at: Callable[..., list[Row]]) -> None:
        if self._checks_each_row or self._font_levels:
            rows_at(self.anywhere(_ROWS_CHECKED), on_doubt=warn)

    def anywhere(self, most: int) -> Sequence[int]:
        """All indices of a short run, or else so many at random."""
        at_random = Draws(self.key, np.arange(most)).below("row to check", self.count)
        return range(self.count) if self.count <= most else at_random.tolist()

    def cells_to_try(self, most: int) -> Sequence[int]:
        """Of a grid: so many that are the likeliest not to fit their images, and as many from anywhere."""

        def texts_at(indices: NDArray[np.int64]) -> list[str]:
            draws = self._designed(indices)
            return self.texts.choose_columns(draws, kinds=self._kinds(draws))["text"]

        return list(dict.fromkeys([*self.design.hardest_cells(texts_at, most), *self.anywhere(most)]))

    def trial_rows(self, attempt: int) -> list[Row]:
        """Between them they take every alternative of the recipe. The text is the longest, unless it may be skipped."""
        trials = Trials(self._key_of(attempt), self.recipe.values)
        self.design.give_levels(trials)
        first = trials.only(np.zeros(1, np.int64))
        columns = self._with_fonts(self.texts.longest_columns(), first)
        if not columns["font_file"][0] or (attempt and not self.texts.needs_every_text):
            columns = self._texts_and_fonts(first, another=True)
        rows = self._begun({name: one * len(trials) for name, one in columns.items()}, trials)
        rows.edited = None if attempt else set()  # A recipe's values are checked here, and not in every row.
        return self.builder.build(rows, self._choosers, None if self._checks_each_row else warn)

    def class_columns(self, indices: NDArray[np.int64]) -> dict[str, list[Any]]:
        """The texts of these images, with the columns of their classes. It is for recipes with --equal_char."""
        return self.texts.choose_columns(Draws("classes", indices))

    def _designed(self, indices: Iterable[int]) -> Draws:
        return self.design.draws(self.key, np.fromiter(indices, np.int64), self._of_writers)

    def _texts_of(self, recipe: Recipe) -> KindTexts:
        return KindTexts(recipe.by_kind)

    def _span_fonts_of(self, options: Mapping[str, Any]) -> SpanFonts:
        return SpanFonts(self.fonts.fonts, self.texts.characters, options)

    def _compiled(self, recipe: Recipe) -> Sequence[Callable[[Rows], None]]:
        return compiled(recipe, self.photos)

    def _font_named(self, name: str, face: int) -> Font:
        return self.span_fonts.named(name, face) or self.fonts.named(name, face)

    def _key_of(self, attempt: int) -> str:
        return f"{self.key} attempt {attempt}" if attempt else self.key

    def _texts_and_fonts(self, draws: Draws, another: bool, attempt: int = 0) -> dict[str, list[Any]]:
        """A text that no font draws once it is put together and shaped gives way to another."""
        columns = self._with_fonts(self.texts.choose_columns(draws, another, self._kinds(draws)), draws)
        if lost := [at for at, font in enumerate(columns["font_file"]) if font is None]:
            if attempt == self._text_attempts:
                text = _drawn_texts(columns)[lost[0]]
                if font := self._font_levels and self._font_levels.lacking(text):
                    raise GlyphmillError(f"{font.name} does not draw {text[:40]!r}. Add --exclude_fonts {font.name}.")
                reason = self._why_not(text, draws.only(np.array(lost[:1])))
                raise GlyphmillError(f"Cannot draw {text[:40]!r}: {reason}.")
            again = self._texts_and_fonts(draws.only(np.array(lost)).anew(f"{draws.key}+"), True, attempt + 1)
            for name, column in columns.items():
                for at, value in zip(lost, again[name], strict=True):
                    column[at] = value
        return columns

    def _why_not(self, text: str, draws: Draws) -> str:
        return self.fonts.why_not(text, shaped=True) or "it comes out wrong at this weight"

    def _with_fonts(self, drawn: Mapping[str, Any], draws: Draws) -> dict[str, list[Any]]:
        columns = {name: each_image(column, len(draws)) for name, column in drawn.items()}
        texts = _drawn_texts(columns)
        if self._font_levels and FONT in draws.given:
            return columns | self._font_levels.choose_columns(texts, self._of_writers(draws))
        return columns | self._fonts_among(self.fonts, texts, draws)

    def _fonts_among(self, fonts: FontMatcher, texts: list[str], draws: Draws) -> dict[str, list[Any]]:
        of_kinds = self.recipe.of_kinds
        favours = [of_kinds[kind].get("font_favour") for kind in self._kinds(draws)]
        if "fonts_per_text" in self.recipe.values:
            turns, entries = np.divmod(draws.indices, self.texts.entries)
            return fonts.choose_columns(texts, draws.anew(draws.key, entries), turns.tolist(), favours)
        return fonts.choose_columns(texts, self._of_writers(draws), favours=favours)

    def _width_of(self, text: str, draws: Draws) -> float:
        """In the font that the one image would take for it. A text that no font draws gives way to another later."""
        (row,) = as_rows(self._with_fonts({"text": [text]}, draws), 1)
        language = self.recipe.values.get("language")
        return plain_width(row, self._font_named, language) if row["font_file"] else len(text) / 2

    def _kinds(self, draws: Draws) -> list[str]:
        """That of each image, whatever the attempt, so that the shares hold. Empty if the recipe has no kinds."""
        if not (shares := kinds.shares_of(self.recipe.values)):
            return []
        own = draws if isinstance(draws, Trials) else self._of_writers(draws.anew(self.key))
        return list(map(list(shares).__getitem__, own.positions(kinds.COLUMN, Weighted(shares)).tolist()))

    def _of_writers(self, draws: Draws) -> Draws:
        """Its indices are the images' writers, so that what is drawn from it is the same for all of a writer's."""
        if "writers" not in self.recipe.values or isinstance(draws, Trials):
            return draws
        return draws.anew(self._writers_key, draws.anew(self.key).below(WRITER, self.recipe.values["writers"]))

    def _begun(self, text_columns: Mapping[str, Any], draws: Draws) -> Rows:
        """With the columns that belong to no transform."""
        options, columns = self.recipe.values, dict(text_columns)
        if self.texts.has_single_characters:
            columns["unicode_code_point"] = list(map(code_point, columns["text"]))
        if self.look_alikes:
            columns[look_alikes.COLUMN] = list(map(self.look_alikes.get, _drawn_texts(columns)))
        if "image_split" in options:
            limits = np.cumsum(options["image_split"]) / sum(options["image_split"])
            parts = np.searchsorted(limits[:2], draws.uniform("image_split"), "right")
            of_documents = each_image(columns.get("image_split"), len(draws))
            columns["image_split"] = [own or SPLITS[part] for own, part in zip(of_documents, parts, strict=True)]
        columns |= self.design.columns(draws, columns)
        columns |= {name: options[name] for name in ("image_mode", "language", "as_asked") if name in options}
        writers = self._of_writers(draws)
        if "writers" in options:
            columns["writer"] = writers.indices.tolist()
        if taken := self._kinds(draws):
            columns[kinds.COLUMN] = taken
        columns["noise_seed"] = draws.below("noise_seed", 2**48).tolist()
        rows = Rows(columns, draws, writers)
        rows.chosen.update(columns.keys() & {"spans"})  # Markup gives their styles, and their fonts are still to come.
        return rows

    def _rows_of_classes(self) -> Iterator[Row]:
        bundled = {(row["text"], row["text_set"]): row for row in bundled_classes([self.recipe.values])}
        for name, texts in self.texts.sets().items() if self.texts.needs_every_text else ():
            for text in texts if name else ():
                own = bundled.get((text, name), {"text": text, "text_set": name})
                yield own | {look_alikes.COLUMN: self.look_alikes.get(text)}


def run_key(seed: int, texts_sha256: str) -> str:
    return f"{seed} {texts_sha256[:16]}"


def writers_key(key: str) -> str:
    return f"{key} writer"


def _drawn_texts(columns: Mapping[str, list[Any]]) -> list[str]:
    return columns.get("logical_text", columns["text"])
