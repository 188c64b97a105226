"""A grid of a million cells beside a plain run that draws the same levels at random: start, speed and memory.

python benchmarks/grid.py [ROTATIONS]    # 40 make a million cells
"""

import sys
import tempfile

from child_cost import Cost, run, run_glyphmill

COMMON = "--dict ascii_digits --size 32 --ensure_square_layout --format webdataset --random_seed 0 -p 1 --silent"
FONTS = "notosans notoserif inter oswald firacode"
_OTHER_CELLS = 10 * 5 * 5 * 10 * 10
_FIRST_IMAGE = (
    "import glyphmill, sys; "
    "glyphmill.Synthesizer(dict='ascii_digits', width=32, font=sys.argv[1].split(), grid=sys.argv[2:])[-1]"
)


def levels(rotations: int) -> dict[str, str]:
    return {
        "em_size": "steps(12,20,5)",
        "rotation": f"steps(-60,60,{rotations})",
        "position_x": "steps(0.4,0.6,10)",
        "position_y": "steps(0.4,0.6,10)",
    }


def cost_of(*words: object) -> Cost:
    with tempfile.TemporaryDirectory() as scratch:
        return run_glyphmill(*COMMON.split(), "--font", *FONTS.split(), *words, "--output_dir", scratch)


def main(rotations: int = 40) -> None:
    def grid(count: int) -> list[str]:
        return ["text", "font", *(f"{name}={own}" for name, own in levels(count).items())]

    start = run([sys.executable, "-c", _FIRST_IMAGE, FONTS, *grid(rotations)])
    print(f"From starting Python to the last of {rotations * _OTHER_CELLS:,} cells: {start.cpu:.2f} CPU seconds")
    print("| Run | Images | CPU µs an image | Peak MB |\n| --- | ---: | ---: | ---: |")
    for count in (max(2, rotations // 10), rotations):
        images = count * _OTHER_CELLS
        flags = [word for name, own in levels(count).items() for word in (f"--{name}", own)]
        for name, words in (("Plain", [*flags, "--count", images]), ("Grid", ["--grid", *grid(count)])):
            cost = cost_of(*words)
            print(f"| {name} | {images:,} | {1e6 * cost.cpu / images:.0f} | {cost.megabytes:.0f} |", flush=True)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
