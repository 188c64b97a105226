"""The transforms that come with glyphmill, in the order in which they run.

A plug-in's ORDER places it among these numbers, so they stay as they are. A file in transforms/ that is not listed is
the user's own, and datasets hold its hash as they do a plug-in's.
"""

ORDER = {
    # The layout stage
    "spacing": 10,
    "fixed_pitch": 12,
    "paragraph": 20,
    "justify": 25,
    "direction": 30,
    "font_features": 40,
    "movement": 45,
    # The outline stage
    "stroke_gain": 5,  # before a mirror can turn the contours round
    "hand_stride": 8,  # while the letters are where they were set
    "stretch": 10,
    "hand_rhythm": 16,
    "dot_matrix": 18,  # while the lines are straight
    "pre_elastic": 20,
    "hand_warp": 30,
    "hand_shape": 35,
    "hand_crowding": 38,
    "wave": 40,
    "arc": 45,
    "linear": 90,
    "view": 92,  # after all that is done on the wall
    "pen": 95,  # after the warps, which would else make the strokes uneven
    # The sheet stage
    "dust": 5,
    "crumple": 10,  # The paper's own shape comes first, from its smallest bends to its largest.
    "folds": 12,
    "curl": 14,
    "tilt": 30,
    "skew": 32,
    "punch_holes": 50,  # after the paper's shade, which does not fall on what shows through them
    "torn_edge": 52,
    "desk": 60,  # after all that moves the sheet
    "staples": 62,
    "scanner_border": 70,
    "cast_shadow": 80,
    # The frame stage
    "canvas": 10,
    "fixed_width": 12,
    "em_size": 13,
    "ink_box": 14,
    "padding": 15,
    "line_room": 16,
    "translation": 20,
    "position": 22,
    "centre_of_mass": 30,
    "perspective": 30,
    # The ink stage
    "morph_erosion": 11,
    "morph_dilation": 12,
    "morph_opening": 13,
    "morph_closing": 14,
    "morph_gradient": 15,
    "morph_tophat": 16,
    "morph_blackhat": 17,
    "post_elastic": 30,
    "ink_spread": 60,
    "prior_blur": 90,
    # The paint stage
    "min_contrast": 1,
    "thermal": 2,  # The ways of printing reshape the letters, so they come before all that copies those.
    "typewriter": 3,
    "letterpress": 4,
    "styles": 5,  # It only chooses values.
    "foreground": 10,
    "outline": 20,
    "background": 30,
    "palette": 35,  # after foreground.py and background.py, whose columns it replaces
    "tones": 36,  # after palette.py, whose columns it replaces
    "photocopy": 38,  # after the colours, which its dirt takes
    "segments": 39,  # once there is a ground, and before the effects that go by the coverage
    "texture": 40,
    "shading": 42,
    "paper": 44,
    "show_through": 46,
    "stains": 47,
    "ruled_lines": 48,
    "shadow": 50,
    "extrusion": 52,
    "neighbours": 60,
    "next_lines": 61,
    "sign_edge": 62,
    "plaque": 64,
    "pencil": 78,  # after the effects that copy the text
    "dropouts": 80,  # after the effects that copy the text
    "toning": 85,
    "blending": 90,
    "relief": 92,  # after blending.py, whose result it carves
    # The image stage
    "faded": 3,
    "uneven_light": 4,
    "tone_noise": 5,  # before any blur, which smooths it
    "glare": 6,
    "brightness": 10,
    "contrast": 11,
    "color_enhance": 12,
    "sharpness": 13,
    "blur": 30,
    "defocus": 32,
    "motion_blur": 34,
    "low_resolution": 50,
    "soft_focus": 52,  # after the other blurs, which count toward it
    "overexposure": 54,
    "halo": 56,
    "camera_noise": 58,
    "sensor_noise": 60,
    "binarize": 70,
    "jpeg": 80,
}
