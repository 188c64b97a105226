"""`fonts build`, `fonts audit` and `fonts list`."""

import csv
import json
import shutil
from html.parser import HTMLParser
from string import ascii_lowercase, ascii_uppercase

import pytest

from glyphmill.cli.main import main
from glyphmill.font_library.loading import BUNDLED, font_files, load_fonts
from glyphmill.font_library.recipe_fonts import select_fonts
from tests.font_builder import build, disguised, honest, save

SOURCES = "font_file\tsource\toriginal_name\tlicense\tlicense_file\tcategory\n"
SOURCES += "oswald.ttf\thttp://localhost/a.zip\tOswald.ttf\tOFL-1.1\toswald.txt\tsans-serif\n"
MARKUP = "<script>&amp;"

pytestmark = pytest.mark.filterwarnings("ignore::glyphmill.errors.GlyphmillWarning")


@pytest.fixture(scope="module")
def originals(tmp_path_factory):
    """A download folder, with more fonts dropped in."""
    folder = tmp_path_factory.mktemp("originals")
    for name in ("fonts", "licenses", "metadata", "more"):
        (folder / name).mkdir()
    shutil.copy(BUNDLED / "fonts" / "oswald.ttf", folder / "fonts")
    shutil.copy(BUNDLED / "licenses" / "oswald.txt", folder / "licenses")
    shutil.copy(BUNDLED / "licenses" / "satisfy.txt", folder / "more" / "LICENSE.txt")
    (folder / "metadata" / "sources.tsv").write_text(SOURCES)
    save(folder / "more" / "Plain.TTF", honest())
    save(folder / "more" / "Plain.woff2", honest(), "woff2")
    save(folder / "caps.ttf", build(honest() | disguised(ascii_lowercase, ascii_uppercase), MARKUP))
    (folder / "broken.otf").write_bytes(b"OTTO")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("GLYPHMILL_HOME", str(tmp_path_factory.mktemp("home")))
        yield folder


@pytest.fixture
def folder(originals, tmp_path):
    return shutil.copytree(originals, tmp_path / "library")


def fonts(*arguments):
    return main(["fonts", *map(str, arguments)])


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("[!.]*") if path.is_file()}


def rows(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def index(folder, name="basic_latin_lowercase"):
    return (folder / "index" / f"{name}.txt").read_text()


def test_layout(folder):
    before = contents(folder)
    assert fonts("build", folder) == 0
    assert contents(folder).items() >= before.items()
    assert index(folder) == "Plain.TTF\noswald.ttf"
    assert index(folder, "basic_latin_uppercase") == "Plain.TTF\ncaps.ttf\noswald.ttf"
    assert (
        index(folder, "variable_weight_ascii_digits") == index(folder, "OTHERS_basic_latin_lowercase") == "oswald.ttf"
    )
    assert index(folder, "REPRESENTATIVE_basic_latin_lowercase") == "Plain.TTF"
    assert index(folder, "korean") == ""

    metadata = folder / "metadata"
    assert json.loads((metadata / "library.json").read_text())["format"] == 1
    assert (metadata / "variable_fonts.txt").read_text() == "oswald.ttf"
    plain, _, oswald = rows(metadata / "font_description.csv")
    assert (len(plain), list(plain)[:3], list(plain)[-1]) == (27, ["", "font_file", "suffix"], "is_tricky")
    assert (plain[""], plain["min_font_weight"], oswald["max_font_weight"]) == ("0", "N/A", "700.0")
    assert [list(row.values())[1:] for row in rows(metadata / "available_fonts.csv")][-1] == [
        "distinct_fonts_count",
        "3",
    ]

    plain, caps, oswald = rows(metadata / "faces.tsv")
    assert (oswald["axes"], oswald["category"], oswald["license"]) == ("wght=200:400:700", "sans-serif", "OFL-1.1")
    assert (oswald["sources"], plain["sources"]) == ("http://localhost/a.zip", "more/Plain.TTF")
    assert (plain["license"], caps["license"], caps["verdict"]) == ("Apache-2.0", "", "partly used")
    assert (folder / "licenses" / plain["license_file"]).read_bytes() == (folder / "more/LICENSE.txt").read_bytes()
    broken, duplicate = rows(metadata / "set_aside.tsv")
    assert (broken["file"], "not a readable font" in broken["reason"]) == ("broken.otf", True)
    assert duplicate == {"file": "more/Plain.woff2", "reason": "It draws the same as more/Plain.TTF."}


def test_generating_sees_each_font_once(folder):
    fonts("build", folder)
    assert [font.name for font in load_fonts(font_files(folder))] == ["Plain.TTF", "caps.ttf", "oswald.ttf"]
    indexed = select_fonts({"font_index": str(folder / "basic_latin_lowercase")})
    assert [font.file.path for font in indexed] == [folder / "fonts" / "Plain.TTF", folder / "fonts" / "oswald.ttf"]


def test_building_again_changes_only_what_changed(folder):
    fonts("build", folder)
    first = contents(folder)
    fonts("build", folder)
    assert contents(folder) == first

    namesake = save(folder / "new" / "oswald.ttf", honest(source="notoserif.ttf"))
    replaced = save(folder / "caps.ttf", honest(source="courierprime.ttf"))
    (folder / "font-verdicts.toml").write_text('[reject]\n"Plain.TTF" = "q"')
    assert fonts("build", folder) == 0
    caps, added, oswald = index(folder).split("\n")
    assert [(folder / "fonts" / name).read_bytes() for name in (caps, added)] == [
        replaced.read_bytes(),
        namesake.read_bytes(),
    ]
    assert (folder / "fonts" / oswald).read_bytes() == (BUNDLED / "fonts" / "oswald.ttf").read_bytes()


def test_a_copy_outlives_its_original_and_a_stale_index_goes(folder):
    fonts("build", folder)
    shutil.rmtree(folder / "more")
    (folder / "fonts" / "oswald.ttf").unlink()
    fonts("build", folder)
    assert index(folder) == "Plain.TTF"
    assert not list((folder / "index").glob("variable_weight_*"))


@pytest.mark.parametrize("built_before", [False, True])
def test_a_file_of_the_users_is_never_overwritten(folder, capsys, built_before):
    if built_before:
        fonts("build", folder)
    (folder / "index").mkdir(exist_ok=True)
    (folder / "index" / "greek.txt").write_text("mine.ttf")
    before = contents(folder)
    assert fonts("build", folder) == 2
    assert "index/greek.txt. Move them away" in capsys.readouterr().err
    assert contents(folder) == before


@pytest.mark.parametrize(("record", "message"), [('{"format": 2}', "Upgrade"), ("[]", "is damaged")])
def test_an_unknown_record_is_refused(folder, capsys, record, message):
    (folder / "metadata" / "library.json").write_text(record)
    assert fonts("build", folder) == 2
    assert message in capsys.readouterr().err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["build"], "Name a folder"),
        (["build", "print"], "--font_pack print"),
        (["build", BUNDLED], "need no build"),
        (["audit", "--font_pack", "print"], "fonts download print"),
        (["audit", "--output", "caps.ttf"], "not a specimen page"),
        (["list", "--dict", "grek"], "Did you mean greek"),
    ],
)
def test_wrong_arguments(folder, monkeypatch, capsys, arguments, message):
    monkeypatch.chdir(folder)
    assert fonts(*arguments) == 2
    assert message in capsys.readouterr().err


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.sources, self.text = set(), [], ""
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.sources += [value for name, value in attributes if name in ("src", "href")]

    def handle_data(self, data):
        self.text += data


def test_specimen_page(folder, tmp_path, capsys):
    for _ in range(2):  # It may replace its own page.
        assert fonts("audit", folder, "--output", tmp_path / "page.html") == 0
    assert "caps.ttf is partly used: capitals in place of lower case (a b" in capsys.readouterr().out
    page = Page(tmp_path / "page.html")
    assert MARKUP in page.text and "script" not in page.tags
    assert all(part in page.text for part in ("broken.otf", "Plain.woff2", "Capitals in place of lower case"))
    assert sum(source.startswith("data:image/png") for source in page.sources) >= 4
    assert all(source.startswith(("data:", "#")) for source in page.sources)


def test_list(folder, capsys):
    assert fonts("list", folder, "--dict", "basic_latin_lowercase") == 0
    assert capsys.readouterr().out == "Plain.TTF\tTest\tRegular\noswald.ttf\tOswald\tRegular (weights 200 to 700)\n"
    assert fonts("list", folder / "caps.ttf", "--dict", "basic_latin_lowercase") == 1
    assert "the audit found: capitals" in capsys.readouterr().err
    assert fonts("list") == 0
    assert "korean 2 faces of" in " ".join(capsys.readouterr().out.split())
