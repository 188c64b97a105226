"""What a run says when flags are guessed wrongly, and when it ends."""


def test_fonts_that_are_named_beside_a_folder_are_to_be_named_by_path(run):
    assert "name each font by its path" in run.refused("--font_dir fonts --grid font=oswald,inter --text a")


def test_an_installed_font_is_to_be_named_by_path(run):
    assert "path of its file" in run.refused("--font 'DejaVu Serif'")


def test_all_easing_is_told_in_one_line(run):
    run("--preset scene --count 60 -rsd 0")
    (line,) = [own for own in run.out.splitlines() if "eased" in own]
    assert line.count(" in ") == 3 and line.endswith(" more.")
