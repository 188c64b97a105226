from glyphmill.recipes.transform_files import load_pipeline
from glyphmill.recipes.transform_order import ORDER


def test_the_table_lists_every_bundled_transform_in_the_order_in_which_they_run():
    assert [transform.name for transform in load_pipeline()] == list(ORDER)
