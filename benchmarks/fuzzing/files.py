"""Files that users write or save: tables, lists, markup, corpora, guesses and lists of URLs."""

import csv
import io
import random
from functools import partial
from pathlib import Path

from fuzzing.calls import FONT, Case, command, dataset, draw_and_verify
from fuzzing.mutations import mutated, mutated_bytes, odd_word, seldom_odd
from fuzzing.options import OPTIONS, taken_by
from glyphmill.dataset import tables
from glyphmill.font_library.downloads.urls import public_form, read_url_list, request_for

URLS = (
    "# fonts\nhttps://example.com/a%20b/é.ttf  # one\n\n<http://me:secret@example.org:8080/f.zip?family=A&key=1#x>\n"
    '"https://[2001:db8::1]/download;v=2",\n'
)
TABLE = (
    ("text", "rotation", "font", "stroke_fill", "blur", "language", "group"),
    ("cat", "15", "Noto Sans", "red", "0.5", "en", "animal"),
    ("007", "-30", "", "", "off", "", "=1+1"),
    ('a, "b"', "off", "caveat.ttf", "#204080", "", "fr", "two\nlines"),
)
WORD_LIST = (("id", "word", "count"), ("1", "mill", "120"), ("2", "yes, no", "3"), ("3", "NA", "0.5"))
MARKUP = (
    "H<sub>2</sub>O is <b>not <u>dry</u></b>", "Name: <hand>Ann</hand> &lt;&amp;&gt; <print>Lee</print>",
    "<size=1.5><i>21<sup>st</sup></i></size> <sc>Mill</sc> <s>9.50</s>", "<b>ש</b>לום <u>abc</u> e<b>\u0301</b>",
)  # fmt: skip
PROSE = "The mill stood by the river.\n\nIts wheel, long <i>still, had\nbeen</i> mend\u00aded in 1901.\f\nשלום עולם\n"
SCORED = f"--text a mill שלום --font {FONT} notosanshebrew.ttf --grid rotation=0,15 --blur 0 0.5"
SCORING = (
    *[""] * 4, "--ignore_case --graphemes", "--guess_column=2", "--label_name=rotation", "--label_order=visual",
    "--skip_missing --json", "--all", "--like_failures=case/hard.csv --count=5",
)  # fmt: skip
CONDITIONS = ("rotation<5", "text~ill", "text!=a", "row>=1", "blur_radius=")


def table(chance: random.Random) -> Case:
    rows = [list(row) for row in TABLE]
    if chance.random() < 0.3:
        rows = list(tables.read_cells(dataset(SCORED) / tables.LABELS))[:3]
    for name in chance.sample(sorted(OPTIONS), chance.choice((0, 0, 1, 2))):
        rows = [[*rows[0], name], *([*row, taken_by(name, chance, partial(odd_word, usual="1"))] for row in rows[1:])]
    given, path = _saved(chance, rows)
    base = chance.choice(({}, {}, {"markup": True}, {"as_asked": True}, {"preset": "scene"}, {"preset": "digits"}))
    return f"{base} {given}", partial(draw_and_verify, {"table": path, "font": [FONT, "notosanshebrew.ttf"]} | base)


def word_list(chance: random.Random) -> Case:
    given, path = _saved(chance, [list(row) for row in WORD_LIST])
    options = {chance.choice(("words", "textfile", "dict")): path, "font": FONT, "count": 2}
    options |= chance.choice(({}, {"text_column": seldom_odd(chance, chance.choice(("word", "2")), 0.2)}))
    return f"{options} {given}", partial(draw_and_verify, options)


def markup(chance: random.Random) -> Case:
    text = mutated(chance, chance.choice(MARKUP))
    options = {"markup": True, "size": 64, "count": 1, "font": [FONT, "notosanshebrew.ttf"], "output_boxes": True}
    if chance.random() < 0.3:
        Path("lines.txt").write_bytes(text.encode(errors="surrogatepass"))
        return f"--textfile {text!r}", partial(draw_and_verify, options | {"textfile": "lines.txt"})
    return repr(text), partial(draw_and_verify, options | {"text": text})


def corpus(chance: random.Random) -> Case:
    Path("prose.txt").write_bytes(data := mutated_bytes(chance, PROSE))
    options = chance.choice(({}, {"markup": True}, {"markup": True, "line_width": 9, "hyphenation": 1}))
    return f"{options} {data!r}", partial(draw_and_verify, options | {"corpus": "prose.txt", "font": FONT, "count": 3})


def predictions(chance: random.Random) -> Case:
    header, *stored = tables.read_cells((folder := dataset(SCORED)) / tables.LABELS)
    name, text = header.index("image_name"), header.index("text")
    rows = [[row[name], chance.choice((row[text], "mil", "")), str(chance.random())] for row in stored]
    if chance.random() < 0.6:
        rows.insert(0, ["image_name", "guess", "confidence"])
    given, path = _saved(chance, rows if len(rows) > len(stored) else [row[:2] for row in rows])
    words = chance.choice(SCORING).split()
    words += [
        f"--where={seldom_odd(chance, own, 0.5)}" for own in chance.sample(CONDITIONS, chance.choice((0, 0, 1, 2)))
    ]
    line = ["score", str(folder), path, *words]
    if chance.random() < 0.1:
        line = ["report", str(folder), "--predictions", path, "--output", "case/report.html"]
    return f"{words} {given}", partial(command, [word.replace("\0", "") for word in line])


def urls(chance: random.Random) -> Case:
    Path("urls.txt").write_bytes(data := mutated_bytes(chance, URLS))
    return repr(data), lambda: [(public_form(url), request_for(url)) for url in read_url_list(Path("urls.txt"))]


def _saved(chance: random.Random, rows: list[list[str]]) -> tuple[str, str]:
    """Damages a cell or the whole file. Gives what was done, and the file's name."""
    changed = {}
    for _ in range(chance.choice((0, 1, 1, 2))):
        row, column = chance.choice(rows), chance.randrange(len(rows[0]))
        changed[rows[0][column]] = row[column] = taken_by(rows[0][column], chance, partial(odd_word, usual=row[column]))
    separator, text = chance.choice(",;\t"), io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator=chance.choice(("\n", "\r\n"))).writerows(rows)
    path = Path("saved.tsv" if separator == "\t" else "saved.csv")
    if not changed or chance.random() < 0.15:
        path.write_bytes(data := mutated_bytes(chance, text.getvalue()))
        return repr(data), str(path)
    path.write_bytes(text.getvalue().encode(errors="replace"))
    return repr(changed), str(path)
