"""The examples of each transform. The gallery and the studio show them, and the tests draw each again from its row."""

from typing import NamedTuple

from glyphmill.recipes.transform_files import Transform

GALLERY_FLAGS = (
    "--text b g R あ ก ج क 永 --count 8 --size 64 --ensure_square_layout --margins 0.1 "
    "--font use_the_first_valid_font_from_index --random_seed 1"
)
# For the transforms that single characters do not show.
_SHOWN_ON = {
    "spacing": (
        "--text 'office hours' 'سلام عليكم' 'दो शब्द' --count 3 --no_ensure_square_layout --margins 0 --padding 0.15"
    ),
    "paragraph": (
        "--text 'The mill turns by day and by night, in every script.' 'הטחנה מסתובבת ביום ובלילה, בכל כתב "
        "שיש.' '水車は昼も夜も、どんな文字でも回ります。' --count 3 --size 96 --no_ensure_square_layout --margins 0.05"
    ),
    "direction": (
        "--text 「コーヒー」。 第3章ABC 永和九年 ᠮᠣᠩᠭᠣᠯ --count 4 --size 160 --no_ensure_square_layout --margins 0.05"
    ),
    "font_features": (
        "--text 'office AVA 1984' --count 1 --font notoserif.ttf --no_ensure_square_layout --margins 0 --padding 0.15"
    ),
    "stroke_gain hand_crowding hand_rhythm hand_warp movement pen stains ruled_lines pencil": (
        "--text 'delicate needle' --font comicneue --count 1 --size 48 --no_ensure_square_layout --margins 0 "
        "--padding 0.15"
    ),
    "hand_stride": (
        "--text 'delicate' --font sacramento --count 1 --size 48 --no_ensure_square_layout --margins 0 --padding 0.15"
    ),
    "hand_shape": (
        "--text 'delightful' --font comicneue sacramento --count 2 --size 48 --no_ensure_square_layout "
        "--margins 0 --padding 0.15"
    ),
    "wave arc show_through neighbours plaque": (
        "--text 'Riverside Mill' 'طاحونة النهر' --count 2 --no_ensure_square_layout --margins 0 --padding 0.15"
    ),
    "justify": (
        "--text 'by the mill' 'سمع صوت النهر' --count 2 --size 48 --no_ensure_square_layout --margins 0 --padding 0.15"
    ),
    "styles": (
        "--text 'Room B12: the 3rd MILL' --font notoserif --count 3 --size 48 --no_ensure_square_layout --margins 0 "
        "--padding 0.15"
    ),
    "fixed_pitch thermal dot_matrix typewriter letterpress photocopy faded": (
        "--text 'Large coffee 3.60' 'قهوة كبيرة' --font notosans.ttf notonaskharabic.ttf --count 2 --size 64 "
        "--no_ensure_square_layout --margins 0 --padding 0.15"
    ),
    "fixed_width": (
        "--text i mill 'a much longer text' --count 3 --size 40 --no_ensure_square_layout --margins 0 --padding 0.1"
    ),
    "line_room": (
        "--text some help gypsy --count 3 --font comicneue --no_ensure_square_layout --margins 0 --padding 0.05"
    ),
    "centre_of_mass": "--text L 7 J T P 6 --count 6 --ensure_square_layout --margins 0.2",
}
_ON_A_PAGE = "--template slip --text 'The mill turns by day and by night.' --font notoserif.ttf --count 2 --size 360"


class Entry(NamedTuple):
    name: str
    summary: str
    examples: list[str]
    shown_on: str = ""


FONT_WEIGHT = Entry("font_weight", "Make the strokes lighter or heavier.", ["--font_weight 100", "--font_weight 800"])


def entry_of(transform: Transform) -> Entry:
    """A file that has no EXAMPLES is shown with its first flag's default."""
    first = transform.flags[0]
    default = [] if first.default is None else [f"--{first.name} {first.default}"]
    default = [f"--{first.name}"] if first.is_switch else default
    shown_on = next((flags for names, flags in _SHOWN_ON.items() if transform.name in names.split()), "")
    shown_on = _ON_A_PAGE if transform.stage == "sheet" else shown_on
    examples = default if transform.examples is None else transform.examples
    return Entry(transform.name, transform.summary, examples, shown_on)
