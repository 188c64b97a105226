import numpy as np

from glyphmill.sheet import Sheet


def bent():
    maps = [lambda points: points + 5 * np.sin(points[:, ::-1] / 40), lambda points: points * 1.1 + 8]
    return Sheet(100, 200, 10, (130, 240), np.zeros((0, 4)), maps)


def test_the_way_back_undoes_the_maps():
    points = np.random.default_rng(0).uniform(-10, 200, (200, 2))
    assert abs(bent().to_flat(bent().to_image(points)) - points).max() < 0.02


def test_a_picture_of_the_flat_sheet_goes_where_its_points_do():
    flat = np.zeros((400, 200), np.uint8)  # at twice the sheet's resolution
    flat[96:108, 56:68] = 255
    for size, zoom in ((None, 1), ((65, 120), 0.5)):
        weights = bent().in_image(flat, size).astype(float)
        centre = [np.average(own + 0.5, weights=weights) for own in np.indices(weights.shape)[::-1]]
        assert abs(centre - zoom * bent().to_image([[31, 51]])[0]).max() < 0.15
