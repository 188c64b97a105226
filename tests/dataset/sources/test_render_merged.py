"""A row draws the same picture whichever other rows share its table."""

from pathlib import Path

from tests.support import Dataset


def test_classes_of_another_run_do_not_ease_a_merged_row(run):
    parts = [
        run(f"--preset digits --text {texts} --count 20 --random_seed 1", name)
        for name, texts in (("digits", "0 1 2 5 9"), ("letters", "o l z s g q"))
    ]
    assert run.status("merge out/digits out/letters --output_subdir both") == 0
    again = run("render out/both")
    assert "differ" not in run.err
    assert again.image_bytes() == Dataset(Path("out/both")).image_bytes()
    assert again.image_bytes() == [image for part in parts for image in part.image_bytes()]
    assert run.status("verify out/both --redraw -p 1") == 0
