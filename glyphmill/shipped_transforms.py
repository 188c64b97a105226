"""The files of `transforms/` that come with glyphmill, and so change with its version.

Any other file there is the user's own, and datasets hold its hash as they do a plug-in's.
"""

_NAMES = """
arc background binarize blending blur brightness canvas centre_of_mass color_enhance contrast defocus direction dropouts
extrusion fixed_width font_features foreground glare hand_rhythm hand_shape hand_stride hand_warp ink_spread jpeg
line_room linear low_resolution morph_blackhat morph_closing morph_dilation morph_erosion morph_gradient morph_opening
morph_tophat motion_blur neighbours outline padding palette paper paragraph pen pencil perspective plaque post_elastic
pre_elastic prior_blur ruled_lines sensor_noise shading shadow sharpness show_through sign_edge spacing stains stretch
stroke_gain texture tone_noise tones translation uneven_light wave
"""
SHIPPED = frozenset(_NAMES.split())
