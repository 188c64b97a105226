"""Writing Markdown and YAML in which the user's text stays text."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

# What may begin a tag, a link, emphasis, a formula, an emoji or the next cell. snake_case is none of these.
_MARKS = re.compile(r"[\\`*\[\]<>|&~$#@]|(?<![^\W_])_|_(?![^\W_])|:(?=\S)|(?<=www)\.", re.IGNORECASE)
_OF_SPELLING = "\xa0\u200c\u200d"  # the no-break space and the joiners


def plain(text: str) -> str:
    """Markdown that shows this text within a line. A character that does not print is shown by its number."""
    lines = (_MARKS.sub(lambda mark: f"&#{ord(mark[0])};", _printable(line)) for line in text.split("\n"))
    return "<br>".join(lines)


def code_block(language: str, text: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}{language}\n{text.rstrip()}\n{fence}"


def table(titles: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """Its cells are Markdown."""
    return "\n".join(f"| {' | '.join(cells)} |" for cells in (titles, ["---"] * len(titles), *rows))


def folded(summary: str, content: str) -> str:
    return f"<details>\n<summary>{summary}</summary>\n\n{content}\n\n</details>"


def document(paragraphs: Iterable[str]) -> bytes:
    return ("\n\n".join(filter(None, paragraphs)) + "\n").encode(errors="backslashreplace")


def front_matter(values: Mapping[str, Any]) -> str:
    """Keys with an empty value are left out."""
    return "\n".join(["---", *_yaml({key: value for key, value in values.items() if value}), "---"])


def _yaml(value: Mapping[Any, Any] | list[Any]) -> Iterator[str]:
    if isinstance(value, list):
        for item in value:
            first, *others = _yaml(item) if isinstance(item, Mapping) else [_scalar(item)]
            yield from (f"- {first}", *(f"  {line}" for line in others))
        return
    for key, item in value.items():
        key = key if key.isidentifier() else _scalar(key)
        if isinstance(item, Mapping | list):
            yield from (f"{key}:", *(f"  {line}" for line in _yaml(item)))
        else:
            yield f"{key}: {_scalar(item)}"


def _scalar(value: str | int) -> str:
    """Always in quotes, or YAML would read 007, no and null as other things. It takes JSON's escapes."""
    # With no >, it holds no tag for a viewer that takes the front matter for Markdown.
    return _printable(json.dumps(value, ensure_ascii=False)).replace(">", "\\u003e")


def _printable(text: str) -> str:
    return "".join(c if c.isprintable() or c in _OF_SPELLING else _by_number(ord(c)) for c in text)


def _by_number(code: int) -> str:
    return f"\\u{code:04x}" if code <= 0xFFFF else f"\\U{code:08x}"
