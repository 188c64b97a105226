"""The words that makers share: the captions of a form, and people, firms and days."""

from functools import cache
from pathlib import Path

from glyphmill.page_layout.supply import Supply
from glyphmill.text.languages import cldr, is_english, primary, script
from glyphmill.text.sources.named.catalogue import named_parts

# A row for each language and script. | parts the alternatives in a cell.
CAPTIONS = Path(__file__).with_name("captions.tsv")
_SENTENCES = ("thanks", "come_again", "keep", "dear", "regards")
_RECENT = 0.55, 0.85  # of the century that the pattern `date` spans
_A_DAY = 1 / 36_525


@cache
def caption_table() -> dict[str, dict[str, list[str]]]:
    (_, *names), *rows = (line.split("\t") for line in CAPTIONS.read_text(encoding="utf-8").splitlines())
    return {tag: {name: own.split("|") for name, own in zip(names, cells, strict=True)} for tag, *cells in rows}


def captions(supply: Supply) -> dict[str, str]:
    """Where the table lacks the language, or the fonts a caption, the recipe's words stand in."""
    table, language = caption_table(), supply.language or "en"
    known = table.get(f"{primary(language)}-{script(language)}", {})
    found = {}
    for name in table["en-Latn"]:
        usable = list(filter(supply.draws, known.get(name, ())))
        count = supply.dice.between(2, 4) if name in _SENTENCES else 1
        found[name] = supply.dice.one_of(usable) if usable else capitalized(supply.words(count))
    return found


def capitalized(text: str) -> str:
    """Georgian has capitals, but begins no word with one."""
    return text[:1].title() + text[1:]


def named(supply: Supply, pattern: str, words: int = 2) -> str:
    """A text of a pattern with names in it, or else so many of the recipe's words."""
    if is_english(supply.language) or cldr(supply.language):
        text = supply.pattern(pattern)
        if supply.draws(text):
            return text
    return capitalized(supply.words(words))


def numbered(supply: Supply, pattern: str) -> str:
    return supply.digits(supply.pattern(pattern))


def party(supply: Supply, name: str) -> dict[str, str | list[str]]:
    """A person or a firm, by the pattern of its name."""
    return {
        "name": named(supply, name),
        "address": [named(supply, "address", 3) for _ in range(supply.dice.one_of([1, 2, 2, 3]))],
        "phone": supply.pattern("phone"),
    }


def days(supply: Supply, *later: int) -> list[str]:
    """A day of recent years, and those that come so many days later, all in one form."""
    day, form = supply.dice.between(*_RECENT), supply.dice.fraction() ** 1.5  # The short forms come first.
    write = named_parts(supply.language)["date"]().write
    return [supply.digits(write(iter([day + own * _A_DAY, form]))) for own in (0, *later)]
