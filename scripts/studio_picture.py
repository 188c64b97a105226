"""Make docs/pictures/studio.png. It needs Chromium and the extra `dev`."""

import io
import shutil
import signal
import subprocess
import sys
from pathlib import Path

from PIL import Image, ImageOps
from playwright.sync_api import expect, sync_playwright

PICTURE = Path(__file__).resolve().parent.parent / "docs" / "pictures" / "studio.png"
FLAGS = "--preset scene --shadow 0.04 0.1 --chance shadow=0.5 --random_seed 5"
SEARCH = "shadow"


def screenshot(address: str) -> bytes:
    with sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=shutil.which("chromium") or shutil.which("chromium-browser"))
        page = browser.new_page(viewport={"width": 1200, "height": 700})
        page.goto(address)
        expect.set_options(timeout=120_000)
        expect(page.locator("#sheet")).to_have_attribute("aria-busy", "false")
        page.fill("#search", SEARCH)
        expect(page.locator("#found img[src]").nth(3)).to_be_visible()
        page.locator("#search").blur()
        return page.screenshot()


def main() -> None:
    command = [sys.executable, "-m", "glyphmill", "studio", "--no_browser", *FLAGS.split()]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as studio:
        try:
            assert studio.stdout
            shot = screenshot(studio.stdout.readline().split()[-1])
        finally:
            studio.send_signal(signal.SIGINT)
    # The last two bits of the images' grain cannot be seen, and would make the file half as large again.
    ImageOps.posterize(Image.open(io.BytesIO(shot)).convert("RGB"), 6).save(PICTURE, optimize=True)


if __name__ == "__main__":
    main()
