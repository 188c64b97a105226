"""The examples of the pages on recipes run as they are written."""

import tomllib
from pathlib import Path

import glyphmill
from tests.test_docs import blocks


def test_the_examples_of_recipes_run(run):
    coins, chances, kinds = blocks("docs/recipes.md", "toml")
    Path("coins.toml").write_text(coins)
    for line in "".join(blocks("docs/recipes.md", "sh")).splitlines():
        assert run.status(f"{line.split('  #')[0].removeprefix('glyphmill ')} -p 1") == 0, run.err
    assert "50 images" in run.out
    rows = list(glyphmill.Synthesizer(**tomllib.loads(chances), count=1000, random_seed=0).rows())
    assert 250 < sum(bool(row["blur_radius"]) for row in rows) < 350
    rows = list(glyphmill.Synthesizer(**tomllib.loads(kinds), count=300, random_seed=0).rows())
    assert 170 < sum(row["recipe_kind"] == "ballpoint" for row in rows) < 230
    exec(blocks("docs/recipes.md", "python")[0], {})
    assert Path("out/mine/manifest.json").exists()
