"""Tesseract's character error rate on undistorted lines: ours, and the same lines drawn by Pillow with raqm.

Needs `tesseract` with these languages, and wordfreq.
"""

import os
import random
import subprocess
import tempfile
import unicodedata
from pathlib import Path

import wordfreq
from PIL import Image, ImageOps
from renderers import by_pillow

from glyphmill import Synthesizer
from glyphmill.font_library.loading import bundled_fonts
from glyphmill.font_library.matching.matcher import FontMatcher

LINES, WORDS_A_LINE, EM, BORDER = 100, 6, 40, 12
LANGUAGES = {
    "English": ("eng", "en", "notoserif.ttf"),
    "Russian": ("rus", "ru", "notoserif.ttf"),
    "Arabic": ("ara", "ar", "notonaskharabic.ttf"),
    "Hebrew": ("heb", "he", "frankruhllibre.ttf"),
    "Hindi": ("hin", "hi", "notoserifdevanagari.ttf"),
    "Thai": ("tha", "th", "sarabun.ttf"),
    "Japanese": ("jpn", "ja", "notosansjp.otf"),
}
# wordfreq has no Thai.
THAI = """
ภาษา ไทย น้ำ ที่นี่ โรงเรียน ประเทศ ครอบครัว อาหาร หนังสือ เพื่อน ทำงาน วันนี้ พรุ่งนี้ ตลาด รถไฟ แม่น้ำ ภูเขา ทะเล ต้นไม้ ดอกไม้
เด็ก ผู้ใหญ่ บ้าน ถนน เมือง ความรัก สวัสดี ขอบคุณ กำลัง เรียน เขียน อ่าน กิน ดื่ม เดิน วิ่ง ซื้อ ขาย ใหม่ เก่า ญี่ปุ่น กรุงเทพ
"""


def lines_in(code: str, font: str) -> list[str]:
    words = THAI.split() if code == "th" else [w for w in wordfreq.top_n_list(code, 3000) if w[0].isalpha()]
    words = [word for word in words if code == "en" or not any(map(str.isascii, word))]
    matcher = FontMatcher([f for f in bundled_fonts() if f.name == font], set("".join(words)), True, {})
    words, chooser = [word for word in words if not matcher.why_not(word)], random.Random(0)
    return [("" if code in ("ja", "th") else " ").join(chooser.sample(words, WORDS_A_LINE)) for _ in range(LINES)]


def readings(images: list[Image.Image], language: str) -> list[str]:
    with tempfile.TemporaryDirectory() as scratch:
        paths = [f"{scratch}/{index}.png" for index in range(len(images))]
        for image, path in zip(images, paths, strict=True):
            image.save(path)
        Path(scratch, "list.txt").write_text("\n".join(paths))
        command = ["tesseract", f"{scratch}/list.txt", "-", "-l", language, "--psm", "7"]
        read = subprocess.run(command, check=True, capture_output=True, env=os.environ | {"OMP_THREAD_LIMIT": "1"})
    return [guess.strip() for guess in read.stdout.decode().split("\f")[: len(images)]]


def error_rate(masks: list[Image.Image], truths: list[str], language: str) -> float:
    guesses = readings([ImageOps.invert(ImageOps.expand(mask, BORDER)) for mask in masks], language)
    pairs = [(_letters(guess), _letters(truth)) for guess, truth in zip(guesses, truths, strict=True)]
    return 100 * sum(_distance(*pair) for pair in pairs) / sum(len(truth) for _, truth in pairs)


def _letters(text: str) -> str:
    return "".join(c for c in unicodedata.normalize("NFKC", text) if unicodedata.category(c)[0] not in "ZC")


def _distance(first: str, second: str) -> int:
    costs = list(range(len(second) + 1))
    for letter in first:
        diagonal, costs[0] = costs[0], costs[0] + 1
        for at, other in enumerate(second, 1):
            diagonal, costs[at] = costs[at], min(costs[at] + 1, costs[at - 1] + 1, diagonal + (letter != other))
    return costs[-1]


def main() -> None:
    print("| Language | glyphmill | Pillow with raqm | Unshaped, as a control |\n| --- | ---: | ---: | ---: |")
    for name, (language, code, font) in LANGUAGES.items():
        lines = lines_in(code, font)
        theirs = [by_pillow(line, font, em=EM) for line in lines]
        samples = Synthesizer(text=lines, font=font, count=LINES, random_seed=0)
        ours = [samples.render(s.row | {"size": other.height}).mask for s, other in zip(samples, theirs, strict=True)]
        control = [by_pillow(line, font, shaped=False, em=EM) for line in lines]
        rates = (f"{error_rate(masks, lines, language):.2f}%" for masks in (ours, theirs, control))
        print(f"| {name} | {' | '.join(rates)} |", flush=True)


if __name__ == "__main__":
    main()
