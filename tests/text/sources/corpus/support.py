"""Prose that was written for these tests."""

import random
from pathlib import Path

from glyphmill import Synthesizer

GERMAN = (
    "Die Stadtverwaltung veröffentlichte gestern ausführliche Untersuchungen über die Wasserversorgung der "
    "benachbarten Gemeinden. Verschiedene Sachverständige empfahlen daraufhin umfangreiche Erneuerungen sämtlicher "
    "Leitungen, obwohl niemand die notwendigen Ausgaben übernehmen wollte. "
)


def prose(words, seed=0):
    """No run of four words comes twice."""
    chance = random.Random(seed)
    return " ".join("".join(chance.choices("abcdefghiklmnoprstu", k=chance.randint(2, 9))) for _ in range(words))


def saved(text, name="book.txt", encoding="utf-8"):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_bytes(text.encode(encoding))
    return name


def rows(corpus, count=60, **options):
    """They are not drawn."""
    sampler = Synthesizer(corpus=corpus, **{"random_seed": 0} | options).source.sampler
    return sampler.rows(range(count))


def lines(corpus, count=60, **options):
    return [row["text"] for row in rows(corpus, count, **options)]
