import re
import shlex
from pathlib import Path

import pytest

from glyphmill.cli.flags import recipe_parser
from glyphmill.cli.help import TOPICS
from glyphmill.cli.main import COMMANDS
from glyphmill.recipes.core_options import PRESET_NAMES
from glyphmill.recipes.flag_examples import example_of
from glyphmill.recipes.layers import all_options
from glyphmill.recipes.recipe import build_recipe
from glyphmill.recipes.transform_files import load_pipeline

OPTIONS = all_options(load_pipeline())


@pytest.fixture
def said(run, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")

    def said(line):
        assert run.status(line) == 0, run.err
        return run.out

    return said


def entries(text):
    return re.findall(r"^--(\w+)(?:,|  |$)", text, re.MULTILINE)


def test_the_overview_fits_two_screens_and_names_all_that_there_is(said):
    lines = (text := said("--help")).splitlines()
    assert len(lines) <= 48 and max(map(len, lines)) <= 80
    assert {*" ".join(COMMANDS).split(), *PRESET_NAMES, *TOPICS, "huggingface"} <= set(re.findall(r"[\w-]+", text))
    assert said("help") == said("-h") == said("--count 5 --help") == text


def test_the_help_names_only_flags_that_exist(said):
    of_commands = {"help", "version", "to", "set", "no_"}
    named = re.findall(r"--([a-z_]+)", said("--help all"))
    assert {name for name in named if name.removeprefix("no_") not in OPTIONS} == of_commands


@pytest.mark.parametrize("line", ["--help tilt", "-h tilt", "help tilt", "--help=tilt", "--help --tilt", "fit -h Tilt"])
def test_a_word_finds_a_flag_with_an_example(said, line):
    assert entries(text := said(line))[0] == "rotation" and "Example: --rotation 30" in text


@pytest.mark.parametrize(
    ("line", "first"),
    [
        ("help bounding box", "output_boxes"),
        ("--help drop shadow --count 3", "shadow"),
        ("--help --preset", "preset"),
        ("--help --text", "text"),
        ("--help -rsd", "random_seed"),
    ],
)
def test_several_words_or_a_flag_can_be_asked_about(said, line, first):
    assert entries(said(line))[0] == first


def test_the_topics_share_out_all_flags(said):
    assert sorted(name for topic in TOPICS for name in entries(said(f"--help {topic}"))) == sorted(OPTIONS)


def test_presets_and_commands_are_described(said):
    assert "shop receipts" in said("--help receipt")
    assert len(re.findall(r"^--preset \S+\n    \w[^=]+?\.$", said("--help presets"), re.MULTILINE)) == len(PRESET_NAMES)
    assert said("--help merge") == said("help merge") == said("merge --help") != said("--help")
    assert "glyphmill export --help" in said("--help tesstrain")


@pytest.mark.parametrize(("command", "own"), [("preview", "--captions"), ("labels", "--output"), ("fit", "--labels")])
def test_a_command_that_takes_a_recipe_lists_its_own_flags(said, command, own):
    text = said(f"{command} --help")
    assert own in text and "--blur" not in text and "glyphmill --help" in " ".join(text.split())
    assert said(f"{command} --help {own}") == text


def test_no_match_says_so_and_suggests(run):
    assert "No flag matches 'zebra'" in (message := run.refused("--help zebra")) and "layout" in message
    assert "Did you mean verify?" in run.refused("--help verfiy")


def test_a_plug_ins_flag_is_found(said, run):
    Path("moth.py").write_text(
        'def transform(image, mask, bites: int = 2):\n    """Holes that insects ate."""\n    return image, mask\n'
    )
    assert "Example: --bites 2" in said("--plugin moth.py --help insects") == said("--help insects --plugin moth.py")
    assert "Did you mean --bites?" in run.refused("--plugin moth.py --insects 3")


@pytest.mark.parametrize(
    ("flag", "hint"),
    [("--tilt 5", "mean --rotation or"), ("--threads 2", "mean --nb_processes"), ("--no_blur", "give --blur off")],
)
def test_an_unknown_flag_is_looked_for_by_what_it_would_do(run, flag, hint):
    assert hint in run.refused(flag)


@pytest.mark.filterwarnings("error")
def test_every_flag_has_an_example_that_makes_a_recipe(run):
    Path("mine.toml").write_text("blur = 1")
    Path("ripple.py").write_text("def transform(image, mask):\n    return image, mask\n")
    parser, pipeline = recipe_parser([], "glyphmill", None), load_pipeline()
    for name, option in OPTIONS.items():
        given = vars(parser.read(shlex.split(example_of(option, pipeline))))
        assert name in given and build_recipe(given).values


def test_every_flag_is_explained_in_sentences():
    for option in OPTIONS.values():
        assert re.fullmatch(r"[A-Z]\w+ .{15,}\.", option.help) and not option.help.startswith("The same")
