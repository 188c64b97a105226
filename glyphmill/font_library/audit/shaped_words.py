"""Scripts and letters that are right one by one, and wrong once they are set as words."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from glyphmill.font_library.audit.glyphs import Subject
from glyphmill.freetype_text_generator import Face, bounds, rasterize
from glyphmill.text.unicode import is_ignorable, script_of, scripts
from glyphmill.typesetting.faults import fault
from glyphmill.typesetting.glyphs import cached_glyph, regular
from glyphmill.typesetting.joining import joins, sides
from glyphmill.typesetting.runs import Run
from glyphmill.typesetting.shaping import ShapingFails, shape

# Common words of the scripts that cannot be written without joins or marks. They have marks on every side.
PROBE_WORDS = {
    "Arab": "كتاب مدرسة سلام جميل بيت عمل نحن فيها شمس صغير قلم يجب",
    "Bali": "ᬩᬮᬶ ᬅᬓ᭄ᬱᬭ ᬤᬾᬰ ᬲᬸᬓ ᬓᭀᬧᬶ ᬩᬸᬫᬶ ᬤᬾᬯ ᬭᬵᬫ",
    "Beng": "বাংলা কোন দেশ দিন ভাষা মানুষ স্বাধীনতা নদী কিছু থেকে বৈঠক পূর্ব",
    "Deva": "हिन्दी स्थिति भाषा देश किताब कुछ लोग पानी सूर्य प्रेम कृषि में",
    "Gujr": "ગુજરાતી વિશ્વ ભાષા દેશ દિવસ પુસ્તક સૂર્ય લોકો પાણી પ્રેમ કૃષિ હું",
    "Guru": "ਪੰਜਾਬੀ ਵਿੱਚ ਸਤਿ ਦੇਸ ਦਿਨ ਪਾਣੀ ਲੋਕ ਨੂੰ ਹੈ ਕੁਝ ਪ੍ਰੇਮ ਨਾਲ",
    "Java": "ꦗꦮꦶ ꦲꦏ꧀ꦱꦫ ꦢꦺꦱ ꦱꦸꦏ ꦏꦺꦴꦥꦶ ꦧꦸꦩꦶ ꦢꦺꦮ ꦱꦼꦒ",
    "Khmr": "ភាសា ខ្មែរ ស្ត្រី កម្ពុជា ទៅ ជើង គេ ទឹក គ្រូ ឆ្នាំ ថ្ងៃ លោក",
    "Knda": "ಕನ್ನಡ ಭಾಷೆ ನಮಸ್ಕಾರ ಪುಸ್ತಕ ಸೂರ್ಯ ನೀರು ಕೊಡು ಹೋಗಿ ದೇಶ ಕೃಷಿ ಒಂದು ಹಾಲು",
    "Laoo": "ສະບາຍດີ ນ້ຳ ຂ້ອຍ ຢູ່ ປີ ເມືອງ ຄົນ ກິນ ຮັກ ລູກ ບ້ານ ທຸກ",
    "Mlym": "മലയാളം കേരളം ഭാഷ ചെറിയ കൊച്ചി പോയി പുസ്തകം കൃഷി പ്രധാന വീട് കൈ വെള്ളം",
    "Mymr": "မြေ ကြောင် မြန်မာ ကို ကျွန် သတ္တု ရေ လူ နေ့ ကောင်း စာ ရှိ",
    "Orya": "ଓଡ଼ିଆ ଭାଷା ଦେଶ ଲୋକ ଦିନ ପୁସ୍ତକ ନଦୀ ପାଣି କୃଷି ବୈଠକ ପ୍ରେମ ମୂଳ",
    "Sinh": "පාසල සිංහල ලංකාව ගෙදර පොත මේ භාෂාව නැහැ කාලය දුර කෘෂි ගස්",
    "Taml": "தமிழ் மொழி வணக்கம் பெண் தேசம் கோவில் நாடு மலை நீர் பூ பொருள் வேலை",
    "Telu": "తెలుగు భాష నమస్కారం పుస్తకం రోజు కొత్త నీరు దేశం కృషి మూడు పాలు ప్రేమ",
    "Thai": "ที่นี่ น้ำ ผู้ เป็น กิน รัก บ้าน ลูก ทุก มือ เรื่อง ไม่",
    "Tibt": "བོད སྐད བཀྲ ཤིས སྒྲུབ རྒྱལ ཀུན དཔེ མི ཆུ ལོ ཡིག",
}
# Where fewer are wrong, a run passes the font over only for the texts that it gets wrong.
_TOO_MANY_WRONG, _FEWEST_WORDS = 0.25, 4
# The width that holds the middle of a letter's ink, over its advance: about 0.7 in text faces.
_PILED_UP, _MIDDLE, _MOST_LETTERS, _FEWEST_LETTERS = 1.08, (0.1, 0.9), 24, 5
_PIXELS = 48


def misshapen(subject: Subject, left: set[str]) -> set[str]:
    """The characters to withhold from words."""
    by_script = defaultdict(set)
    for character in left:
        if unicodedata.category(character)[0] in "LM":
            by_script[script_of(character)].add(character)
    found = set()
    try:
        for script, characters in by_script.items():
            whole = _has_wrong_words(subject.face, script, left) or _piles_up(subject.face, characters)
            found |= characters if whole else _never_joined(subject.face, characters)
        digits = set("0123456789") & left
        return found | digits if _piles_up(subject.face, digits) else found
    except ShapingFails:  # That is a finding of its own.
        return found


def _has_wrong_words(face: Face, script: str, left: set[str]) -> bool:
    words = [w for w in PROBE_WORDS.get(script, "").split() if all(c in left or is_ignorable(c) for c in w)]
    wrong = sum(bool(fault(word, regular(face), None)) for word in words)
    return len(words) >= _FEWEST_WORDS and wrong >= _TOO_MANY_WRONG * len(words)


def _never_joined(face: Face, characters: set[str]) -> set[str]:
    """One that joins on one side only is of use, as the many letters that only end words."""
    return {c for c in characters if sides(c) and not any(joins(face, c, onward) for onward in sides(c))}


def _piles_up(face: Face, characters: set[str]) -> bool:
    """Capitals are left out, since their swashes may run far over the next letter."""
    letters = sorted(c for c in characters if unicodedata.category(c) in ("Ll", "Lo", "Nd"))
    crowding = list(_crowding(face, letters[:_MOST_LETTERS]))
    return len(crowding) >= _FEWEST_LETTERS and float(np.median(crowding)) > _PILED_UP


def _crowding(face: Face, letters: list[str]) -> Iterator[float]:
    for letter in letters:
        shaped = shape(letter, Run(0, 1, regular(face), scripts(letter)[0], 0))
        if len(shaped) == 1 and (outline := cached_glyph(regular(face), shaped[0].glyph)[0]):
            upright = outline.moved(outline.points @ np.array([[1, 0], [-face.metrics.slant, 1]]))
            left, low, right, high = bounds(upright)
            scale = _PIXELS / max(right - left, high - low, 0.01)
            ink = rasterize(upright.moved((upright.points - (left, low)) * scale), _PIXELS, _PIXELS).sum(0).cumsum()
            first, last = ink.searchsorted(ink[-1] * np.array(_MIDDLE))
            yield (last - first) / scale / max(shaped[0].advance, 0.001)
