"""The specimen page: one HTML file that shows each font beside the audit's verdict."""

import json
from collections.abc import Iterator, Sequence
from html import escape
from os.path import abspath
from pathlib import Path

from glyphmill.errors import GlyphmillError
from glyphmill.font_library.audit import wording
from glyphmill.font_library.audit.overruling import overruled
from glyphmill.font_library.audit.verdict_files import VERDICT_FILE, Ruling
from glyphmill.font_library.findings import Finding
from glyphmill.font_library.font import Font
from glyphmill.font_library.loading import FontFile
from glyphmill.font_library.ranges import to_set
from glyphmill.font_library.specimens.pictures import example_texts, outlines, pictures, sample_texts
from glyphmill.system.assets import PACKAGE
from glyphmill.system.replacing import check_replaceable

_START = '<!doctype html>\n<meta charset="utf-8">\n<meta name="generator" content="glyphmill fonts audit">\n'
_HEAD = """<meta http-equiv="Content-Security-Policy"
  content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Font audit</title>
<style>
body { font: 15px/1.4 system-ui, sans-serif; margin: 1em; color: #222; background: white; overflow-wrap: anywhere }
section { display: grid; grid-template-columns: minmax(0, 1fr); gap: .3em 1.5em;
  padding: .7em 0; border-top: 1px solid #ddd }
@media (min-width: 800px) { body { margin: 2em } section { grid-template-columns: 20em minmax(0, 1fr) } }
section p { margin: 0 0 .2em }
img { max-width: 100%; vertical-align: top }
figure { display: inline-block; margin: 0 .3em .2em 0; max-width: 100%; text-align: center; vertical-align: top }
small, figcaption { color: #666; font-size: 13px }
pre { width: fit-content; margin: .1em 0 .6em; padding: .2em .5em; font-size: 12px; background: #f2f2f2;
  white-space: pre-wrap; user-select: all }
a { white-space: nowrap }
.reason { color: #a02010; margin-top: .4em }
</style>
<h1>Font audit</h1>
"""
_ADVICE = (
    "<p>To overrule a verdict, click the grey block under it, copy it, and add it to the verdict file that is named "
    "under the font. Make that file if it is not there.</p>"
)
_MOST_RANGES = 40
_UNREADABLE, _DUPLICATE = "unreadable", "duplicate"


def check_target(path: Path) -> None:
    if path.is_dir():
        raise GlyphmillError(f"{path} is a folder. Name the HTML file to write.")
    if path.is_file() and path.stat().st_size:
        check_replaceable(path, _START, "specimen page")


def write_specimens(path: Path, files: Sequence[FontFile], verdicts: Path | None) -> None:
    """The doubtful fonts come first. `verdicts` is the file that has the last word, if one was named."""
    order = (wording.LEFT_OUT, wording.PARTLY_USED, _UNREADABLE, wording.USED, _DUPLICATE)
    groups: dict[str, list[str]] = {name: [] for name in order}
    for file in files:
        place = escape(abspath(file.file.path))
        if file.problem:
            groups[_UNREADABLE].append(_section(file.file.name, [place], _reason(f"It {file.problem}")))
        elif file.duplicate_of:
            reason = _reason(f"The same as {abspath(file.duplicate_of.path)}")
            groups[_DUPLICATE].append(_section(file.file.name, [place], reason))
        else:
            for font in file.faces:
                about = escape(f"{font.family} {font.style}" + " (overruled)" * font.overruled)
                name = file.file.path.name + f"#{font.face}" * (len(file.faces) > 1)
                lines = [about, place, _verdict_file(file.file.path, verdicts)]
                groups[wording.verdict(font)].append(_section(font.name, lines, "".join(_showing(font, name))))
    groups = {f"{name.capitalize()} ({len(sections):,})": sections for name, sections in groups.items() if sections}
    links = " · ".join(f'<a href="#{number}">{title}</a>' for number, title in enumerate(groups))
    page = [_START + _HEAD, f"<p>{links}</p>", _ADVICE]
    for number, (title, sections) in enumerate(groups.items()):
        page += [f'<h2 id="{number}">{title}</h2>', *sections]
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes("\n".join(page).encode(errors="backslashreplace"))


def _section(name: str, lines: Sequence[str], body: str) -> str:
    about = "".join(f"<p><small>{line}</small></p>" for line in lines)
    return f"<section><div><b>{escape(name)}</b>{about}</div><div>{body}</div></section>"


def _verdict_file(font: Path, named: Path | None) -> str:
    if not named and font.resolve().is_relative_to(PACKAGE):
        return "Verdict file: any that you give to --font_verdicts"
    file = named or font.with_name(VERDICT_FILE)
    return f'Verdict file: <span class="verdicts">{escape(abspath(file))}</span>'


def _reason(text: str) -> str:
    start = text[0].upper() if text[1:2].isalpha() else text[0]  # A lone letter may be the one at fault.
    return f'<p class="reason">{escape(start + text[1:])}</p>'


def _showing(font: Font, name: str) -> Iterator[str]:
    """`name` is the font's in a verdict file."""
    if not font.is_left_out:
        for texts, url in pictures(outlines(font, sample_texts(font)), apart=False):
            yield f'<img alt="{escape(texts)}" title="{escape(texts)}" src="{url}">'
    elif not font.findings:
        yield _reason(font.main_reason)
    for finding in font.findings:
        yield _reason(f"{finding.reason}: {wording.spelled(finding)}".removesuffix(": "))
        for text, url in pictures(outlines(font, example_texts(font, finding)), apart=True):
            yield f'<figure><img alt="" src="{url}"><figcaption>{escape(text)}</figcaption></figure>'
        yield _appeal(font, name, finding)
    if not font.is_left_out:
        yield _block("To leave the font out:", "reject", name, "true")


def _appeal(font: Font, name: str, finding: Finding) -> str:
    if finding.kind == "user":
        return "<p><small>To use them, take the font out from under [reject].</small></p>"

    def is_undone_by(characters: frozenset[int] | None) -> bool:
        return finding not in overruled(font, [Ruling(True, name, font.face, characters)]).findings

    if (font.is_left_out or len(finding.characters) > 2 * _MOST_RANGES) and is_undone_by(None):
        return _block("To use the whole font all the same:", "keep", name, "true")
    if is_undone_by(frozenset(to_set(finding.characters))):
        return _block("To use these all the same:", "keep", name, f'"{_spelled(finding.characters)}"')
    return "<p><small>This cannot be overruled.</small></p>"


def _spelled(ranges: Sequence[int]) -> str:
    ends = (dict.fromkeys((start, stop - 1)) for start, stop in zip(ranges[::2], ranges[1::2], strict=True))
    return " ".join("-".join(map(_character, pair)) for pair in ends)


def _character(code_point: int) -> str:
    """Others might be normalized, reordered or lost on their way into the file."""
    return c if (c := chr(code_point)).isascii() and c.isalnum() else f"U+{code_point:04X}"


def _block(purpose: str, table: str, name: str, value: str) -> str:
    line = f"{json.dumps(name, ensure_ascii=False)} = {value}"  # TOML has JSON's escapes.
    return f"<p><small>{purpose}</small></p><pre>[{table}]\n{escape(line)}\n</pre>"
