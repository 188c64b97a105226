"""argparse, set up for OmniPrint's spellings, with errors as one line and a suggestion."""

import argparse
import re
import textwrap
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NoReturn

from glyphmill.errors import GlyphmillError, suggestion
from glyphmill.options import Option
from glyphmill.value_types import Several

_NEGATIVE = re.compile(r"-[\d.]")


class Parser(argparse.ArgumentParser):
    def __init__(self, prog: str, description: str | None = None, takes: str = "", **settings: Any) -> None:
        usage = f"{prog} {takes}" if takes else None
        super().__init__(prog, usage, description, allow_abbrev=False, formatter_class=_Formatter, **settings)
        # argparse would take -1,0,0,1 and -1e-3 for flags.
        self._negative_number_matcher = _NEGATIVE
        self.advice: Callable[[str], str] = lambda name: ""  # for a flag that another command has

    def error(self, message: str) -> NoReturn:
        raise GlyphmillError(f"{message[0].upper()}{message[1:]}. See `{self.prog} --help`.")

    def read(self, arguments: Sequence[str]) -> argparse.Namespace:
        """Takes --dashed-names as well as --underscored_names."""
        return self.parse_args([self._respelled(argument) for argument in arguments])

    def values(self, arguments: Sequence[str], options: Sequence[Option]) -> dict[str, Any]:
        """For a command that has these options and no recipe. Each is parsed, or has its default."""
        add_options(self, options)
        given = vars(self.read(arguments))
        return given | {o.name: o.read(given.get(o.name, o.default), f"--{o.name}") for o in options}

    def _get_values(self, action: argparse.Action, words: list[str]) -> Any:
        """Some releases of argparse, such as that of Python 3.11.7, drop the value of --text=--."""
        if action.option_strings and words == ["--"]:
            value = self._get_value(action, "--")
            return [value] if action.nargs else value
        return super()._get_values(action, words)

    def _respelled(self, argument: str) -> str:
        flag, equals, value = argument.partition("=")
        if not re.fullmatch(r"--?[A-Za-z][\w-]*", flag) or re.fullmatch(r"-[csp]\d+", flag):
            return argument
        known = self._option_string_actions
        for spelling in (flag, flag[:2] + flag[2:].replace("-", "_")):
            if spelling in known:
                return spelling + equals + value
        name = flag.lstrip("-").replace("-", "_")
        raise GlyphmillError(f"There is no flag {flag}.{self.advice(name) or self.hint(name)}")

    def hint(self, name: str) -> str:
        """For a flag that this command does not have."""
        known = self._option_string_actions
        hint = suggestion(f"--{name}", (flag for flag in known if flag[1] == "-" and not flag.startswith("--no_")))
        return hint or suggestion(name, known) or f" See `{self.prog} --help`."


class _Formatter(argparse.HelpFormatter):
    def __init__(self, prog: str, **settings: Any) -> None:
        super().__init__(prog, max_help_position=8, **settings)

    def _split_lines(self, text: str, width: int) -> list[str]:
        return textwrap.wrap(text, width, break_on_hyphens=False)  # which would part a flag from its dashes

    def _format_action_invocation(self, action: argparse.Action) -> str:
        if not action.option_strings:
            return super()._format_action_invocation(action)
        takes = "" if action.nargs == 0 else self._format_args(action, action.dest.upper())
        return f"{', '.join(action.option_strings)}  {takes}".rstrip()

    def _format_args(self, action: argparse.Action, default_metavar: str) -> str:
        if action.option_strings and action.nargs == "*" and isinstance(action.metavar, str):
            return action.metavar
        return super()._format_args(action, default_metavar)


def explained(option: Option) -> str:
    """Its help, with the values that it allows and its default."""
    shown = not option.is_switch and option.default not in (None, 0, 1)
    notes = filter(None, [option.type.describe(), f"default: {option.default}" * shown])
    return " ".join([option.help, *(f"{note[0].upper()}{note[1:]}." for note in notes)])


def add_options(group: Any, options: Iterable[Option], is_listed: bool = True) -> None:
    """Each option's words are kept as typed; the recipe parses them as it does a TOML file's values."""
    for option in options:
        alias = option.flag.alias
        names = [f"--{option.name}", *([alias] if alias and alias not in group._option_string_actions else [])]
        help_text = explained(option).replace("%", "%%") if is_listed else argparse.SUPPRESS
        common = {"dest": option.name, "default": argparse.SUPPRESS}
        if not option.is_switch:
            action = "extend" if isinstance(option.type, Several) else "store"
            group.add_argument(*names, action=action, nargs="*", metavar=option.metavar, help=help_text, **common)
        else:
            group.add_argument(*names, action="store_true", help=help_text, **common)
            group.add_argument(f"--no_{option.name}", action="store_false", help=argparse.SUPPRESS, **common)
