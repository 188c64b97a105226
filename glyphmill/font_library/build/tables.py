"""The tables in metadata/. Those ending in .csv have OmniPrint's format."""

from collections.abc import Mapping, Sequence
from typing import Any

from glyphmill.font_library.audit.wording import reasons, verdict
from glyphmill.font_library.build.provenance import Provenance
from glyphmill.font_library.downloads.sources import table_bytes
from glyphmill.font_library.font import Font
from glyphmill.font_library.opening import plain_font
from glyphmill.font_library.ranges import size
from glyphmill.freetype_text_generator import open_freetype


def font_description(fonts: Sequence[Font]) -> bytes:
    """A collection is described by its first face."""
    return _omniprint_table([_description(font) for font in fonts if not font.face])


def available_fonts(by_alphabet: Mapping[str, list[Font]]) -> bytes:
    files = {alphabet: {font.file.name for font in fonts} for alphabet, fonts in by_alphabet.items()}
    counts = {alphabet: len(names) for alphabet, names in files.items()}
    counts |= {"distinct_text_sets_count": len(files), "distinct_fonts_count": len(set().union(*files.values()))}
    return _omniprint_table([{"text_set": name, "available_fonts": count} for name, count in counts.items()])


def faces(fonts: Sequence[Font], provenances: Sequence[Provenance]) -> bytes:
    header = ("font_file", "face", "family", "style", "weight", "axes", "characters", "verdict", "reasons")
    rows = (
        (f.file.name, f.face, f.family, f.style, f.weight, _axes(f), size(f.characters), verdict(f), reasons(f), *p)
        for f, p in zip(fonts, provenances, strict=True)
    )
    return table_bytes([(*header, *Provenance._fields), *rows])


def _axes(font: Font) -> str:
    return " ".join(f"{tag.strip()}={':'.join(f'{value:g}' for value in axis)}" for tag, axis in font.axes.items())


def _omniprint_table(rows: Sequence[Mapping[str, Any]]) -> bytes:
    cells = ([number, *("N/A" if v in (None, "") else v for v in row.values())] for number, row in enumerate(rows))
    return table_bytes([["", *rows[0]], *cells])


def _description(font: Font) -> dict[str, Any]:
    face = open_freetype(plain_font(font.file.path, font.file.sha256))
    least, _, most = font.axes.get("wght", (None, None, None))
    return {
        "font_file": font.file.name,
        "suffix": font.file.path.suffix,
        "family_name": font.family,
        "style_name": font.style,
        "postscript_name": font.postscript_name,
        "num_faces": face.num_faces,
        "num_glyphs": face.num_glyphs,
        "has_multiple_masters": face.has_multiple_masters,
        "variation_axes_count": len(font.axes),
        "variable_font_weight": "wght" in font.axes,
        "min_font_weight": least,
        "max_font_weight": most,
        "charmap_encoding_name": face.charmap.encoding_name if face._FT_Face.contents.charmap else None,
        **{name: getattr(face, name) for name in ("has_horizontal", "has_vertical", "has_kerning", "has_fixed_sizes")},
        **{name: getattr(face, name) for name in ("num_fixed_sizes", "is_fixed_width", "is_scalable")},
        "has_glyph_names": face.has_glyph_names,
        "units_per_EM": face.units_per_EM,
        "face_format": face.get_format().decode(),
        **{name: getattr(face, name) for name in ("is_sfnt", "sfnt_name_count", "is_tricky")},
    }
