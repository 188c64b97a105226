"""Photos and crops as cameras and scanners save them."""

import pickle

import cv2
import numpy as np
import pytest
from PIL import Image, JpegImagePlugin, features

from glyphmill import GlyphmillError, GlyphmillWarning, Synthesizer
from glyphmill.fitting.crops import read_crops
from glyphmill.pixels import images, photos
from glyphmill.randomness import Noise
from tests.support import ink, one

HEIC = b"\0\0\0\x18ftypheic\0\0\0\0mif1heic" + bytes(200)


def names_used(folder):
    return {
        s.row["background_image_name"]
        for s in Synthesizer(background="image", image_dir=folder, count=40, random_seed=0)
    }


def test_other_endings_and_linked_folders_are_read(tmp_path):
    folder, elsewhere = tmp_path / "photos", tmp_path / "elsewhere"
    for own in (folder, elsewhere):
        own.mkdir()
    files = [folder / "a.JFIF", folder / "b.gif", elsewhere / "c.png", *[folder / "d.avif"] * features.check("avif")]
    for level, path in enumerate(files):
        Image.new("RGB", (50, 50), (200, 200, 10 * level)).save(path)
    (folder / "linked").symlink_to(elsewhere)
    (elsewhere / "back").symlink_to(folder)
    assert names_used(folder) == {path.name for path in files}


def test_what_pillow_cannot_read_is_counted_in_one_warning(tmp_path):
    for number in range(5):
        (tmp_path / f"IMG_{number}.HEIC").write_bytes(HEIC + bytes([number]))
    Image.new("RGB", (16, 12)).save(tmp_path / "raw.dng", "TIFF")
    with pytest.raises(GlyphmillError, match=r"no readable photo.* 5 .*HEIC"):
        names_used(tmp_path)
    Image.new("RGB", (50, 50), "white").save(tmp_path / "good.jpg")
    with pytest.warns(
        GlyphmillWarning, match=r"Of 7 photos.* 5 .*cannot read.*IMG_0.HEIC.* 1 in a camera's raw"
    ) as caught:
        assert names_used(tmp_path) == {"good.jpg"}
    assert len(caught) == 1


@pytest.mark.parametrize(
    ("kind", "white", "channels", "ending"),
    [
        (np.uint16, 1023, 1, "png"),
        (np.uint16, 16383, 3, "tif"),
        (np.uint16, 4095, 1, "tif"),
        (np.uint16, 4095, 3, "tif"),
        (np.uint16, 4095, 3, "png"),
        (np.uint16, 65535, 3, "tif"),
        (np.int32, 255, 1, "tif"),
        (np.float32, 1, 1, "tif"),
        (np.float32, 255, 1, "tif"),
    ],
)
def test_deep_files_are_as_light_for_a_ground_as_for_a_fit(tmp_path, kind, white, channels, ending):
    colour = np.array([220, 200, 180] if channels == 3 else [200])
    levels = np.tile(colour / 255 * white, (40, 90, 1))
    (tmp_path / "ground").mkdir()
    cv2.imwrite(str(tmp_path / f"ground/a.{ending}"), levels.astype(kind)[..., ::-1])
    sample = one(background="image", image_dir=tmp_path / "ground", size=32)
    assert abs(np.asarray(sample.image)[ink(sample) == 0] - colour).max() <= 1
    (tmp_path / "crops").mkdir()
    levels[10:30, 10:80:5] = 0
    for number in range(5):
        cv2.imwrite(str(tmp_path / f"crops/{number}.{ending}"), levels.astype(kind)[..., ::-1])
    assert abs(read_crops(tmp_path / "crops")[0][0].pixels[0] - colour).max() <= 1


def test_a_jpeg_past_pillows_limit_is_never_decoded_at_its_size(tmp_path, monkeypatch):
    """A 200-megapixel photo, with it and the limits scaled down a hundredfold."""
    Image.linear_gradient("L").resize((1632, 1224)).save(tmp_path / "phone.jpg")
    monkeypatch.setattr(Image, "MAX_IMAGE_PIXELS", limit := Image.MAX_IMAGE_PIXELS // 100)
    monkeypatch.setattr(images, "MOST_PIXELS", images.MOST_PIXELS // 100)
    monkeypatch.setattr(photos, "FOLDER_PIXELS", photos.FOLDER_PIXELS // 100)
    sizes, load = [], JpegImagePlugin.JpegImageFile.load
    monkeypatch.setattr(JpegImagePlugin.JpegImageFile, "load", lambda own: sizes.append(own.size) or load(own))
    row = one(background="image", image_dir=tmp_path).row
    assert (row["background_image_original_width"], row["background_image_resized_width"]) == (1632, 408)
    assert max(sizes) == (408, 306) and limit == Image.MAX_IMAGE_PIXELS
    Image.new("L", (1632, 1224)).save(tmp_path / "scan.png")
    with pytest.warns(GlyphmillWarning, match=r"1 larger than 1,750,000 pixels \(scan.png\)"):
        one(background="image", image_dir=tmp_path)


def test_a_fit_holds_a_folder_of_datasets_against_its_checksums(tmp_path):
    for name in ("greek", "hebrew"):
        made = Synthesizer(dict=name, count=4, nb_processes=1).write(output_dir=str(tmp_path), output_subdir=name)
    assert read_crops(tmp_path)[1] == 8
    (made / "data/hebrew_0.png").write_bytes((made / "data/hebrew_1.png").read_bytes() + b" ")
    with pytest.raises(GlyphmillError, match=r"hebrew_0\.png changed"):
        read_crops(tmp_path)


def test_a_photo_is_decoded_again_only_once_others_have_taken_its_room(tmp_path, monkeypatch):
    for name in "abc":
        Image.new("RGB", (10, 10), (ord(name), 0, 0)).save(tmp_path / f"{name}.png")
    decode, decoded, known = photos._decode, [], photos.Photos()
    monkeypatch.setattr(photos, "CACHE_BYTES", 2 * 300)
    monkeypatch.setattr(photos, "_decode", lambda photo: decoded.append(photo.file.name[0]) or decode(photo))
    known.names_in(str(tmp_path))
    for name in "ababca":
        assert known.crop("background", f"{name}.png", (4, 4), Noise(0, "crop"), {})[0, 0, 0] == ord(name)
    assert "".join(decoded) == "abca"
    assert pickle.loads(pickle.dumps(known)).by_name == known.by_name
