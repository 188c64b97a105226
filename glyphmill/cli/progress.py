"""What a run says while it works and when it ends."""

import sys
import time
from collections.abc import Mapping
from contextlib import AbstractContextManager
from typing import Any

from glyphmill.dataset.write.appending import Written
from glyphmill.errors import counted, some, warn

_QUIET_SECONDS = 1.0
# Shares of the images past which a note is a warning. The presets draw boldly and count on easing.
_MOST_EASED, _MOST_REDRAWN = 0.75, 0.05


class ProgressReport(AbstractContextManager["ProgressReport"]):
    """Call it with the images done and in all. A bar appears once the run has lasted a second."""

    def __init__(self, silent: bool, unit: str = "images") -> None:
        self._silent, self._unit, self._started = silent, f" {unit}", time.monotonic()
        self._bar: Any = None

    def __exit__(self, *_: object) -> None:
        if self._bar is not None:
            self._bar.close()

    def __call__(self, done: int, total: int) -> None:
        if self._bar is not None:
            self._bar.update(done - self._bar.n)
            if done == total:  # so that a warning begins on a line of its own
                self._bar.close()
        elif not self._silent and done < total and time.monotonic() - self._started > _QUIET_SECONDS:
            from tqdm import tqdm

            self._bar = tqdm(total=total, initial=done, unit=self._unit, mininterval=0.2 if sys.stderr.isatty() else 10)

    def finish(self, written: Written, details: str = "") -> None:
        total, fonts = written.already_there + written.new.images, len(written.new.fonts)
        if not written.new.marked:  # Marked rows have had their own warning.
            self._tell_of_changes(written.new.eased, written.new.redrawn, total)
        if not self._silent:
            made = counted(total, "image")
            if written.already_there:
                made += f", {written.already_there:,} of them from before"
            else:
                made += f" in {counted(fonts, 'font')}"
            place = written.url or written.folder
            print(f"{made}{details}, {time.monotonic() - self._started:.1f} s. The dataset is in {place}")

    def _tell_of_changes(self, eased: Mapping[str, int], redrawn: int, total: int) -> None:
        """`eased` counts the images in which each effect was weakened."""
        notes, seldom = list[str](), list[str]()
        for name, images in sorted(eased.items(), key=lambda own: (-own[1], own[0])):
            if images > _MOST_EASED * total:
                warn(
                    f"In {images:,} of the images, {name} would have made the text hard to read, so its values were "
                    "eased. Their rows hold the values used."
                )
            elif images:
                seldom.append(f"{name} in {counted(images, 'image')}")
        if seldom:
            notes.append(f"To keep the text readable, effects were weakened (eased): {some(seldom, 3)}.")
        if redrawn:
            why = "the text would not have fitted, or been too small or faint to read, so another row was drawn"
            (warn if redrawn > _MOST_REDRAWN * total else notes.append)(f"In {redrawn:,} of the images, {why}.")
        if notes and not self._silent:
            print(*notes, sep="\n")
