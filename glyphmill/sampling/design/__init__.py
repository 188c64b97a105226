"""Which level of each factor an image takes, where that is not left to chance alone: grids, ties and ramps."""
