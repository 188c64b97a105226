import pytest

from glyphmill.system.assets import without_places


@pytest.mark.parametrize(
    ("value", "passed_on"),
    [
        ("/home/ada/logo.png", "FOLDER/logo.png"),
        ("/home/ada/My (old), files/logo.png", "FOLDER/logo.png"),
        ("/c/Users/ada", "FOLDER/ada"),
        ("/d/logo.png", "FOLDER/logo.png"),
        ("~ada/logo.png", "FOLDER/logo.png"),
        ("../ada/logo.png", "FOLDER/logo.png"),
        (r"C:\Users\ada\logo.png", "FOLDER/logo.png"),
        (r"\\server\ada\logo.png", "FOLDER/logo.png"),
        ("file:///home/ada/logo.png", "FOLDER/logo.png"),
        ("s3://key:se/cret@bucket/ada/logo.png", "FOLDER/logo.png"),
        ("https://files.example/ada/logo.png?token=a/b", "FOLDER/logo.png"),
        ("choice(/home/ada/a.png:2, /home/ada/b.png)", "choice(FOLDER/a.png:2, FOLDER/b.png)"),
        ("font=/home/ada/a.ttf,/home/ada/b.ttf", "font=FOLDER/a.ttf,FOLDER/b.ttf"),
        ("['/home/ada/a.png', '/home/ada/b.png']", "['FOLDER/a.png', 'FOLDER/b.png']"),
        ('{"scan": "/home/ada/a.png"}', '{"scan": "FOLDER/a.png"}'),
    ],
)
def test_a_place_loses_its_folders_and_secrets(value, passed_on):
    assert without_places(value) == passed_on


@pytest.mark.parametrize(
    "value",
    [
        *("/", "..", "~5", "1/2/2003", "and/or", "https://example.org/a/b", "/m/01g317", "/m/0k4j,/g/11b6"),
        *("/kæt/ /dɒg/", "/kæt/,/kat/", "/kæt/; /kat/", "cat (/kæt/)", '["/kæt/"]'),
        *(r"\alpha\beta", r"\frac{1}{\pi}", r"y=\sin(\pi\theta)"),
    ],
)
def test_other_text_stays(value):
    assert without_places(value) == value
