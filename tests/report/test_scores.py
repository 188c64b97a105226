import json
import re
from pathlib import Path

from glyphmill import score_predictions


def data_of(path):
    return json.loads(re.search(r'id="data">(.*?)</script>', Path(path).read_text(encoding="utf-8"))[1])


def test_a_small_report_keeps_its_failures(run):
    dataset = run("--text a b -c 200 -rsd 0 --image_split 1,0,1", "set")
    rows = [row for row in dataset.rows if row["image_split"] == "test"]
    guesses = {row["image_name"]: row["text"].upper() if at % 20 else "?" for at, row in enumerate(rows)}
    Path("guesses.csv").write_text("".join(f"{name},{guess}\n" for name, guess in guesses.items()))
    flags = "--where image_split=test --ignore_case --count 16"
    assert run.status(f"report out/set --predictions guesses.csv {flags}") == 0, run.err
    data, score = (
        data_of("out/set.html"),
        score_predictions("out/set", guesses, where="image_split=test", ignore_case=True),
    )
    assert data["score"].items() > score.totals().items() and len(data["images"]) == 16
    wrong = [image["cells"][1] for image in data["images"] if image["cells"][-2:] == ["?", "wrong"]]
    assert wrong == [failure.image_name for failure in score.failures] and len(wrong) > 3


def test_flags_of_scoring_need_predictions(run):
    run("-c 2", "set")
    assert "without --predictions" in run.refused("report out/set --ignore_case")
    assert "Cannot read none.csv" in run.refused("report out/set --predictions none.csv")
