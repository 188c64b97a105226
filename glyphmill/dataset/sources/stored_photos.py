"""The photos with which a stored dataset is drawn again. Its recipe's folders stand for the files that it lists."""

from collections.abc import Collection, Sequence

from glyphmill.dataset import manifest as manifests
from glyphmill.dataset.moved_files import find_again
from glyphmill.pixels.images import SUFFIXES
from glyphmill.pixels.photos import Photo, Photos
from glyphmill.system.assets import BUNDLED_PREFIX


class StoredFolder(str):
    """In a recipe, the folder that an option named when the dataset was made. It is never looked for."""

    option: str


class StoredPhotos(Photos):
    def __init__(self, stored: manifests.Manifest, used: Collection[str], folders: Sequence[str]) -> None:
        """`folders` are searched for photos that have moved."""
        self._stored, self._search, self._listed = stored, folders, dict[str, list[str]]()
        super().__init__(self._found(used))

    def names_in(self, folder: str | None) -> list[str]:
        if not isinstance(folder, StoredFolder):
            return super().names_in(folder)
        if folder.option not in self._listed:
            names = self._listed[folder.option] = self.listed_for(folder.option)
            self.by_name |= {photo.file.name: photo for photo in self._found(set(names) - self.by_name.keys())}
        return self._listed[folder.option] or super().names_in(None)

    def listed_for(self, option: str) -> list[str]:
        """Before format 3, a manifest does not say which of the user's folders a photo was in."""
        return [
            name
            for name, entry in self._stored["photos"].items()
            if option in entry.get("options", () if entry["path"].startswith(BUNDLED_PREFIX) else [option])
        ]

    def _found(self, names: Collection[str]) -> list[Photo]:
        files = manifests.assets(self._stored, "photos", names).values()
        return [
            manifests.photo(self._stored, file) for file in find_again(files, self._search, SUFFIXES, "--image_dir")
        ]
