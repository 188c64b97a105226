"""Seeded damage to text and values."""

import copy
import json
import random
import re
from collections.abc import Iterator, Sequence
from functools import reduce
from typing import Any

NUMBERS = (
    0, 1, -1, 2, 3, 100, 255, 256, 1000, 65536, 10**6, -(10**6), 2**31, 2**63, 2**64, 10**30,
    0.5, -0.5, 0.999999, -0.0, 1e-9, 1e-320, 1e308, float("inf"), float("-inf"), float("nan"),
)  # fmt: skip
WORDS = (
    "", " ", "off", "true", "false", "None", "auto", "image", "random_color", "a=b", "blur=0.5", "wght=1e6", "1,2",
    "(0, 0, 0)", "255,255,255", "[]", "{}", "[[]]", "[{}]", "[0 0 0 0 0 0 0 0]", "1,0,0,0", "0x10", "1_0", "²", "٣",
    "\0", "\n", "\u200d", "\u0301", "\u202e", "\ud800", "😀", "\U0010ffff", "İß", "x" * 300, "9" * 5000,
)  # fmt: skip
SIGNS = (*"\\\"'()[]{}<>|?*+-^$.,;:=#%@& \t\n\r\0", "\ufeff", "\u2028", "\u0301", "é", "א", "{0}", "{999}", "<date>")


def mutated(chance: random.Random, text: str) -> str:
    for _ in range(chance.choice((1, 1, 2, 5))):
        start = chance.randint(0, len(text))
        stop = start + chance.choice((0, 0, 1, 1, 2, 10))
        new = chance.choice((
            "", chance.choice(SIGNS), chance.choice(SIGNS), chance.choice(WORDS), text[start:stop] * 2,
            text[chance.randint(0, len(text)) :][:8],
        ))  # fmt: skip
        if (way := chance.random()) < 0.04:  # Long runs find deep recursion and quadratic time.
            new = (text[start:stop] or chance.choice(SIGNS)) * chance.choice((20, 1000, 100_000))
        elif way < 0.3 and (numbers := list(re.finditer(r"-?\d[\d.]*", text[:10_000]))):
            (start, stop), new = chance.choice(numbers).span(), str(chance.choice(NUMBERS))
        text = text[:start] + new + text[stop:]
    return text


def mutated_bytes(chance: random.Random, text: str) -> bytes:
    data = mutated(chance, text).encode(errors="surrogatepass")
    return data[: chance.randint(0, len(data))] if chance.random() < 0.1 else data


def odd_word(chance: random.Random, usual: str) -> str:
    return chance.choice((str(chance.choice(NUMBERS)), chance.choice(WORDS), mutated(chance, usual)) * 2 + ("",))


def odd_value(chance: random.Random, usual: Any) -> Any:
    """Of any type that TOML has."""
    number, word = chance.choice(NUMBERS), odd_word(chance, str(usual or 1))
    if isinstance(usual, dict) and chance.random() < 0.7:
        return usual | {chance.choice([*usual, word]): number}
    if isinstance(usual, list) and chance.random() < 0.3:
        return [*usual[1:], chance.choice((number, word))]
    pair = [number, chance.choice(NUMBERS)]
    return chance.choice((number, number, number, pair, pair, word, word, True, False, [], [pair], {word: number}))


def seldom_odd(chance: random.Random, word: str, share: float) -> str:
    return mutated(chance, word) if chance.random() < share else word


def in_toml(value: Any) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{in_toml(key)} = {in_toml(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list):
        return f"[{', '.join(map(in_toml, value))}]"
    return repr(value) if isinstance(value, float) else json.dumps(value, ensure_ascii=False)


def damage_tree(chance: random.Random, tree: Any, others: Sequence[dict[str, Any]]) -> str:
    """Changes one place in nested tables and lists, and says how. It borrows keys and values from the other tables."""
    place = chance.choice([own for own in containers(tree) if own] or [tree])
    key: Any = chance.choice(list(place) or ["x"]) if isinstance(place, dict) else chance.randrange(len(place))
    usual = place.get(key) if isinstance(place, dict) else place[key]
    if isinstance(place, dict) and chance.random() < 0.4:
        # Mostly from a table like this one, since the faults lie behind the check of keys.
        alike = [own for own in others if own.get("kind") == place.get("kind") and own.keys() & place.keys()]
        key, usual = chance.choice(list(chance.choice(chance.choice([alike or others] * 9 + [others])).items()))
    if (way := chance.random()) < 0.1 and (isinstance(place, list) or key in place):
        del place[key]
        return f"no {key}"
    if way < 0.4:
        new = chance.choice([own[key] for own in others if key in own] or [usual])
    elif way < 0.7 and isinstance(usual, int | float) and not isinstance(usual, bool):
        new = chance.choice((chance.choice(NUMBERS), usual * chance.choice((0, -1, 0.01, 3, 10, 100))))
    elif way < 0.7 and isinstance(usual, list):
        new = usual * chance.choice((0, 2, 50, 1000))
    elif way < 0.75:
        new = reduce(lambda inner, _: {"blocks": [inner]}, range(chance.choice((1, 8, 20))), usual)
    else:
        new = odd_value(chance, usual)
    place[key] = copy.deepcopy(new)
    return f"{key}={new!r:.120}"


def containers(tree: Any) -> Iterator[Any]:
    waiting = [tree]
    while waiting:
        if isinstance(own := waiting.pop(), dict | list):
            yield own
            waiting += own.values() if isinstance(own, dict) else own


def tables_in(*trees: Any) -> list[dict[str, Any]]:
    return [own for tree in trees for own in containers(tree) if isinstance(own, dict) and own]
