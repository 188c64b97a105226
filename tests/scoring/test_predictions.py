"""Predictions as programs and spreadsheets save them give the result of a clean file, or a message."""

import csv
import io
import json
import random
from pathlib import Path

import numpy as np
import pandas
import pytest

from glyphmill import GlyphmillError, GlyphmillWarning, export_dataset, score_predictions

WRONG = ["", "NA", "7", '"', 'a"b', '"open', 'shut"', "1,5", "null", "a;b"]


def pairs_of(dataset):
    return [
        (row["image_name"], row["text"] if at % 3 else WRONG[at // 3 % len(WRONG)])
        for at, row in enumerate(dataset.rows)
    ]


def saved(rows, **dialect):
    csv.writer(text := io.StringIO(), **dialect).writerows(rows)
    return text.getvalue()


def frame(pairs):
    return pandas.DataFrame(pairs, columns=["image_name", "prediction"])


def scored(dataset, tmp_path, text, **options):
    (path := tmp_path / "guesses.csv").write_bytes(text.encode())
    return score_predictions(dataset.folder, path, **options)


FORMS = {
    "joined with tabs": lambda pairs: "".join(f"{name}\t{guess}\n" for name, guess in pairs),
    "no tab before an empty guess": lambda pairs: "\n".join(f"{name}\t{guess}".strip() for name, guess in pairs),
    "quoted with tabs": lambda pairs: saved([("image_name", "guess"), *pairs], delimiter="\t"),
    "all quoted": lambda pairs: saved(pairs, quoting=csv.QUOTE_ALL),
    "guess first": lambda pairs: saved(pair[::-1] for pair in pairs),
    "shuffled": lambda pairs: saved(random.Random(0).sample(pairs, len(pairs))),
    "other titles": lambda pairs: saved([("Datei", "Gelesen"), *pairs]),
    "a European spreadsheet": lambda pairs: (
        "\ufeff"
        + saved([("Run 3, best model", "", ""), (), (" Image Name", "CONFIDENCE", "Guess ")], delimiter=";")
        + saved([*((name, "0,93", guess) for name, guess in pairs), ("", "", "")], delimiter=";")
    ),
    "a heading and no titles": lambda pairs: "My results\n\n" + saved(pairs),
    "pandas' index": lambda pairs: frame(pairs).to_csv(),
    "pandas' index and no titles": lambda pairs: frame(pairs).sample(frac=1, random_state=0).to_csv(header=False),
    "R's row names": lambda pairs: saved([("file", "text"), *((n, *pair) for n, pair in enumerate(pairs, 1))]),
    "a confidence and no titles": lambda pairs: saved((*pair, 0.25 * (n % 5)) for n, pair in enumerate(pairs)),
    "the labels beside them": lambda pairs: saved([("path", "text", "pred"), *((n, "café", g) for n, g in pairs)]),
    "full paths": lambda pairs: saved((f"/home/me/out/set/data/{name}", guess) for name, guess in pairs),
    "Windows paths": lambda pairs: saved((f"C:\\Out\\data\\{name.upper()}", guess) for name, guess in pairs),
    "no suffix": lambda pairs: saved((name.removesuffix(".png"), guess) for name, guess in pairs),
    "Tesseract's files": lambda pairs: saved((f"{name}.txt", f"{guess}\n\f") for name, guess in pairs),
    "two files joined": lambda pairs: frame(pairs[:20]).to_csv(index=False) + frame(pairs[20:]).to_csv(index=False),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_score(awkward, tmp_path, form):
    pairs = pairs_of(awkward)
    score = scored(awkward, tmp_path, FORMS[form](pairs))
    wrong = [(name, guess) for (name, guess), row in zip(pairs, awkward.rows, strict=True) if guess != row["text"]]
    assert [(failure.image_name, failure.guess.strip()) for failure in score.failures] == wrong
    assert score.totals() == score_predictions(awkward.folder, dict(pairs)).totals()
    assert (score.missing, score.unknown, score.repeated) == (0, 0, 0)


def test_a_series_with_empty_cells(awkward):
    series = frame(pairs_of(awkward)).set_index("image_name").prediction
    assert score_predictions(awkward.folder, series.astype("string").mask(series == "")) == score_predictions(
        awkward.folder, series
    )


def test_the_names_of_an_export(awkward, tmp_path):
    export_dataset(awkward.folder, to="paddleocr", output_dir=tmp_path / "paddle")
    score = score_predictions(awkward.folder, tmp_path / "paddle/test.txt", where="image_split=test")
    assert (score.accuracy, score.images, score.missing) == (100, awkward.column("image_split").count("test"), 0)


@pytest.mark.parametrize(("key", "first"), [("image-{:09d}", 1), ("{:09d}", 0)])
def test_the_keys_of_packed_formats(awkward, key, first):
    guesses = {key.format(at): text for at, text in enumerate(awkward.column("text"), first)}
    assert score_predictions(awkward.folder, guesses).accuracy == 100
    with pytest.warns(GlyphmillWarning, match="one part of an export"):
        score_predictions(awkward.folder, dict(list(guesses.items())[:9]))


def test_missing_unknown_and_repeated_names(awkward, tmp_path):
    right = [(row["image_name"], row["text"]) for row in awkward.rows]
    text = saved([("other_1.png", "x"), *right[15:], ("set_60.png", "y"), *right[-3:]])
    score = scored(awkward, tmp_path, text)
    assert (score.accuracy, score.images, score.missing, score.unknown, score.repeated) == (75, 60, 15, 2, 3)
    lost, whole = (sum(len(label) for _, label in part) for part in (right[:15], right))
    assert score.cer == pytest.approx(100 * lost / whole, abs=1e-4)
    assert not score.confusions and "They count as wrong" in score.notes[1] and "other_1.png" in score.notes[2]
    score = scored(awkward, tmp_path, text, skip_missing=True)
    assert (score.accuracy, score.cer, score.images, score.missing) == (100, 0, 45, 15)


def test_guesses_for_one_split_get_a_hint(awkward):
    right = {row["image_name"]: row["text"] for row in awkward.rows if row["image_split"] == "test"}
    assert "--where image_split=test" in score_predictions(awkward.folder, right).notes[1]
    score = score_predictions(awkward.folder, dict(pairs_of(awkward)) | right, where=["image_split=test"])
    assert (score.accuracy, score.outside, score.unknown) == (100, 60 - len(right), 0)


def test_digits_beside_an_index_or_a_confidence(run, tmp_path):
    dataset = run("--text 0 1 2 3 4 5 -c 30 -rsd 0")
    rows = [(at, row["image_name"], row["text"] if at % 2 else 9, 0.5) for at, row in enumerate(dataset.rows)]
    assert scored(dataset, tmp_path, saved(rows)).accuracy == 50
    with pytest.warns(GlyphmillWarning, match="taken them for numbers"):
        score_predictions(dataset.folder, {row["image_name"]: float(row["text"]) for row in dataset.rows})


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "It is empty"),
        ("a.png,x\nb.png,y\n", "names no image of the dataset. It has 'b.png', 'y', .* such as set_0.png"),
        ("set_0.png\nset_1.png\n", "has only names"),
        ("image_name\nset_0.png\nset_1.png\n", "has only names"),
        ("set_0.png,a\nset_1.png,b\nset_0.png,c\n", "row 3: set_0.png is guessed again, as 'c' after 'a'"),
        ("name,guess\nset_0.png,a\nset_1.png,a, b\n", "row 3, has more cells"),
        ("set_0.png,a\nset_1.png,a, b\nset_2.png,c\n", "row 2, has more cells"),
        ("set_0.png,a, b\nset_1.png,c, d\nset_2.png,e\n", "row 1, has more cells"),
        ("set_0.png a\nset_1.png b\n", "Put a tab or a comma between"),
        ("set_0.png,a,b\nset_1.png,c,d\n", r"--guess_column with one of these: 2 \('a'\), 3 \('b'\)"),
        ("name,pred_a,pred_b\nset_0.png,a,b\n", r"2 \('pred_a'\), 3 \('pred_b'\)"),
        ("name,label,text\nset_0.png,a,b\n", "does not say which column"),
        ("name,confidence\nset_0.png,0.5\n", "does not say which column"),
    ],
)
def test_what_is_ambiguous_is_refused(awkward, tmp_path, text, cause):
    with pytest.raises(GlyphmillError, match=cause):
        scored(awkward, tmp_path, text)


def test_choosing_the_column(awkward, tmp_path):
    text = saved([("name", "Model A", "Model B"), *((row["image_name"], "?", row["text"]) for row in awkward.rows)])
    for column, accuracy in [("model a", 0), ("Model B", 100), (3, 100)]:
        assert scored(awkward, tmp_path, text, guess_column=column).accuracy == accuracy
    for column in ("Model C", 1, 4):
        with pytest.raises(GlyphmillError, match="has no column of guesses called"):
            scored(awkward, tmp_path, text, guess_column=column)


def test_the_command_keeps_text_from_the_terminal(run, awkward):
    Path("guesses.tsv").write_text("set_0.png\t\x1b[2J\u202e\n\x1b[31m.png\tx\n", encoding="utf-8")
    assert run.status(f"score {awkward.folder} guesses.tsv --all") == 0
    assert "U+202E" in run.out and run.out.replace("\n", "").isprintable()
    assert json.loads(run.out.splitlines()[-1])["missing"] == 59
    assert "nothing.tsv" in run.refused(f"score {awkward.folder} nothing.tsv")
    assert "no row that meets" in run.refused(f"score {awkward.folder} guesses.tsv --where text=none")
    assert "None of the guesses" in run.refused(f"score {awkward.folder} guesses.tsv --where 'row>5'")


@pytest.mark.parametrize("kind", [list, tuple, np.array])
def test_guesses_in_the_order_of_the_rows_need_no_names(awkward, kind):
    named = dict(pairs_of(awkward))
    guesses = kind(list(named.values()))
    assert score_predictions(awkward.folder, guesses).as_dict() == score_predictions(awkward.folder, named).as_dict()
    with pytest.raises(GlyphmillError, match=f"has {len(named) - 1} guesses, and the dataset has {len(named)} images"):
        score_predictions(awkward.folder, guesses[1:])


def test_guesses_with_no_order_or_with_several_for_an_image_are_refused(awkward):
    pairs = pairs_of(awkward)
    for given, message in ((frame(pairs), "2 axes"), (np.ones((len(pairs), 9)), "2 axes"), (set(pairs), "not a set")):
        with pytest.raises(GlyphmillError, match=message):
            score_predictions(awkward.folder, given)
