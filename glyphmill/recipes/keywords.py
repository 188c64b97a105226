"""A recipe's options as Python keywords. Editors read their names and types from the generated stub beside this."""

from typing import Any


class TakesOptions:
    def __init__(self, **options: Any) -> None:
        self._start(options)

    def _start(self, options: dict[str, Any]) -> None:
        raise NotImplementedError
