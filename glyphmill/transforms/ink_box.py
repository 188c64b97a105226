from glyphmill.stages import Frame

EXAMPLES: list[str] = []  # It changes no picture.


def transform(frame: Frame) -> Frame:
    """Record the text's bounding box in pixels, in the columns ink_left, ink_top, ink_right and ink_bottom."""
    frame.records_ink_box = True
    return frame
