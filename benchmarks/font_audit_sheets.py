"""Specimen sheets of a set of font_audit_labels.tsv, to label it by. They show no name and no verdict.

python benchmarks/font_audit_sheets.py FOLDER SET    # the folder that font_audit.py fills

Pillow draws them, with raqm, so that they owe nothing to glyphmill's own drawing.
"""

import sys
from pathlib import Path
from string import ascii_lowercase

import freetype
from font_audit import Labelled, read_labels
from PIL import Image, ImageDraw, ImageFont

from glyphmill.font_library.opening import plain_font
from glyphmill.system.file_cache import sha256_of

# Characters that a font may draw alike stand side by side. What follows a space is a word, and is shaped.
SPECIMENS = {
    "Latn": "".join(c.upper() + c for c in ascii_lowercase + "àéñöü") + "01Z234S56789 number",
    "Arab": "ابتثجحخدذرزسشصضطظعغفقكلمنهوي٠١٢٣٤٥٦٧٨٩ السلام عليكم",
    "Beng": "অইউএকখগঘচছজঝটঠডঢণতথদধনপফবভমযরলশষসহ০১২৩৪৫৬৭৮৯ বাংলা কোন",
    "Cyrl": "".join(c.upper() + c for c in "абвгдежзиклмнпруфцчшщыэюя") + " булок",
    "Deva": "अइउएकखगघचछजझटठडढणतथदधनपफबभमयरलवशषसह०१२३४५६७८९ हिन्दी स्थिति",
    "Ethi": "ሀለሐመሠረሰቀበተኀነአከወዐዘየደገጠጰጸፀፈፐሁሂሃሄህሆ ሰላም",
    "Geor": "აბგდევზთიკლმნოპჟრსტუფქღყშჩცძწჭხჯჰ მსოფლიო",
    "Grek": "".join(c.upper() + c for c in "αβγδεζηθικλμνξπρστυφχψω") + " κόσμε",
    "Gujr": "અઇઉકખગઘચછજઝટઠડઢણતથદધનપફબભમયરલવશષસહ૦૧૨૩૪૫૬૭૮૯ ગુજરાતી વિશ્વ",
    "Guru": "ਅਕਖਗਘਚਛਜਝਟਠਡਢਣਤਥਦਧਨਪਫਬਭਮਯਰਲਵਸਹ੦੧੨੩੪੫੬੭੮੯ ਪੰਜਾਬੀ ਸਤਿ",
    "Hang": "가나다라마바사아자차카타파하거고구그기각간갈감강 안녕하세요",
    "Hebr": "אבגדהוזחטיךכלםמןנסעףפץצקרשת שלום",
    "Jpan": "あいうえおかきくけこさしすせそアイウエオカキクケコ日本山川 ひらがな",
    "Khmr": "កខគឃងចឆជញដឋឌណតថទធនបផពភមយរលវសហអ០១២៣៤៥៦៧៨៩ ភាសាខ្មែរ",
    "Knda": "ಅಇಉಕಖಗಘಚಜಟಡಣತದನಪಬಮಯರಲವಶಸಹ೦೧೨೩೪೫೬೭೮೯ ಕನ್ನಡ ನಮಸ್ಕಾರ",
    "Mlym": "അഇഉകഖഗചജടഡണതദനപബമയരലവശസഹ൦൧൨൩൪൫൬൭൮൯ മലയാളം കേരളം",
    "Orya": "ଅଇଉକଖଗଘଚଜଟଡଣତଦନପବମଯରଲଶସହ୦୧୨୩୪୫୬୭୮୯ ଓଡ଼ିଆ ନମସ୍କାର",
    "Taml": "அஇஉஎஒகஙசஞடணதநபமயரலவழளறன௧௨௩௪௫௬௭௮௯ தமிழ் மொழி",
    "Telu": "అఇఉకఖగఘచజటడణతదనపబమయరలవశసహ౦౧౨౩౪౫౬౭౮౯ తెలుగు నమస్కారం",
    "Thai": "กขคงจฉชซญดตถทธนบปผพฟมยรลวสหอฮ๐๑๒๓๔๕๖๗๘๙ ที่นี่ น้ำ ผู้ใหญ่",
    "Tibt": "ཀཁགངཅཆཇཉཏཐདནཔཕབམཙཚཛཝཞཟའཡརལཤསཧཨ༠༡༢༣༤༥༦༧༨༩ སྐད བཀྲ",
}
REGIONAL = "直骨角画令海道花这们"
ROWS, HEIGHT, WIDTH, SIZE = 20, 39, 1500, 50
BASELINE = 59


def specimen(path: Path, index: int, script: str) -> Image.Image | None:
    """A character that is mapped but has no ink shows as a red dash."""
    strip = Image.new("RGB", (9000, 2 * HEIGHT), "white")
    draw, plain = ImageDraw.Draw(strip), plain_font(path, sha256_of(path))
    face = freetype.Face(str(plain), index)
    if not face.is_scalable:
        draw.text((0, 20), "bitmaps only", "blue", font_size=40)
        return strip.crop((0, 0, 2 * WIDTH, 2 * HEIGHT))
    if b"COLR" in plain.read_bytes()[:600]:
        draw.text((0, 0), "colour layers", "blue", font_size=24)
    font, pen = ImageFont.truetype(plain, SIZE, index), 0
    characters, *words = SPECIMENS[script].split()
    for text in [*characters, *words]:
        if all(map(face.get_char_index, text)):
            box = font.getmask(text).getbbox()
            if box:
                pen += 30 * (len(text) > 1)
                draw.text((pen - font.getbbox(text)[0] - box[0], BASELINE), text, "black", font, "ls")
            else:
                draw.line((pen, BASELINE, pen + 16, BASELINE), "red", 4)
            pen += (box[2] - box[0] if box else 16) + 8
    return strip.crop((0, 0, max(pen, 2 * WIDTH - 100), 2 * HEIGHT)) if pen else None


def sheets(fonts: list[Labelled], folder: Path) -> list[Image.Image]:
    rows = [
        (number, row.resize((WIDTH - 50, HEIGHT)))
        for number, font in enumerate(fonts)
        for script in dict.fromkeys(["Latn", font.script or "Latn"])
        if (row := specimen(font.file(folder), int(font.face), script))
    ]
    pages = [Image.new("RGB", (WIDTH, ROWS * HEIGHT), "white") for _ in rows[::ROWS]]
    for position, (number, row) in enumerate(rows):
        page, top = pages[position // ROWS], position % ROWS * HEIGHT
        page.paste(row, (45, top))
        ImageDraw.Draw(page).text((2, top + 10), str(number), "blue", font_size=20)
    return pages


def han_sheet(fonts: list[Labelled], folder: Path) -> Image.Image:
    """Regional forms differ in details, which need larger type."""
    page, shown = Image.new("RGB", (1400, 2000), "white"), 0
    draw = ImageDraw.Draw(page)
    for number, font in enumerate(fonts):
        plain = plain_font(font.file(folder), sha256_of(font.file(folder)))
        if freetype.Face(str(plain), int(font.face)).get_char_index(REGIONAL[0]):
            left, top, shown = shown % 2 * 700, shown // 2 * 62, shown + 1
            draw.text((left, top + 20), str(number), "blue", font_size=20)
            draw.text((left + 45, top), REGIONAL, "black", ImageFont.truetype(plain, 52, int(font.face)))
    return page.crop((0, 0, 1400, (shown + 1) // 2 * 62 + 30))


if __name__ == "__main__":
    folder, fonts = Path(sys.argv[1]), [font for font in read_labels() if font.set == sys.argv[2]]
    for number, page in enumerate(sheets(fonts, folder)):
        page.save(folder / f"sheet-{number:02}.png")
    han_sheet(fonts, folder).save(folder / "sheet-han.png")
