"""A benchmark that reaches into the package by name would otherwise break unseen."""

import stages


def test_the_stages_that_are_timed_exist():
    assert [part for part, (owner, name) in stages.PARTS.items() if not callable(getattr(owner, name, None))] == []
