"""From the body of a request to its answer. Nothing here knows of HTTP, and nothing is written."""

import json
import re
import warnings
from collections.abc import Callable
from functools import cached_property
from typing import Any

from glyphmill.dataset.sources.synthesis import Synthesis, synthesis_of
from glyphmill.errors import GlyphmillError, GlyphmillWarning, one_line
from glyphmill.recipes.finding_options import OptionFinder
from glyphmill.recipes.kinds import KINDS
from glyphmill.studio import pictures
from glyphmill.studio.draft import Changes, Draft, Start
from glyphmill.studio.fields import Refused
from glyphmill.studio.in_use import in_use, turned_on

MAX_BODY = 2**16
Answer = dict[str, Any]
Request = dict[str, Any]


class Answers:
    """Each question is a method. It keeps the last recipe's set-up, and no answer depends on that."""

    def __init__(self, start: Start) -> None:
        self._start = start
        self._last: tuple[Changes, Synthesis] | None = None

    def __call__(self, question: str, body: bytes) -> Answer:
        """Bad input of any kind gives an answer with an `error`."""
        questions: dict[str, Callable[[Request], Answer]] = {
            "sheet": self._sheet, "more": self._more, "image": self._image, "check": self._check,
            "thumbnail": self._thumbnail, "search": self._search,
        }  # fmt: skip
        with warnings.catch_warnings(record=True, action="always", category=GlyphmillWarning) as caught:
            try:
                answer = questions[question](_request(body))
            except GlyphmillError as error:
                answer = {"error": self._note(str(error), error.field if isinstance(error, Refused) else "")}
            except OSError as error:
                answer = {"error": self._note(f"{error.filename}: {error.strerror}.")}
            except MemoryError:
                answer = {"error": self._note("That needs more memory than the studio may use. Lower --size.")}
        said = dict.fromkeys(str(own.message) for own in caught if own.category is GlyphmillWarning)
        return answer | {"warnings": [self._note(message) for message in said]}

    def _sheet(self, request: Request) -> Answer:
        draft, source = self._set_up(request)
        images, has_more = pictures.part_of_sheet(source, 0)
        return {
            "images": images,
            "hasMore": has_more,
            "count": source.count,
            "command": draft.command,
            "toml": draft.toml,
            "inUse": in_use(draft.recipe),
            "base": turned_on(draft.base),
            "kinds": list(draft.recipe.values.get(KINDS.name, ())),
        }

    def _more(self, request: Request) -> Answer:
        images, has_more = pictures.part_of_sheet(
            self._source(request), _number(request, "first", pictures.MOST_IMAGES)
        )
        return {"images": images, "hasMore": has_more}

    def _image(self, request: Request) -> Answer:
        source = self._source(request)
        return pictures.close_look(source, _number(request, "index", source.count))

    def _check(self, request: Request) -> Answer:
        """The trials with which a run begins. They take too long for the sheet to wait."""
        synthesis_of(self._start.draft(_changes(request)).recipe).trials()
        return {}

    def _thumbnail(self, request: Request) -> Answer:
        return {"picture": pictures.thumbnail(self._start, _field(request, "name", str))}

    def _search(self, request: Request) -> Answer:
        return {"names": [option.name for option in self._finder.find(_field(request, "words", str))]}

    @cached_property
    def _finder(self) -> OptionFinder:
        return OptionFinder(self._start.transforms)

    def _set_up(self, request: Request) -> tuple[Draft, Synthesis]:
        draft = self._start.draft(changes := _changes(request))
        self._last = changes, synthesis_of(draft.recipe, is_checked=False)
        return draft, self._last[1]

    def _source(self, request: Request) -> Synthesis:
        return self._last[1] if self._last and self._last[0] == _changes(request) else self._set_up(request)[1]

    def _note(self, message: str, field: str = "") -> Answer:
        """With the fields that it may be about, likeliest first."""
        named = [*re.findall(r"^--chance: (\w+)", message), *re.findall(r"--(?:no_)?(\w+)", message)]
        fields = [field] if field else [name for name in named if name in self._start.options]
        return {"message": one_line(message), "fields": fields}


def _request(body: bytes) -> Request:
    if len(body) > MAX_BODY:
        raise GlyphmillError(f"The request is longer than {MAX_BODY:,} bytes. Put long lists in files.")
    try:
        request = json.loads(body)
    except (ValueError, RecursionError):
        request = None
    if not isinstance(request, dict):
        raise GlyphmillError("The request is not a JSON object.")
    return request


def _field(request: Request, name: str, kind: type) -> Any:
    if type(value := request.get(name)) is not kind:
        raise GlyphmillError(f"The request needs a {kind.__name__} called {name}.")
    return value


def _number(request: Request, name: str, stop: int) -> int:
    if not 0 <= (number := _field(request, name, int)) < stop:
        raise GlyphmillError(f"There is no such image. The recipe has {stop:,}.")
    return int(number)


def _changes(request: Request) -> Changes:
    changes: Changes = _field(request, "changes", dict)
    if not all(isinstance(text, str) for text in changes.values()):
        raise GlyphmillError("Each of the request's changes must be a text.")
    return changes
