"""The names that became columns of glyphmill after some datasets were stored. In those, they are their users' own."""

import re

from glyphmill.dataset.manifest import Manifest

SINCE = {
    (0, 7): """
    as_asked cast_shadow cast_softness crumple curl curl_shape desk desk_image_name desk_shadow desk_surface dust
    eased em_size fold_depth fold_wear folds hand_crowding ink_bottom ink_box ink_left ink_right ink_top legibility
    min_contrast min_delta_e page_blocks page_height page_texts page_width position_x position_y punch_holes
    punch_size scanner_border skew staples tilt_below tilt_distance tilt_side toning_reach torn_edge torn_shape
    """,
    (0, 8): "record_line unfit_record_line",
}


def own_names(manifest: Manifest) -> dict[str, str]:
    """Those under which such columns of this dataset are read, unless one of its plug-ins wrote them."""
    made = tuple(int(number) for number in re.findall(r"\d{1,9}", manifest["glyphmill_version"])[:2])
    files = [*manifest["plugins"].values(), *manifest.get("transforms", {}).values()]
    written = [*manifest.get("columns", ()), *manifest["measured_columns"]]
    written += [str(name) for file in files if isinstance(file.get("columns"), list) for name in file["columns"]]
    later = (name for version, names in SINCE.items() if made < version for name in names.split())
    return {name: f"own_{name}" for name in later if name not in written}
