"""Label columns have types, which come from the options and not from a shard's cells."""

import json
import random
import shlex
import shutil
from pathlib import Path

import numpy as np
import pandas
import pyarrow.parquet
import pytest

import glyphmill
from glyphmill.dataset import column_types
from glyphmill.dataset.column_types import Narrowing
from glyphmill.dataset.reading import open_dataset
from glyphmill.dataset.schema import declared_type
from glyphmill.dataset.stores.common import Item
from glyphmill.dataset.stores.parquet_store import ParquetStore
from glyphmill.dataset.tables import as_cells
from tests.support import STORED, Dataset, edit_table

RECIPE = (
    "--text 007 NA --font notosans.ttf -c 6 -rsd 1 --rotation -9 9 --image_mode RGB --stroke_fill 200,30,30 "
    "--blur 0.5 --chance blur=0.5 --random_perspective_transform 0.03 --ensure_square_layout --size 48"
)
GAUGE = """
from glyphmill.stages import Picture, Record

def transform(picture: Picture, record: Record, *, code: str = "7", steps: int = 1):
    record.update(reading=READING, remark="12", pair=(1, 0.5))
    return picture
"""


def schemas(folder):
    return [pyarrow.parquet.read_schema(path) for path in sorted(Path(folder).rglob("*.parquet"))]


def types_in(folder):
    first, *others = schemas(folder)
    assert all(other == first for other in others)
    return {field.name: str(field.type).replace("element: ", "") for field in first}


def test_pandas_finds_in_parquet_what_it_finds_in_the_table(run):
    made = run(f"{RECIPE} --format parquet")
    frame = pandas.read_parquet(made.folder / "data")
    table = pandas.read_csv(made.folder / "label/raw_labels.csv", sep="\t")
    for name in ("rotation", "blur_radius", "noise_seed", "font_size", "ensure_square_layout", "margin_top"):
        assert frame[name].dtype.kind in "iufb"
        np.testing.assert_allclose(frame[name].astype(float), table[name].astype(float), 1e-15)
    assert frame["blur_radius"].isna().any() and set(frame["text"]) == {"007", "NA"}
    assert np.stack(frame["stroke_fill"]).tolist() == [[200, 30, 30]] * 6
    corners = [cell.strip("[]").split() for cell in made.column("perspective_corners")]
    assert np.array_equal(np.stack(frame["perspective_corners"]), np.array(corners, float))


def test_hugging_face_opens_typed_columns(run, tmp_path):
    datasets = pytest.importorskip("datasets")
    made = run(f"{RECIPE} --format parquet")
    loaded = datasets.Dataset.from_parquet(str(made.folder / "data/part-000000.parquet"), cache_dir=tmp_path)
    assert loaded.features["rotation"].dtype == "float64" and loaded[0]["image"].size == (48, 48)
    assert loaded[0]["stroke_fill"] == [200, 30, 30] and list(loaded["text"]) == made.column("text")


def test_typed_rows_draw_their_pictures_again(run):
    made = run(f"{RECIPE} --format parquet")
    stored = glyphmill.load_arrays(made.folder).images
    frame = pandas.read_parquet(made.folder / "data").drop(columns="image")
    for rows in (glyphmill.read_labels(made.folder), frame):
        again = glyphmill.Synthesizer.from_rows(rows, random_seed=5)
        assert np.array_equal(glyphmill.load_arrays(again).images, stored)
        assert [str(own.row["perspective_corners"]) for own in again] == made.column("perspective_corners")


def test_shards_of_a_table_have_one_schema_whatever_their_own_cells(run):
    rows = ["a,1,1,1,,18446744073709551615,True,1", "b,007,2.5,2,9007199254740993,3,,page 2"]
    Path("rows.csv").write_text("\n".join(["text,code,price,age,big,noise_seed,sure,document_start", *rows]))
    for shard in (0, 1):
        assert run.status(f"--table rows.csv --format parquet --shard {shard}/2 -rsd 0 --output_subdir job") == 0
    wanted = {"code": "string", "price": "double", "age": "int64", "big": "int64", "sure": "bool"}
    wanted["document_start"] = "string"
    assert wanted.items() <= types_in("out/job").items() and len(schemas("out/job")) == 2
    first, second = pyarrow.parquet.read_table(sorted(Path("out/job").rglob("*.parquet"))).to_pylist()
    assert (first["noise_seed"], first["big"], second["big"], second["sure"]) == (2**64 - 1, None, 2**53 + 1, None)
    assert glyphmill.read_labels("out/job/shard-00000-of-00002", "code") == [{"code": "1"}]
    assert glyphmill.load_arrays("out/job", "noise_seed", size=8)["noise_seed"].tolist() == [2**64 - 1, 3]
    assert run.status("verify out/job --no_redraw") == 0, run.out
    assert wanted.items() <= types_in(run("render out/job").folder).items()


def test_a_plugins_columns_have_the_types_of_its_parameters_and_of_what_it_measures(run):
    Path("gauge.py").write_text(GAUGE.replace("READING", "3"))
    made = run("--plugin gauge.py --code 12 --steps 2 -c 2 --format parquet")
    wanted = {"code": "string", "steps": "int64", "reading": "double", "remark": "string", "pair": "list<double>"}
    assert wanted.items() <= types_in(made.folder).items()
    assert glyphmill.read_labels(made.folder, wanted)[0] == dict(zip(wanted, ["12", 2, 3, "12", (1, 0.5)], strict=True))
    assert run.status(f"verify {made.folder} --no_redraw") == 0, run.out


def test_only_a_designs_own_columns_have_its_types(run):
    Path("gauge.py").write_text(GAUGE.replace("reading=READING", "ink_level=0.5, knot_tie_held=7.5"))
    design = "--text a b --grid text blur=0,1 --rotation 'choice(0,9)' --tie rotation=text:0.5"
    made = run(f"--plugin gauge.py {design} --font notosans.ttf --format parquet")
    wanted = {"ink_level": "double", "knot_tie_held": "double", "blur_level": "int64", "rotation_tie_held": "bool"}
    assert wanted.items() <= types_in(made.folder).items()


def test_a_cell_that_its_type_cannot_hold_is_refused_by_name(tmp_path):
    types = {"text": column_types.TEXT, "reading": column_types.FLOAT}
    with (
        pytest.raises(glyphmill.GlyphmillError, match=r"column reading as float, .* 'high'"),
        ParquetStore(tmp_path, types=types) as store,
    ):
        store.add(Item({"text": "a", "reading": "high"}, {"image_name": b""}))
    assert not list(tmp_path.iterdir())


def test_every_spelling_comes_back_from_parquet_exactly(tmp_path):
    spellings = {
        column_types.FLOAT: ["0", "0.0", "-0.0", "-0", "1e3", "1000", "1000.0", "0.10", "0.1", "nan", "-inf", "1e999"],
        column_types.WHOLE: ["0", "-0", "-9223372036854775808"],
        column_types.COLOUR: ["(1, 2, 3)", "(001, 2, 3)"],
        column_types.vector(2): ["[1 0]", "[1. 0.]", "[ 1\n 0]", "[0.12345678901234 1]", "[0.123456789 1]"],
        column_types.NUMBERS: ["[1, 2]", "[1.0, 2.0]", "(1,)", "[]"],
        column_types.BOOL: ["True", "False"],
        column_types.TEXT: ["NA", "None", "007", " "],
    }
    choose = random.Random(0).choice
    rows = [{kind.name: choose([*cells, ""]) for kind, cells in spellings.items()} for _ in range(900)]
    with ParquetStore(tmp_path, "part", 500, types={kind.name: kind for kind in spellings}) as store:
        for row in rows:
            store.add(Item(row, {"image_name": b""}))
    assert [row for path in store.paths(900) for _, row, _ in store.labels(path)] == rows


@pytest.mark.parametrize(("column", "value"), [("rotation", np.nextafter), ("font_weight", np.add)])
def test_verify_finds_the_least_change_to_a_number_in_parquet(run, column, value):
    path = run(f"{RECIPE} --format parquet").folder / "data/part-000000.parquet"
    table, metadata = pyarrow.parquet.read_table(path), pyarrow.parquet.read_metadata(path).metadata
    for changed, status in ((table[column].to_numpy(), 0), (value(table[column].to_numpy(), 100), 1)):
        with pyarrow.parquet.ParquetWriter(path, table.schema) as writer:
            writer.write_table(table.set_column(table.column_names.index(column), column, [changed]))
            writer.add_key_value_metadata({b"glyphmill.spellings": metadata[b"glyphmill.spellings"]})
        assert run.status(f"verify {path.parents[1]} --no_redraw") == status, run.out


@pytest.mark.parametrize(
    ("cells", "name"),
    [
        (["1", "", "-2"], "int"),
        (["1", "2.5", "1e-05"], "float"),
        (["1", "1.0", "1.50", "1.50"], "float"),
        (["1.1", "1.2", "1.10"], "text"),
        (["1", "18446744073709551615"], "uint"),
        (["True", ""], "bool"),
        (["(0, 0, 255)"], "colour"),
        *((cells, "text") for cells in (["1", "007"], ["+49"], ["1_000"], ["NA"], [""], ["٣"], ["1", "True"])),
        *((cells, "text") for cells in (["0.5", "9007199254740993"], ["-1", "18446744073709551615"], ["9" * 5000])),
    ],
)
def test_a_users_column_is_the_narrowest_type_that_loses_nothing(cells, name):
    for order in (cells, cells[::-1]):
        narrowing = Narrowing()
        for cell in order:
            narrowing.add([cell])
        assert narrowing.type.name == name


@pytest.mark.parametrize("preset", ["meta5", "scene", "receipt"])
def test_the_columns_of_presets_are_declared_and_only_text_is_text(preset):
    samples = glyphmill.Synthesizer(preset=preset, random_seed=0)
    for name, kind in samples.column_types.items():
        values = [value for trial in samples._trials if (value := trial.row.get(name)) is not None]
        assert kind == declared_type(name) and kind.holds(as_cells(values)), name
        assert kind != column_types.TEXT or all(isinstance(value, str) for value in values), name


def test_colours_load_as_arrays_from_every_source(run):
    samples = glyphmill.Synthesizer(
        text=["a", "b"], count=40, random_seed=0, image_mode="RGB", ensure_square_layout=True,
        stroke_fill="choice((200,0,0),(0,0,200))", rotation=(-9, 9), outline="random_color", chance="outline=0.5",
    )  # fmt: skip
    names, rows = ["stroke_fill", "outline_color"], [sample.row for sample in samples]
    for source in (samples, list(samples), samples.write(output_dir="out", nb_processes=1)):
        arrays = glyphmill.load_arrays(source, names)
        assert arrays["stroke_fill"].dtype == np.int64
        assert arrays["stroke_fill"].tolist() == [list(row["stroke_fill"]) for row in rows]
        np.testing.assert_array_equal(arrays["outline_color"], [row["outline_color"] or [np.nan] * 3 for row in rows])
    for kind in (glyphmill.Episodes, glyphmill.FreshEpisodes):
        assert kind(samples, 2, 1, 3, split="all", columns=names)[0].query_columns["outline_color"].shape == (6, 3)
    by_colour = glyphmill.Episodes(arrays, 1, target="stroke_fill", split=[(200, 0, 0)], columns=names)[0]
    assert by_colour.classes.tolist() == ["(200, 0, 0)"] and (by_colour.query_columns[names[0]] == (200, 0, 0)).all()
    assert glyphmill.Episodes(arrays, 2, split="all", nearest="stroke_fill")[0].centres.shape == (2, 3)
    apart = glyphmill.Episodes(arrays, 1, 1, 2, split="all", apart="stroke_fill")[0]
    assert (apart.query_columns[names[0]] != apart.support_columns[names[0]]).any(axis=1).all()


def test_colours_are_collated_as_one_tensor():
    pytest.importorskip("torch")
    from glyphmill.torch import SampleDataset, collate

    samples = glyphmill.Synthesizer(stroke_fill="200,0,9", image_mode="RGB", random_seed=0)
    assert collate(SampleDataset(samples, "stroke_fill").__getitems__([0, 1])).labels.tolist() == [[200, 0, 9]] * 2


def test_a_set_with_string_columns_merges_and_exports_with_types(run):
    old, new = (shlex.quote(str(STORED / f"dataset-{version}-parquet")) for version in (3, 4))
    assert types_in(STORED / "dataset-3-parquet")["rotation"] == "string"
    assert run.status(f"merge {old} {new} --output_subdir both") == 0, run.err
    assert run.status(f"export {old} --to parquet --output_dir to") == 0, run.err
    assert types_in("out/both") == types_in("to") == types_in(STORED / "dataset-4-parquet")
    assert run.status("verify out/both --no_redraw") == 0, run.out
    assert glyphmill.read_labels(STORED / "dataset-3-parquet", ["rotation", "stroke_fill", "blur_radius"]) == (
        glyphmill.read_labels(STORED / "dataset-4-parquet", ["rotation", "stroke_fill", "blur_radius"])
    )


def test_a_run_that_began_with_string_columns_ends_with_them(run):
    made = run(f"{RECIPE} --format parquet", "old")
    manifest = json.loads((made.folder / "manifest.json").read_bytes())
    del manifest["column_types"]
    shutil.rmtree(made.folder)
    made.folder.mkdir()
    (made.folder / "manifest.json").write_text(json.dumps(manifest | {"format_version": 3, "complete": False}))
    again = run(f"{RECIPE} --format parquet --resume", "old")
    assert pyarrow.parquet.read_table(again.folder / "data")["blur_radius"].to_pylist() == made.column("blur_radius")
    assert "column_types" not in open_dataset(again.folder).manifest
    assert run.status("verify out/old --no_redraw") == 0, run.out


def test_a_column_added_since_and_a_resaved_table_are_exported_with_types(run):
    folder = run(RECIPE).folder
    notes = iter(["1", "2", "3", "4", "5", "6.5"])
    edit_table(folder, lambda row: row.update(note=next(notes), ensure_square_layout="TRUE"))
    assert run.status(f"export {folder} --to parquet --output_dir to") == 0, run.err
    assert (types_in("to")["note"], types_in("to")["ensure_square_layout"]) == ("double", "bool")
    assert pyarrow.parquet.read_table("to/train")["note"].to_pylist() == list(
        map(float, Dataset(folder).column("note"))
    )


def test_a_whole_number_that_pandas_saved_as_a_float_is_drawn_again_into_parquet(run):
    folder = run("--text a -c 2").folder
    edit_table(folder, lambda row: row.update(unicode_code_point="97.0"))
    again = run(f"render {folder} --format parquet")
    assert pyarrow.parquet.read_table(again.folder / "data")["unicode_code_point"].to_pylist() == [97, 97]


def test_cuts_are_exported_with_their_places_as_numbers(run):
    folder = run("--text 'two words' -c 1 --output_boxes").folder
    assert run.status(f"export {folder} --to parquet --cut words --output_dir to") == 0, run.err
    assert pyarrow.parquet.read_table("to/train", columns=["text", "source_start", "writer"]).to_pylist() == [
        {"text": "two", "source_start": 0, "writer": None},
        {"text": "words", "source_start": 4, "writer": None},
    ]
