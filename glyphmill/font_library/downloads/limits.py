"""How much one URL may bring. Each limit is well above the Google Fonts archive."""

from glyphmill.errors import GlyphmillError

GB = 2**30

DOWNLOAD_BYTES = 8 * GB
PACKAGE_BYTES = 2**28  # for a pack: one archive of Debian's, or one file from the CDN
FONT_BYTES = 1 * GB
TEXT_BYTES = 2**20
ARCHIVE_MEMBERS = 500_000
# A tar.gz is two layers, a zip of zips too.
ARCHIVE_LAYERS = 5


def unpacked_bytes(download_bytes: int) -> int:
    """Tied to the download's own size, so that a small decompression bomb is stopped early."""
    return min(32 * GB, GB + 300 * download_bytes)


def check_size(what: str, size: int, limit: int) -> None:
    if size > limit:
        raise GlyphmillError(f"{what} is larger than the limit of {limit / 2**20:,.0f} MB")
