"""CPU time an image for lines of growing length: ten times the text should cost at most about ten times as much."""

import time

from glyphmill import Synthesizer

WORDS = {"English": "the mills ", "Arabic with Latin": "غرفة USB2 "}
IMAGES = 40


def main() -> None:
    print("| Text | Boxes | 10 characters | 100 | 1,000 |\n| --- | --- | ---: | ---: | ---: |")
    for name, ten in WORDS.items():
        for boxes in (False, True):
            costs = []
            for times in (1, 10, 100):
                # A number makes each line new to the caches.
                lines = [(f"{n:02}" + ten * times)[: 10 * times].strip() for n in range(IMAGES + 1)]
                samples = Synthesizer(preset="document", text=lines, count=IMAGES + 1, font="cairo.ttf", random_seed=0)
                assert samples[IMAGES].boxes
                start = time.process_time()
                for index in range(IMAGES):
                    assert not boxes or samples[index].boxes
                    assert boxes or samples[index].image
                costs.append(f"{(time.process_time() - start) / IMAGES * 1000:.1f} ms")
            print(f"| {name} | {'yes' if boxes else 'no'} | {' | '.join(costs)} |", flush=True)


if __name__ == "__main__":
    main()
