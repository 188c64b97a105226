"""What the studio's page sends to its server, and what a user types after `--help`."""

import json
import random
from functools import cache, partial
from typing import Any

from fuzzing.calls import FONT, Case, Refusal, command
from fuzzing.mutations import damage_tree, mutated, mutated_bytes, odd_word, tables_in
from fuzzing.options import FLAGS, LEVELS, taken_by
from glyphmill.cli.studio import read_flags
from glyphmill.studio.answers import Answers
from glyphmill.studio.draft import Start

CHANGES = (
    {"text": "a 'b c'", "rotation": "-30 30", "blur": "normal(1,0.2,0,2)", "chance.blur": "0.3"},
    {"preset": "scene", "words": "off", "text": "Exit", "output_boxes": "true", "kind_shares": "close=1"},
    {"text": "7", "stroke_fill": "choice(red,(0,0,90))", "grid": "rotation=0,15", "random_seed": "3"},
)
QUESTIONS: dict[str, dict[str, Any]] = {
    "sheet": {}, "check": {}, "more": {"first": 2}, "image": {"index": 0}, "thumbnail": {"name": "blur"},
    "search": {"words": "tilted text"},
}  # fmt: skip


def studio(chance: random.Random) -> Case:
    question = chance.choice([*QUESTIONS, "sheet", "sheet", "image"])
    changes = dict(chance.choice(CHANGES))
    for name in chance.sample([*FLAGS, *changes], chance.choice((0, 1, 1, 2))):
        word = partial(odd_word, usual=changes.get(name, chance.choice(LEVELS)))
        changes[chance.choice([name] * 9 + [f"chance.{name}"])] = taken_by(name, chance, word)
    request = {"changes": changes} | QUESTIONS[question]
    if chance.random() < 0.2:
        damage_tree(chance, request, tables_in(*CHANGES, QUESTIONS))
    body = mutated_bytes(chance, json.dumps(request)) if chance.random() < 0.1 else json.dumps(request).encode()
    return f"{question} {body!r}", partial(_ask, question, body)


def help_words(chance: random.Random) -> Case:
    words = mutated(chance, chance.choice(("tilted text", "rotation", "--font_dir", "scene", "all"))).replace("\0", "")
    return repr(words), partial(command, ["--help", *words.split()])


@cache
def _answers() -> Answers:
    return Answers(Start({"font": [FONT], "count": ["3"]}, read_flags))


def _ask(question: str, body: bytes) -> None:
    json.dumps(answer := _answers()(question, body), allow_nan=False)
    if "error" in answer:
        raise MemoryError if "more memory" in answer["error"]["message"] else Refusal(answer["error"]["message"])
