"""Laying the values of a later layer over those of the earlier ones."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

from glyphmill.errors import GlyphmillError, warn
from glyphmill.recipes.kinds import flags_of
from glyphmill.recipes.layers import all_options, find_option
from glyphmill.recipes.transform_files import Transform
from glyphmill.text.options import OF_A_KIND as TEXT_OF_A_KIND
from glyphmill.text.options import SOURCES


def override(
    values: dict[str, Any], newer: Mapping[str, Any], known: Sequence[Transform], is_a_kind: bool = False
) -> None:
    """A newer option replaces its older rivals and its older chance, but no source of text that its `mix` names.

    Among rivals given together, the one that beats the rest stays; with a chance, it leaves them for the other images.
    It replaces the same in the older kinds.
    """
    options, newer = all_options(known), dict(newer)
    flags: dict[str, set[str]] = {}
    for transform in known:  # A plug-in may be called as a bundled file is.
        flags.setdefault(transform.name, set()).update(option.name for option in transform.flags)
    flags = {name: {name} for own in flags.values() for name in own} | flags
    keeps_chances = newer.get("chance", True) is not None
    earlier = values.get("chance", {}) if keeps_chances else {}
    added = {
        find_option(n, flags, "--chance: there is no transform or flag"): p
        for n, p in (newer.pop("chance", None) or {}).items()
    }
    on = {name for name, value in newer.items() if value is not None and value is not False}
    mixed = {kind for kind, weight in (newer.get("mix") or {}).items() if weight}
    beaten = {
        rival: name for name in sorted(on - added.keys()) for rival in options[name].flag.beats if rival not in mixed
    }
    for name in sorted(on & beaten.keys()):
        both = f" To draw from both, add --mix {beaten[name]}=1 {name}=1." if name in SOURCES else ""
        some_only = " To draw with single fonts, give --font alone, with their paths." if name == "font" else ""
        warn(f"--{name} is ignored, since --{beaten[name]} is given too.{both}{some_only}")
    outdated = {name for name, o in options.items() if on.intersection(o.flag.beats) or o.flag.is_dropped_by(newer)}
    for name in (gone := {*newer, *beaten, *outdated - mixed, "chance"}):
        values.pop(name, None)
    if "kinds" in values:
        # What a kind says of the recipe's texts is not meant for others.
        gone |= set(TEXT_OF_A_KIND if on.intersection(SOURCES) else ())
        values["kinds"] = {
            kind: _without(own, gone, {*newer, *added} if keeps_chances else flags)
            for kind, own in values["kinds"].items()
        }
        for own in values["kinds"].values():
            if mixed and own.get("pattern"):  # It would replace the recipe's sources, and this mix with them.
                own["mix"] = newer["mix"]
    values.update({name: newer[name] for name in newer if name in on and name not in beaten})
    # A switch whose own default is on has to be recorded as off.
    values.update({name: False for name in newer if newer[name] is False and options[name].default is True})
    present = flags_of(values)
    # A later layer may have turned off what a kind gives a chance.
    if not is_a_kind and (idle := [name for name in added if not flags[name] & present]):
        raise GlyphmillError(f"--chance: {idle[0]} is not on. Give it a value too.")
    kept = {name: share for name, share in earlier.items() if name not in newer}
    if chance := {name: share for name, share in (kept | added).items() if flags[name] & present}:
        values["chance"] = chance


def _without(table: Mapping[str, Any], names: Collection[str], chances: Collection[str]) -> dict[str, Any]:
    """A kind's table, less these values and these chances."""
    kept = {name: share for name, share in (table.get("chance") or {}).items() if name not in chances}
    return {name: value for name, value in table.items() if name not in names} | ({"chance": kept} if kept else {})
