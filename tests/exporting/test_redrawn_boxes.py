"""Boxes for a dataset that stored none, when another version has drawn its images."""

import json
from pathlib import Path

from glyphmill.dataset import manifest
from glyphmill.drawing import lettering
from glyphmill.drawing.identity import check

LINES = "--text 'Riverside Mill' 'hidden gem' -c 4 --size 48 --margins 0 --padding 0.2 --neighbours 1 -rsd 1"


def boxes_of(run, dataset, name):
    assert run.status(f"export {dataset.folder} --to coco --output_dir {name} -p 1") == 0, run.err
    (path,) = (path for path in Path(name).rglob("*.json") if path.name != "export.json")
    return [own["bbox"] for own in json.loads(path.read_bytes())["annotations"]]


def test_other_slivers_round_the_text_cost_no_image_its_boxes(run, monkeypatch):
    today = run(f"{LINES} --output_boxes")
    with monkeypatch.context() as earlier:
        earlier.setattr(lettering, "other_text", lambda text, *_: text)
        stored = run(LINES)
    assert all(abs(a.astype(int) - b).max() > 200 for a, b in zip(today.pixels(), stored.pixels(), strict=True))
    assert boxes_of(run, stored, "found") == boxes_of(run, today, "known") != []


def test_a_hand_that_would_be_eased_today_keeps_its_boxes_and_is_eased_by_render(run, monkeypatch):
    with monkeypatch.context() as earlier:
        earlier.setattr(check, "harm_done", lambda *_: None)
        earlier.setattr(manifest, "__version__", "0.3.0")
        stored = run("--preset digits --font notosans.ttf -c 20 -rsd 1")
    assert len(boxes_of(run, stored, "found")) == 20
    assert run(f"render {stored.folder}").image_bytes() != stored.image_bytes() and "eased anew" in run.err
