"""--words_per_line and --punctuation: words into lines, with the spaces and signs of their script."""

from collections.abc import Collection, Sequence

import numpy as np
from numpy.typing import NDArray

from glyphmill.randomness import Draws
from glyphmill.text.digits import reads_as_one_number, without_false_digits
from glyphmill.text.labels import normal_form
from glyphmill.text.languages import primary
from glyphmill.text.sources.common import regrouped, weighted
from glyphmill.text.unicode import NEUTRAL_SCRIPTS, UNSPACED_SCRIPTS, script_of

# Comma, full stop, question mark, exclamation mark, colon and semicolon, or what a script has in their place.
_LATIN: Sequence[str] = ",.?!:;"
_BY_SCRIPT: dict[str, Sequence[str]] = {
    "Arab": "،.؟!:؛",
    "Armn": ",։։։՝,",
    "Ethi": "፣።?!፦፤",
    "Grek": ",.;!:·",
    "Hani": "，。？！：；",
    "Khmr": " ។?!៖ ",
    "Mong": "᠂᠃᠃᠃᠄᠂",
    "Mymr": "၊။။။၊၊",
    "Thai": " " * 6,
    "Tibt": "།" * 6,
    **dict.fromkeys(("Beng", "Deva", "Guru", "Orya"), ",।?!:;"),
    **dict.fromkeys(("Hira", "Kana"), "、。？！：、"),
}
_BY_LANGUAGE: dict[tuple[str, str], Sequence[str]] = {
    ("es", "Latn"): ",...:;",  # ? and ! would need their opening signs.
    ("fr", "Latn"): (",", ".", " ?", " !", " :", " ;"),
    ("ja", "Hani"): _BY_SCRIPT["Hira"],
    ("ko", "Hani"): _LATIN,
    ("mr", "Deva"): _LATIN,
    ("ur", "Arab"): "،۔؟!:؛",
}
_INSIDE_A_LINE, _AT_ITS_END = np.cumsum([58.0, 28, 3, 3, 4, 4]), np.cumsum([25.0, 58, 6, 6, 3, 2])


def signs_of(language: str, script: str) -> Sequence[str]:
    return _BY_LANGUAGE.get((language, script)) or _BY_SCRIPT.get(script, _LATIN)


class Lines:
    def __init__(self, characters: Collection[str], punctuation: float, language: str | None) -> None:
        self._share = punctuation
        self._script = {character: script for character in characters if (script := _script_of(character))}
        scripts = set(self._script.values()) or {"Latn"}
        code = primary(language) or ("ja" if scripts & {"Hira", "Kana"} else "")
        self._signs = {own: signs_of(code, own) for own in scripts}
        self._unspaced = scripts & UNSPACED_SCRIPTS
        self._is_uniform = len({tuple(signs) for signs in self._signs.values()}) == 1 and not self._unspaced
        # For a line of digits alone.
        self._usual = min(scripts, key=lambda own: (own == "Latn", own))

    @property
    def signs(self) -> set[str]:
        return {c for signs in self._signs.values() for sign in signs for c in sign} if self._share else set()

    def leave_out(self, signs: Collection[str]) -> None:
        self._signs = {own: [s if s[-1:] not in signs else "" for s in held] for own, held in self._signs.items()}

    def join(
        self, words: list[str], counts: NDArray[np.int64], each_word: Draws, unsigned: NDArray[np.bool_]
    ) -> list[str]:
        """`counts` says how many of the words go to each line. No sign follows those that are `unsigned`."""
        if self._is_uniform and not self._share:
            return [normal_form(" ".join(line)) for line in regrouped(words, counts)]
        kinds = np.full(len(words), -1)
        if self._share:
            last = np.cumsum(counts) - 1
            kinds = weighted(each_word, "sign", _INSIDE_A_LINE)
            kinds[last] = weighted(each_word.only(last), "sign", _AT_ITS_END)
            kinds[unsigned | (each_word.uniform("punctuation") >= self._share)] = -1
        if self._is_uniform:
            signs = [*self._signs[self._usual], ""]
            signed = [word + _after(word, signs[kind]) for word, kind in zip(words, kinds.tolist(), strict=True)]
            return [normal_form(" ".join(line)) for line in regrouped(signed, counts)]
        return list(map(self._line, regrouped(words, counts), regrouped(kinds.tolist(), counts)))

    def _line(self, words: list[str], kinds: list[int]) -> str:
        scripts = [next(filter(None, map(self._script.get, word)), "") for word in words]
        current, line = next(filter(None, scripts), self._usual), ""
        for at, (word, kind) in enumerate(zip(words, kinds, strict=True)):
            current = scripts[at] or current
            sign = _after(word, self._signs[current][kind]) if kind >= 0 else ""
            if at == len(words) - 1:
                line += word + sign.rstrip()
            else:
                is_unspaced = self._unspaced.intersection(scripts[at : at + 2])
                closed_up = is_unspaced and not reads_as_one_number(word + sign, words[at + 1])
                line += word + sign + ("" if sign == " " or closed_up else " ")
        return normal_form(line)


def _after(word: str, sign: str) -> str:
    """The word's own signs are the user's, and stay."""
    return sign and without_false_digits(word[-1:] + sign).removeprefix(word[-1:])


def _script_of(character: str) -> str:
    """Empty for digits and signs, which many scripts share."""
    return script_of(character) if character.isalpha() and script_of(character) not in NEUTRAL_SCRIPTS else ""
