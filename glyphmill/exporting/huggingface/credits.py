"""Whose fonts, photos and texts went into a dataset, and under which licences. What is not known is said to be so."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from glyphmill.dataset.columns import font_spans
from glyphmill.dataset.manifest import Manifest, assets
from glyphmill.dataset.moved_files import found_and_lost
from glyphmill.dataset.reading import StoredDataset
from glyphmill.errors import counted, some
from glyphmill.exporting.huggingface.markup import document, plain, table
from glyphmill.exporting.huggingface.remaking import origins
from glyphmill.font_library.opening import FONT_SUFFIXES
from glyphmill.page import is_page, page_of
from glyphmill.recipes.kinds import tables_of
from glyphmill.recipes.page_options import TEMPLATE, bundled_templates
from glyphmill.recipes.recipe import column_options
from glyphmill.recipes.transform_files import load_pipeline
from glyphmill.report.licences import Licences, photo_credit
from glyphmill.system.assets import BUNDLED_PREFIX, FOLDER, PACKAGE, Asset
from glyphmill.text.languages import is_english
from glyphmill.text.options import SOURCES
from glyphmill.text.sources.check_digits import WITH_CHECK_DIGITS
from glyphmill.text.sources.loading import is_bundled, kinds_given
from glyphmill.text.sources.named.catalogue import INTERNATIONAL, NAMES
from glyphmill.text.sources.words.lists import built_in_name
from glyphmill.values import PHOTO_COLUMN, shows_no_font

_UNKNOWN, _MOST_NAMED = "**Not known**", 12
_FONTS = "licences/fonts.md"
_SCOWL, _WORDFREQ, _UNICODE = "SCOWL", "wordfreq", "Unicode"
# These two ask that their notice go with every copy.
_NOTICES = {_SCOWL: PACKAGE / "words/LICENSE-SCOWL.txt", _UNICODE: PACKAGE / "alphabets/LICENSE-UNICODE.txt"}
_LISTS = {
    _SCOWL: (
        "English words and names from SCOWL, copyright Kevin Atkinson and others",
        "Free for any use, with [its notice](licences/LICENSE-SCOWL.txt)",
    ),
    _WORDFREQ: (
        "Words from [wordfreq](https://doi.org/10.5281/zenodo.7199437) by Robyn Speer. It draws on Wikipedia, "
        "OpenSubtitles, Google Books Ngrams, ParaCrawl, the Leeds Internet Corpus, and the freely available SUBTLEX "
        "lists of Marc Brysbaert and others",
        "[CC BY-SA 4.0](https://creativecommons.org/licenses/by-sa/4.0/), which asks for credit, and that adaptations "
        "be shared under the same terms",
    ),
    _UNICODE: (
        "Alphabets, names and formats from Unicode and its CLDR, copyright Unicode, Inc.",
        "Free for any use, with [its notice](licences/LICENSE-UNICODE.txt)",
    ),
}
_TYPED, _UNRECORDED = "Texts that the maker typed", "Texts whose source was not recorded"
_WITHOUT_WORDS = {"date", *INTERNATIONAL, *WITH_CHECK_DIGITS}  # of the named patterns


class Credits:
    """It is shown every row, since a manifest also lists the fonts and photos that no image took."""

    def __init__(self, dataset: StoredDataset, font_folders: Sequence[str]) -> None:
        self._dataset, self._font_folders = dataset, font_folders
        # A column of the user's table may end as those of photos do.
        of_plugins = (own for run in origins(dataset) for own in run["plugins"].values())
        drawn = {*column_options(load_pipeline()), *(name for own in of_plugins for name in own.get("columns", ()))}
        self._photo_columns = [name for name in dataset.columns if name.endswith(PHOTO_COLUMN) and name in drawn]
        self._fonts, self._photos = set[str](), set[str]()
        self._languages = set[str]()
        self._sources = {source for own in origins(dataset) for source in _text_sources(own)}
        if not all(part.manifest for part in dataset.parts):
            self._sources.add(_UNRECORDED)
        self._usual_language = "en" if _SCOWL in self._sources and self._sources <= _LISTS.keys() else ""

    def add(self, row: Mapping[str, str]) -> None:
        self._fonts.update(span.file for span in font_spans(row))
        self._fonts.add("" if shows_no_font(row) else row.get("font_file", ""))
        self._photos.update(map(row.__getitem__, self._photo_columns), page_of(row).photos if is_page(row) else ())
        self._languages.add(row.get("language") or self._usual_language)

    @property
    def languages(self) -> list[str]:
        return sorted(self._languages - {""})

    def written(self) -> tuple[list[str], dict[str, bytes], list[str]]:
        """The card's paragraphs, the files that they link to, and the names of all whose licence is not known."""
        fonts, photos = self._font_licences(), self._photo_licences()
        own_texts = sorted(self._sources - _LISTS.keys())
        files = {f"licences/{path.name}": path.read_bytes() for own, path in _NOTICES.items() if own in self._sources}
        paragraphs = []
        if fonts:
            by_licence = defaultdict(list)
            for name, licence, _, _ in fonts:
                by_licence[licence].append(name)
            groups = sorted(by_licence.items(), key=lambda group: (bool(group[0]), -len(group[1])))
            paragraphs += [
                "### Fonts",
                f"The images show {counted(len(fonts), 'font')}. The font files are not part of the dataset. "
                f"[{_FONTS}]({_FONTS}) has the copyright notice of each, and the terms of those without a well-known "
                "licence.",
                table(
                    ["Licence", "Fonts", "Files"],
                    ([_named(licence), f"{len(own):,}", plain(some(own, _MOST_NAMED))] for licence, own in groups),
                ),
            ]
            rows = ([plain(name), _named(licence), *map(plain, rest)] for name, licence, *rest in fonts)
            files[_FONTS] = document(["# Fonts", table(["File", "Licence", "According to", "Notice"], rows)])
        if photos:
            rows = ([plain(some(photos[own], _MOST_NAMED)), *map(_named, own)] for own in sorted(photos))
            paragraphs += ["### Photos", table(["Files", "By", "Licence"], rows)]
        texts = [_LISTS[own] for own in _LISTS if own in self._sources] + [(plain(own), _UNKNOWN) for own in own_texts]
        paragraphs += ["### Texts", table(["Source", "Licence"], texts)] if texts else []
        unknown = [name for name, licence, _, _ in fonts if not licence] + photos.get(("", ""), [])
        return paragraphs, files, unknown + [own for own in own_texts if own != _TYPED]

    def _font_licences(self) -> list[tuple[str, ...]]:
        """Each one's name, its licence, who says so, and its notice."""
        listed = self._files("fonts", self._fonts)
        found, lost = found_and_lost(listed, self._font_folders, FONT_SUFFIXES)
        files: list[tuple[str, Asset | None]] = [(file.name, file) for file in (*found, *lost)]
        files += [(name, None) for name in self._fonts - {"", *(file.name for file in listed)}]
        of = Licences().of
        facts = ((name, of(file)) for name, file in files)
        return sorted({(name, *(str(own[key]) for key in ("licence", "origin", "notice"))) for name, own in facts})

    def _photo_licences(self) -> dict[tuple[str, str], list[str]]:
        """Their names, by author and licence."""
        files = {file.name: file for file in self._files("photos", self._photos)}
        groups = defaultdict(list)
        for name in sorted(self._photos - {""}):
            groups[photo_credit(files.get(name)) or ("", "")].append(name)
        return groups

    def _files(self, kind: str, names: set[str]) -> set[Asset]:
        return {file for part in self._dataset.parts for file in assets(part.manifest or {}, kind, names).values()}


def _named(text: str) -> str:
    return plain(text) or _UNKNOWN


def _text_sources(origin: Manifest) -> Iterator[str]:
    """Keys of `_LISTS`, and the names of the maker's own."""
    if not (recipe := origin["recipe"]):
        yield _UNRECORDED
        return
    of_words, tables = _SCOWL if is_english(recipe.get("language")) else _WORDFREQ, tables_of(recipe)
    templates = {own[TEMPLATE] for own in tables if own.get(TEMPLATE)}
    files = [*(recipe[name] for name in ("table", "records") if name in recipe), *templates - {*bundled_templates()}]
    yield from map(_own_file, files)
    if "text_function" in origin or ("table" in origin and "table" not in recipe):
        yield "Texts that were given in Python"
    # The default source counts only where nothing else gave the texts.
    has_source = recipe.keys() & SOURCES or not origin.keys() & {"table", "text_function"}
    given = kinds_given(recipe) if has_source else {}
    patterns = [pattern for own in tables for pattern in own.get("pattern") or ()]
    named = {name for own in patterns for name in (own, *re.findall(r"<(\w+)>", own)) if name in NAMES}
    yield from [_UNICODE] * bool(named or templates)
    if templates or named - _WITHOUT_WORDS:
        yield from (_SCOWL, of_words)  # Some patterns have English words in every language.
    for kind, value in given.items():
        for name in [value] if isinstance(value, str) else value:
            if kind == "text":
                yield _TYPED
            elif kind == "words" and (built_in := built_in_name(name)):
                yield {"english": _SCOWL, "english-common": _SCOWL, "wordfreq": _WORDFREQ}.get(built_in, of_words)
            elif kind not in ("pattern", "corpus", "words") and is_bundled(kind, name.removeprefix(BUNDLED_PREFIX)):
                yield _UNICODE
            elif kind not in ("pattern", "random_strings"):
                yield _own_file(name)


def _own_file(spelled: str) -> str:
    return f"The maker's own {spelled.removeprefix(FOLDER).lstrip('/') or 'folder of texts'}"
