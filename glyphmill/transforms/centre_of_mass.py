from glyphmill.stages import Frame

EXAMPLES = ["--centre_of_mass"]
GALLERY = "--text L 7 J T P 6 --count 6 --ensure_square_layout --margins 0.2"


def transform(frame: Frame) -> Frame:
    """Put the middle of the strokes, not of their box, in the middle of the image, as far as the margins allow."""
    frame.by_mass = True
    return frame
