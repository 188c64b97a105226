import subprocess
import sys


def test_a_default_run_loads_no_library_that_it_does_not_use(tmp_path):
    code = (
        "import sys; from glyphmill.cli.main import main\n"
        "assert main(['--count', '2', '-p', '1', '--silent']) == 0\n"
        "unused = {'PIL.Image', 'fontTools', 'wordfreq', 'torch', 'pyarrow', 'cachetools', 'tomlkit'}\n"
        "unused |= {'difflib', 'statistics', 'glyphmill.drawing.identity'}\n"
        "unused |= {'glyphmill.text.sources.named', 'glyphmill.typesetting.movement'}\n"
        "print(sorted(unused & sys.modules.keys()))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True, cwd=tmp_path).strip() == "[]"


def test_the_public_names_load_on_first_use():
    code = (
        "import sys, glyphmill\n"
        "assert 'numpy' not in sys.modules and 'Synthesizer' in dir(glyphmill)\n"
        "from glyphmill import *\n"
        "assert Synthesizer.__name__ == 'Synthesizer' and __version__"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
