"""One example of each flag, for the help. Most transforms' flags have theirs in the gallery."""

from glyphmill.options import Option
from glyphmill.recipes.gallery import entry_of
from glyphmill.recipes.transform_files import Pipeline

ON_A_PAGE = "--preset page"
# Each is the example of its last flag.
_EXAMPLES = f"""
--preset meta3
--config mine.toml
--plugin ripple.py
--blur 1 --chance blur=0.3
--blur 0 8 --as_asked
--kinds '{{"soft": {{"blur": 1}}, "turned": {{"rotation": 20}}}}'
--preset receipt --kind_shares thermal=3 photo=1
--random_seed 0
--count 1000
--table rows.csv
--dict hiragana --count 20 --equal_char
--dict hiragana ascii_digits
--textfile lines.txt
--text hello 'good morning'
--words english
--random_strings '[A-Z0-9]'
--pattern date price
--corpus book.txt
--corpus book.txt --line_width 20 30
--corpus book.txt --language en --hyphenation 0.2
--words products.csv --text_column name
--text 'H<sub>2</sub>O' --markup
--dict symbols.txt --skip_undrawable
--words english --pattern date --mix words=8 pattern=1
--language ru
--words english --length 3 8
--words english --words_per_line 2 5
--words english --punctuation 0.1
--words english --case lower lower upper
--language hi --pattern number --native_digits 0.5
--language ar --vowel_marks none few
--pattern date --case upper --pattern_ignores case
--text a b --text_shares 3,1
--dict hiragana --long_tail 100
--words english --balance
--language ar --label_order visual
--image_split 80,10,10
--font caveat.ttf
--font caveat.ttf oswald.ttf --font_shares 3,1
--font_dir my-fonts
--font_pack print
--dict hiragana --font_index hiragana
--font_verdicts verdicts.toml
--font_fallback none
--exclude_fonts 'Noto*'
--font_category serif monospace
--font_favour handwriting=8 bold=2
--font_odds Oswald=3
--dict ascii_digits --fonts_per_text 5
--preset handwriting --writers 50
--font_split test
--font_split test --font_split_shares 60,20,20
--font_weight 300 800
--template slip
--template receipt --template_part invoice
--template form.toml --records people.jsonl
--preset street --image_dir photos --mask_dir masks
--text a b --grid text font rotation=0,15,30
--text a b --grid text rotation=0,30 --hold_out text=a rotation=30
--text a b --rotation 'choice(0,30)' --tie rotation=text:0.95
--output_dir datasets
--output_subdir first
--output_subdir first --resume
--nb_processes 4
--silent
--format lmdb
--output_subdir large --random_seed 0 --shard 3/16
--ray local
--extension jpg
--image_mode L
--output_mask
--output_boxes
--output_boxes --box_levels words lines
--output_cluster_mask
--size 64
--ensure_square_layout
--font_size 256
--ink_box
--no_ensure_square_layout --side_padding 0.5
--pen_width 0.12 --movement_corrections 0.2
--stroke_gain 0.1 --stroke_gain_until 0.25
--scale_y 1.5
--delta 0.8
--pen_nib 0.7 --pen_angle 60
{ON_A_PAGE} --tilt_below 30 --tilt_distance 1
{ON_A_PAGE} --desk 3 --desk_shadow 0.8
{ON_A_PAGE} --desk 3 --desk_surface photo --desk_dir photos
--morph_erosion 5,2 --random_morph_erosion
--morph_dilation 7,2 --random_morph_dilation
--morph_opening 13 --random_morph_opening
--morph_closing 25 --random_morph_closing
--morph_gradient 5 --random_morph_gradient
--morph_tophat 17 --random_morph_tophat
--morph_blackhat 55 --random_morph_blackhat
--foreground_image --foreground_image_dir photos
--outline image --outline_image_dir photos
--background image --image_dir photos
--ink_tone 60 --ink_tint 0,0,255
--texture 0.7 --texture_dir photos
--shadow 0.07 --shadow_angle 225
--padding 0.12 --neighbours 1 --neighbours_beside 0
--relief 0.8 --relief_light 45
--halo 2 --halo_width 0.1
--camera_noise 10 --camera_noise_size 0.2
"""


def example_of(option: Option, pipeline: Pipeline) -> str:
    """Flags that show it at work. Empty for a plug-in's flag that has no example and no default."""
    flag = f"--{option.name}"
    found = [line for line in _EXAMPLES.splitlines() if f"--{line.rpartition('--')[2]}".split()[0] == flag]
    for transform in pipeline:
        if any(own.name == option.name for own in transform.flags):
            examples = [example for example in entry_of(transform).examples if flag in example.split()]
            found += [f"{ON_A_PAGE} {own}" for own in examples] if transform.stage == "sheet" else examples
    return found[0] if found else ""
