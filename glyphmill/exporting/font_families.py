"""The family of every font that a stored dataset shows."""

from collections.abc import Mapping, Sequence

from glyphmill.dataset.columns import font_spans
from glyphmill.dataset.manifest import assets
from glyphmill.dataset.moved_files import found_and_lost
from glyphmill.dataset.reading import StoredDataset
from glyphmill.dataset.sources.stored_fonts import faces_of
from glyphmill.font_library.families import family_key, folded_family
from glyphmill.font_library.opening import FONT_SUFFIXES
from glyphmill.values import shows_no_font, whole_cell


def own_family(row: Mapping[str, str]) -> str:
    """As --font_split spells it."""
    return folded_family(row.get("family_name", "")) or row.get("font_file", "")


def families_by_face(dataset: StoredDataset, folders: Sequence[str]) -> dict[tuple[str, int], str]:
    """A row names the family of its own font alone. The others are read from their files, as far as those are found."""
    families, in_spans = {}, set()
    for row in dataset.rows():
        in_spans |= {(span.file, span.face) for span in font_spans(row)}
        if not shows_no_font(row):
            families[row.get("font_file", ""), whole_cell(row.get("font_face", "")) or 0] = own_family(row)
    for part in dataset.parts:
        if names := {name for name, _ in in_spans - families.keys()}:
            files, _ = found_and_lost(assets(part.manifest or {}, "fonts", names).values(), folders, FONT_SUFFIXES)
            families = {face: family_key(font) for face, font in faces_of(files).items()} | families
    return families
