import pytest

from glyphmill.cli.main import main
from tests.support import Dataset

LABELS = ["NA", "007", "7", 'say "hi"', '"quoted"', "a, b", "x;y", "=1+1", "café", "Straße", "wonderful", "None"]


def made(tmp_path_factory, *words):
    folder = tmp_path_factory.mktemp("scoring")
    assert main([*words, "-rsd", "0", "-p", "1", "--output_dir", str(folder), "--output_subdir", "set"]) == 0
    return Dataset(folder / "set")


@pytest.fixture(scope="session")
def awkward(tmp_path_factory):
    """Labels that files and spreadsheets are hard on."""
    return made(tmp_path_factory, "--text", *LABELS, "-c", "60", "--image_split", "2,0,1")


@pytest.fixture(scope="session")
def varied(tmp_path_factory):
    """Many factors, none of which depends on another."""
    flags = (
        "--random_strings basic_latin_lowercase --length 2 9 -c 1200 --size 24 --rotation -20 20 --shear_x -0.3 0.3 "
        "--letter_spacing 0 0.2 --jpeg 30 90 --chance jpeg=0.5 --random_stroke_fill"
    )
    return made(tmp_path_factory, *flags.split())
