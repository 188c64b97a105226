import subprocess
import sys


def test_a_default_run_loads_no_library_that_it_does_not_use(tmp_path):
    code = (
        "import sys; from glyphmill.cli.main import main\n"
        "assert main(['--count', '2', '-p', '1', '--silent']) == 0\n"
        "print(sorted({'PIL.Image', 'fontTools', 'wordfreq', 'torch', 'pyarrow'} & sys.modules.keys()))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True, cwd=tmp_path).strip() == "[]"
