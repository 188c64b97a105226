"""The docs are true: generated pages are fresh, links lead somewhere, and examples run."""

import re
import runpy
import shutil
from pathlib import Path

import pytest

from glyphmill import score_predictions
from glyphmill.page import parse_texts

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text(encoding="utf-8"), re.DOTALL)


@pytest.mark.parametrize(
    ("file", "maker"),
    [
        ("docs/gallery.md", "gallery_page"),
        ("docs/flags.md", "flags_page"),
        ("docs/api.md", "api_page"),
        ("glyphmill/recipes/keywords.pyi", "keywords_stub"),
    ],
)
def test_generated_files_are_fresh(file, maker):
    script = runpy.run_path(ROOT / "scripts/build_pictures.py")
    assert (ROOT / file).read_text(encoding="utf-8") == script[maker]()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_headings(page):
    def anchors(path):
        headings = re.findall(r"^#+ (.+)", path.read_text(encoding="utf-8"), re.MULTILINE)
        return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}

    links = re.findall(r"\]\((?!https?:)([^)#]*)#([^)]+)", page.read_text(encoding="utf-8"))
    assert [link for link in links if link[1] not in anchors(page.parent / (link[0] or page.name))] == []


def test_the_readmes_examples_run(run):
    shutil.copy(ROOT / "LICENSE", ".")
    for line in blocks("README.md", "sh")[2].splitlines():
        assert run.status(line.split("#")[0].removeprefix("glyphmill ")) == 0, run.err
    exec(blocks("README.md", "python")[0], {})
    assert run.capsys.readouterr().out.startswith("28180 (32, 32) (32, 32)")


def test_the_examples_of_datasets_and_notebooks_run(run):
    for line in "".join(blocks("docs/datasets.md", "sh")).splitlines():
        assert run.status(line.removeprefix("glyphmill ")) == 0, run.err
    exec(blocks("docs/datasets.md", "python")[0], {})
    shutil.rmtree("out")
    exec("".join(blocks("docs/notebooks.md", "python")), {})


def test_the_example_transform_works(run):
    Path("ripple.py").write_text(blocks("docs/writing-a-transform.md", "python")[0])
    assert run("--plugin ripple.py --ripple 0.01 0.06 -rsd 0").image_bytes() != run("-rsd 0").image_bytes()
    for line in blocks("docs/writing-a-transform.md", "sh")[0].splitlines():
        assert run.status(f"{line.removeprefix('glyphmill ')} -p 1") == 0, run.err


def test_the_example_transform_of_a_sheet_works(run):
    Path("sag.py").write_text(blocks("docs/writing-a-transform.md", "python")[1])
    line = "--template slip --plugin sag.py --count 1 -rsd 0 --sag"
    assert run(f"{line} 1").image_bytes() != run(f"{line} 0").image_bytes()


def test_the_examples_of_designs_run(run):
    sprites = blocks("docs/worked-examples.md", "sh")[0].replace("\\\n", "").strip()
    lines = "".join(blocks("docs/designs.md", "sh")).replace("\\\n", "").splitlines()
    for line in [*lines, f"{sprites} --shard 0/9000"]:
        assert run.status(f"{line.split('  #')[0].removeprefix('glyphmill ')} -p 1 -rsd 0") == 0, run.err
    exec(blocks("docs/designs.md", "python")[0], {})


def test_a_network_takes_the_shortcut():
    pytest.importorskip("torch")
    accuracy = runpy.run_path(str(ROOT / "examples/shortcut.py"))["main"](500, 4)
    assert accuracy[1, 1] - accuracy[1, 0] > 40 and abs(accuracy[0.1, 1] - accuracy[0.1, 0]) < 20


@pytest.mark.skipif(not shutil.which("tesseract"), reason="needs Tesseract")
def test_tesseract_reads_the_blur_sweep_down_to_failure(tmp_path):
    example = runpy.run_path(ROOT / "examples/blur_sweep.py")
    dataset = example["sweep"](3).write(output_dir=tmp_path, nb_processes=1)
    guesses = example["read"](dataset)
    sharp, blurred = (score_predictions(dataset, guesses, where=f"blur_level={level}") for level in (0, 8))
    assert sharp.cer < 10 and blurred.cer > 50


def test_the_examples_of_page_labels_run(run):
    for line in blocks("docs/page-labels.md", "sh")[0].splitlines():
        assert run.status(f"{line.removeprefix('glyphmill ')} -p 1") == 0, run.err
    exec(blocks("docs/page-labels.md", "python")[0], {})
    assert run.capsys.readouterr().out == "['Total', '9.50']\n"
    assert len(parse_texts(blocks("docs/page-labels.md", "json")[1])) == 2


def test_the_ocr_jobs_run(run):
    pytest.importorskip("wordfreq")
    pytest.importorskip("pyarrow")
    shutil.copytree(ROOT / "examples/ocr_jobs", "examples/ocr_jobs")
    shutil.copy(ROOT / "LICENSE", ".")
    for line in "".join(blocks("docs/ocr-jobs.md", "sh")).replace("\\\n", "").splitlines():
        if line.startswith("for image"):  # A reader that is always wrong stands in for Tesseract.
            Path("guesses.tsv").write_text("".join(f"{own}\tx\n" for own in Path("out/limits/data").iterdir()))
        elif not line.startswith("glyphmill preview"):
            line = re.sub(r"--count \d+", "--count 1" if "--grid" in line else "--count 3", line)
            small = " --em_size 8" if "--records" in line else ""
            drawing = " -p 1 -rsd 0" if line.startswith("glyphmill --") else ""
            assert run.status(f"{line.removeprefix('glyphmill ')}{small}{drawing}") == 0, run.err
            assert "no place" not in run.err
