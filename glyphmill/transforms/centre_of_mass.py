from glyphmill.stages import Frame

EXAMPLES = ["--centre_of_mass"]


def transform(frame: Frame) -> Frame:
    """Put the middle of the strokes, not of their box, in the middle of the image, as far as the margins allow."""
    frame.by_mass = True
    return frame
