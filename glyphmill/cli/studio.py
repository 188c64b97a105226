"""Open a page in the browser on which to make a recipe by eye. It starts from these flags, or else from meta3."""

import signal
import socket
import threading
import webbrowser
from collections.abc import Sequence
from contextlib import closing
from functools import partial
from os import strerror
from pathlib import Path
from typing import TYPE_CHECKING, Any

from glyphmill.cli.flags import recipe_parser
from glyphmill.cli.parser import add_options
from glyphmill.errors import GlyphmillError
from glyphmill.options import Option
from glyphmill.value_types import Folder, Number, Switch

if TYPE_CHECKING:
    from glyphmill.studio.server import Studio

_OWN = [
    Option("crops", Folder(), "Show some of the images in this folder beside the sheet, to compare with."),
    Option("port", Number(int, 1024, 65535), "Listen on this port of 127.0.0.1. Without it, any free one is taken."),
    Option("no_browser", Switch(), "Print the address, and do not open it."),
]


def run(words: list[str]) -> int:
    parser = recipe_parser(words, "glyphmill studio", __doc__)
    add_options(parser, _OWN)
    given = vars(parser.read(words))
    folder, port, no_browser = (own.read(given.pop(own.name, None), f"--{own.name}") for own in _OWN)
    try:
        import waitress
    except ImportError:
        raise GlyphmillError('The studio needs its extra. In your clone, run: pip install ".[studio]"') from None

    from glyphmill.dataset.sources.synthesis import synthesis_of
    from glyphmill.studio.answers import MAX_BODY
    from glyphmill.studio.draft import Start
    from glyphmill.studio.pictures import crops_in
    from glyphmill.studio.server import HOST, Studio

    start = Start(given or {"preset": ["meta3"]}, read_flags)
    synthesis_of(start.draft(start.changes).recipe)  # The first audit of many fonts takes longer than a request may.
    crops = crops_in(Path(folder)) if folder else ()
    try:
        listener = socket.create_server((HOST, port or 0))
    except OSError as error:
        reason = strerror(error.errno or 0)  # Its own text ends in the address as a tuple.
        raise GlyphmillError(f"Cannot listen on port {port}: {reason}. Give another --port.") from None
    with listener, closing(Studio(start, listener.getsockname()[1], crops)) as studio:
        # Long answers stay in memory, where waitress would put them in temporary files.
        server = waitress.create_server(
            studio, sockets=[listener], threads=12, max_request_body_size=4 * MAX_BODY, outbuf_overflow=2**30
        )
        print(f"The studio is at {studio.address}\nPress Ctrl-C to end it.", flush=True)
        if not no_browser:
            threading.Thread(target=webbrowser.open, args=[studio.address_for_once()], daemon=True).start()
        signal.signal(signal.SIGINT, partial(_stop, studio))
        server.run()
    return 0


def read_flags(words: Sequence[str]) -> dict[str, Any]:
    """As `glyphmill` itself reads them."""
    return vars(recipe_parser(words, "glyphmill", "").read(words))


def _stop(studio: "Studio", *_: Any) -> None:
    """The drawing ends first, since the server waits for the requests that it has begun."""
    studio.close()
    raise KeyboardInterrupt
