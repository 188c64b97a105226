from glyphmill.stages import Frame

EXAMPLES = ["--centre_of_mass"]


def transform(frame: Frame) -> Frame:
    """Centre the text by the weight of its strokes, and not by its box, as far as the margins allow."""
    frame.by_mass = True
    return frame
