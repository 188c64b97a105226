"""How well cluster polygons fit their ink under each warp.

Whose ink is whose comes from the pixels alone: the letters are spaced so that each is one blot.
"""

from typing import Any

import cv2
import numpy as np

from glyphmill import Synthesizer

TEXT: dict[str, Any] = {
    "text": ["HAWK", "Typeface", "mosque", "2584"],
    "letter_spacing": 0.15,
    "size": 96,
    "margins": 0.04,
}
FONTS = ["notosans.ttf", "notoserif.ttf", "oswald.ttf", "courierprime.ttf"]
WARPS: dict[str, dict[str, Any]] = {
    "None": {},
    "Rotation, any angle": {"rotation": (-180, 180)},
    "Perspective": {"random_perspective_transform": 0.1},
    "Arc and wave": {"arc": (-120, 120), "wave": 0.1},
    "Elastic, both kinds": {"pre_elastic": 0.02, "post_elastic": 6},
}
WARPS["All together"] = {name: value for warp in WARPS.values() for name, value in warp.items()}


def measures(warp: dict[str, Any]) -> list[tuple[float, float, float]]:
    """For each cluster: its share of ink within a pixel, its widest gap to a side, and its relative area."""
    found = []
    for sample in Synthesizer(**TEXT, font=FONTS, count=200, random_seed=0, **warp):
        mask, polygons = np.asarray(sample.mask), [np.float32(box["polygon"]) for box in sample.boxes["clusters"]]
        count, blots = cv2.connectedComponents((mask > 0).astype(np.uint8))
        if count - 1 != len(polygons):  # Letters touch or have come apart, so the pixels cannot say.
            continue
        for blot in range(1, count):
            points, ink = (np.argwhere(blots == blot)[:, ::-1] + 0.5).astype(np.float32), mask[blots == blot]
            polygon: Any = min(polygons, key=lambda own: float(np.linalg.norm(own.mean(0) - points.mean(0))))
            near = np.array([cv2.pointPolygonTest(polygon, point.tolist(), True) >= -1 for point in points])
            edges = np.roll(polygon, -1, axis=0) - polygon
            gaps = [
                abs((points - corner) @ (edge[::-1] * (1, -1))).min() / np.hypot(*edge)
                for corner, edge in zip(polygon, edges, strict=True)
            ]
            width, height = cv2.minAreaRect(points)[1]
            gap = max(gaps) if len(polygon) == 4 else np.nan
            found.append((ink[near].sum() / ink.sum(), gap, cv2.contourArea(polygon) / ((width + 1) * (height + 1))))
    return found


def main() -> None:
    print("| Warp | Clusters | Least ink within 1 px | Widest gap, px | Mean area over the least rectangle's |")
    print("| --- | ---: | ---: | ---: | ---: |")
    for name, warp in WARPS.items():
        inside, gaps, areas = np.array(measures(warp)).T
        print(
            f"| {name} | {len(inside)} | {inside.min():.2%} | {np.nanmax(gaps):.2f} | {areas.mean():.2f} |", flush=True
        )


if __name__ == "__main__":
    main()
