import base64
import json
import signal
import subprocess
import sys
from contextlib import contextmanager

from glyphmill.cli.studio import read_flags
from glyphmill.studio.answers import Answers
from glyphmill.studio.draft import Start

PLUGIN = '''\
from typing import Literal

from glyphmill.stages import Picture

EXAMPLES = ["--veil 0.6"]


def transform(picture: Picture, veil: float = 0.2, veil_side: Literal["up", "down"] = "up", veil_log: str = "none"):
    """Lightens half of the image.

    veil: How much.
    """
    pixels, half = picture.pixels.copy(), len(picture.pixels) // 2
    part = pixels[:half] if veil_side == "up" else pixels[half:]
    part[:] = part * (1 - veil) + 255 * veil
    return picture.recoloured(pixels)
'''


class Asking:
    """The studio's answers, with no server."""

    def __init__(self, *flags):
        self.start = Start(read_flags(flags), read_flags)
        self.answers = Answers(self.start)

    def __call__(self, question, **request):
        return json.loads(json.dumps(self.answers(question, json.dumps(request).encode())))

    def sheet(self, changes=None):
        """With all of its images."""
        changes = self.start.changes | (changes or {})
        sheet = part = self("sheet", changes=changes)
        while part.get("hasMore"):
            part = self("more", changes=changes, first=len(sheet["images"]))
            sheet["images"] += part["images"]
        return sheet


def file_in(url):
    return base64.b64decode(url.partition(",")[2])


@contextmanager
def running(*flags, folder=None):
    """The command itself, and the address that it prints."""
    command = [sys.executable, "-m", "glyphmill", "studio", "--no_browser", *flags]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        try:
            yield process, process.stdout.readline().split()[-1]
        finally:
            process.send_signal(signal.SIGINT)
            try:
                process.wait(60)
            finally:
                process.kill()
