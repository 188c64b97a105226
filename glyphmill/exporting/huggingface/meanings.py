"""What each column of a shared dataset means, for a reader who has neither glyphmill nor its manual."""

import re
from collections.abc import Iterable
from itertools import filterfalse

from glyphmill.recipes.design_options import held_column, level_column
from glyphmill.recipes.transform_files import Transform, load_pipeline

_SENTENCE_END = re.compile(r"(?<=\.) ")
# Sentences about a flag, and not about one value
_OF_A_FLAG = re.compile(r"^(A range|From a range|If both|Of several|Without|`off`|.* (is|are) advised)")
_BOX = "Each has a polygon of x, y points in pixels, with y down"
# By a pattern for the column's name. All other columns of glyphmill's are explained by their flag's help.
_MEANINGS = {
    "image": "The picture.",
    "mask": "How much of each pixel the text covers, from 0 to 255.",
    "cluster_mask": "In 16-bit grey: 0 for no ink, or else 1 plus the position of the cluster that covers the pixel.",
    "cluster_boxes": f"The letters with their marks, and the ligatures. {_BOX}.",
    "word_boxes": f"The words. {_BOX}. Its start and end count code points of the text in reading order.",
    "line_boxes": f"The lines of text. {_BOX}, and a baseline. One with ignore cannot be trusted to be legible.",
    "span_boxes": f"The pieces of text that have a style of their own. {_BOX}.",
    "block_boxes": f"The paragraphs, tables, cells and pictures of the page, in reading order. {_BOX}.",
    "text": "The text that the image shows.",
    "logical_text": "The text in reading order. The column text has it in the order seen from left to right.",
    "(image|mask|cluster_mask)_name": "The name that glyphmill gave to this file.",
    "unicode_code_point": "The number of the character in Unicode.",
    "text_set": "The alphabet, word list or pattern that the text came from.",
    "alphabet": "The alphabet that the character belongs to.",
    "look_alikes": "Characters that look the same have the same value here.",
    "split": "The part of OmniPrint's benchmark that the class belongs to.",
    "image_split": "The part that the image was given when it was made.",
    "language": "The language of the text, as a BCP 47 code.",
    "document": "The file that the line was cut from.",
    "document_(start|end)": "The place of the line in that file, in characters.",
    "writer": "The number of the simulated writer. Images of one writer share a font and a style.",
    "recipe_kind": "Which of the recipe's kinds of image this is.",
    "font_file": "The file of the main font.",
    "font_face": "The number of the font within its file.",
    "font_axes": "The settings of a variable font, besides its weight.",
    "font_weight": "The weight of the font: 400 is regular and 700 is bold.",
    "(family|style|postscript)_name": "A name that the main font gives itself.",
    "variable_font_weight": "Whether the main font can take a range of weights.",
    "fallback_fonts": "The pieces of the text that the main font lacks, each with its font, in JSON.",
    "spans": "The pieces of the text that have a style of their own, in JSON.",
    "noise_seed": "The seed of all noise in the image.",
    "image_mode": "The image's mode in Pillow, such as RGB, or L for grey.",
    "image_(width|height)_resolution": "The size of the image in pixels.",
    "original_image_(width|height)_resolution": "Its size before it was scaled, where an em is font_size pixels.",
    "offset_(horizontal|vertical)": "The top left of the text before perspective, where an em is font_size pixels.",
    "ink_(left|top|right|bottom)": "An edge of the box round the ink, in pixels.",
    "margin_(left|top|right|bottom)": "The room kept free on this side, as a fraction of the image.",
    "padding_(left|top|right|bottom)": "The room beside the text on this side, as a fraction of the image's height.",
    "font_size": "The pixels in an em before the image was scaled.",
    "ensure_square_layout": "Whether the image was made square.",
    "rotation": "The turn of the text, in degrees counter-clockwise.",
    "shear_[xy]": "The slant of the text along this axis, as a slope.",
    "scale_[xy]": "The stretch of the text along this axis, as a factor.",
    "translation_[xy]": "The position of the text, from 0 to 1 across the free room.",
    "perspective_corners": "Where the perspective takes the four corners.",
    "perspective_params": "The eight coefficients of the perspective, as Pillow takes them.",
    "foreground": "What the text is filled with.",
    "stroke_fill": "The colour of the text, as red, green and blue.",
    "background": "What lies behind the text, such as a colour or a photo (image).",
    "(outline|background|background_polygon_(fill|outline))_color": "A colour, as red, green and blue.",
    "background_random_color_composition_params": "The centre, radius and angle of the square in the background.",
    r"\w+_tone": "The gain and bias that keep this layer apart from the others. 1 and 0 change nothing.",
    r"\w+_image_name": "The photo that was used.",
    r"\w+_image_(original|resized)_(width|height)": "The size of that photo in pixels.",
    r"\w+_image_crop_\w+": "An edge of the part of that photo that was used, in pixels.",
    r"morph_\w+_(kernel_size|kernel_shape|iterations)": "A setting of this morphological step. 0 skips the step.",
    "page_(width|height)": "The size of the flat sheet in pixels.",
    "page_texts": "Each text of the page with its place and size on the flat sheet, in JSON.",
    "page_blocks": "The blocks of the page and their marks, such as rules and barcodes, in JSON.",
    "record_line": "The line of the maker's file of records that the page shows, counted from 1.",
    "unfit_record_line": "The line of the record that was meant for this page, if that one did not fit.",
    "as_asked": "Whether the image was drawn even if its text could not be read.",
    "legibility": "How well the text shows, from 0 to 1.",
    "eased": "The columns whose values were weakened to keep the text readable.",
    "grid_group": "Images with the same number differ only in the factors of the grid.",
}
_OF_A_CUT = {
    "direction": "The direction of the text: ltr or rtl.",
    "source_image": "The larger image that this one was cut from.",
    "source_(start|end)": "The place of the text in that image's text, in code points.",
    "block": "The kind of block that the text stood in, such as a heading or a cell.",
    "field": "The field of the record that its block shows.",
}


def meanings(columns: Iterable[str], factors: Iterable[str], is_cut: bool) -> dict[str, str]:
    """`factors` are those of its grids and ties. A column of a plug-in's or of the user's own table has ''."""
    known = {name: _meaning(name, transform) for transform in load_pipeline() for name in transform.own_columns}
    for factor in factors:
        known[level_column(factor)] = f"Which of the values of {factor} the image has, counted from 0."
        known[held_column(factor)] = f"Whether {factor} has the value that is tied to another factor's."
    known |= _OF_A_CUT if is_cut else {}
    return {
        name: next((own for key, own in _MEANINGS.items() if re.fullmatch(key, name)), known.get(name, ""))
        for name in columns
    }


def _meaning(column: str, transform: Transform) -> str:
    """A help text such as "The quality." is written to stand under the summary of its transform."""
    own = next((o.help for o in (*transform.columns, *transform.flags) if o.column == column and o.help), "")
    effect = _SENTENCE_END.split(transform.summary)[0]
    of_value = filterfalse(_OF_A_FLAG.search, _SENTENCE_END.split(own))
    is_said_again = effect.partition(" ")[0] == own.partition(" ")[0]  # Both begin with one verb, such as Blur.
    return " ".join(dict.fromkeys([*[effect] * (not is_said_again), *of_value])).strip().replace("`", "")
