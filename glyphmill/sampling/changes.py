"""`render --set`: one factor changed in every row, and the rest left as it was."""

from collections.abc import Callable, Collection, Mapping
from functools import partial
from typing import Any

from glyphmill.distribution_syntax import call_in
from glyphmill.errors import GlyphmillError, some
from glyphmill.options import Option
from glyphmill.pixels.photos import Photos
from glyphmill.randomness import each_image
from glyphmill.recipes.core_options import CORE_OPTIONS
from glyphmill.recipes.design_options import columns_about, ties_of
from glyphmill.recipes.kinds import KINDS, flags_of, shares_of
from glyphmill.recipes.layers import all_options, find_option
from glyphmill.recipes.output_options import FILES, WRITING
from glyphmill.recipes.overriding import override
from glyphmill.recipes.recipe import Recipe, column_options
from glyphmill.recipes.transform_files import Pipeline, Transform
from glyphmill.rows import Rows
from glyphmill.sampling.alternatives import Trials
from glyphmill.sampling.choosers import Chooser, put
from glyphmill.sampling.label_rules import LABEL_COLUMNS, with_text
from glyphmill.sampling.page_rows import for_every_text
from glyphmill.text.labeller import typed_label
from glyphmill.text.markup import parsed
from glyphmill.text.spans import moved
from glyphmill.text.visual_order import label_direction
from glyphmill.values import FONT, Row, drawn_text

FONT_FLAGS = ("font", "font_dir", "font_pack", "font_index")
_OF_ANY_IMAGE = {"font_size", "ink_box"}


class Changes:
    """A name is a flag or, failing that, a label column. Flags are chosen as they were, with the dataset's seed."""

    def __init__(self, given: Mapping[str, Any], recipe: Mapping[str, Any], pipeline: Pipeline) -> None:
        self._pipeline, options = pipeline, all_options(pipeline)
        if unknown := [name for name in recipe if name not in options]:
            raise GlyphmillError(f"This dataset was made with {some(unknown)}, which needs a newer glyphmill.")
        self.flags, self.columns = _parsed(given, pipeline)
        self._spans = None
        if texts := self.flags.get("text"):
            marked = parsed(texts[0], "--set text", recipe.get("language")) if recipe.get("markup") else None
            texts = [marked.text, *texts[1:]] if marked else texts
            self.flags["text"] = [typed_label(text, "--set text", {**recipe, **self.flags}) for text in texts]
            self._spans = marked and marked.spans and moved(marked.spans, marked.text, self.flags["text"][0])
        was = {name: options[name].read(value, name) for name, value in recipe.items()}
        self.recipe = dict(was)
        override(self.recipe, self.flags, pipeline)
        label_direction(self.recipe)
        self._touched = self.flags.keys() | (flags_of(was) - flags_of(self.recipe))
        self._outdated = _of_the_design({*self._touched, *self.columns}, recipe, pipeline)
        # Columns stay as they are unless set, so a rival's would be left in the rows and say something false.
        for name in (o.name for transform in pipeline if not transform.sample for o in transform.flags):
            if name in self._touched and name not in self.flags and not options[name].flag.is_dropped_by(self.flags):
                raise GlyphmillError(
                    f"--set: this dataset's {name} would override that. Add {name}=off, or set {name}."
                )

    def __bool__(self) -> bool:
        return bool(self.flags or self.columns)

    @property
    def may_mislabel(self) -> bool:
        """Whether a rule may refuse some rows and not others, so that all are built before any is written."""
        painting = {o.name for transform in self._pipeline if transform.stage == "paint" for o in transform.flags}
        return not {*painting, "text", "language", "image_mode"}.isdisjoint([*self._touched, *self.columns])

    @property
    def reshapes(self) -> bool:
        """Whether the outlines of the texts may change."""
        later = (own.names for own in self._pipeline if own.stage not in ("layout", "outline"))
        return not {"image_mode"}.union(*later).issuperset([*self._touched, *self.columns])

    @property
    def may_choose_spans(self) -> bool:
        """Or their fonts."""
        return not self._touched.isdisjoint([*FONT_FLAGS, "font_weight", "text", "styles"])

    def check_for_pages(self) -> None:
        """A page's texts, their styles and its size are what its layout has decided."""
        fixed = {"text", "styles"}.union(*(t.names for t in self._pipeline if t.stage == "frame"))
        if names := sorted(fixed.intersection([*self.flags, *self.columns]) - _OF_ANY_IMAGE):
            raise GlyphmillError(f"--set cannot change the {names[0]} of a page. Edit its row, or make new pages.")

    def in_every_text(self, page_row: Row, chosen: Collection[str]) -> Row:
        """What is set holds for the texts that have a value of their own, too. `chosen` are the page's new cells."""
        names = {name for name in chosen if page_row.get(name) is not None} | self.columns.keys()
        for transform in self._pipeline:
            off = [o for o in transform.flags if o.name in self._touched and self.recipe.get(o.name) in (None, False)]
            names.update(transform.own_columns if off and transform.sample else (o.column for o in off))
        return for_every_text(page_row, names - LABEL_COLUMNS)

    def choosers(self, photos: Photos) -> list[Callable[[Rows], None]]:
        """For all but the fonts."""
        recipe = Recipe(self.recipe, self._pipeline)
        touched = map(self._pipeline.index, self._transforms)
        return [*(partial(self._choose_again, Chooser(recipe, at, photos)) for at in touched), self._set_the_rest]

    def trials(self, key: str) -> Trials:
        """Of the alternatives that are chosen again. A preset for pages has hundreds of others."""
        names = self._touched.union(*({own.name, *own.names} for own in self._transforms))

        def among(table: Mapping[str, Any]) -> dict[str, Any]:
            chances = {name: own for name, own in (table.get("chance") or {}).items() if name in names}
            return {name: own for name, own in table.items() if name in names} | {"chance": chances}

        of_kinds = {name: among(self.recipe[KINDS.name][name]) for name in shares_of(self.recipe)}
        return Trials(key, among(self.recipe) | ({KINDS.name: of_kinds} if of_kinds else {}))

    @property
    def _transforms(self) -> list[Transform]:
        return [own for own in self._pipeline if any(option.name in self._touched for option in own.flags)]

    def _choose_again(self, chooser: Chooser, rows: Rows) -> None:
        transform, chosen, old = chooser.transform, dict(chooser.choose(rows)), rows.columns
        own = [option for option in transform.flags if option.name in self._touched]
        # A flag that is itself a column changes only that.
        if not transform.sample or all(option.takes_range and option.column in chosen for option in own):
            names = [o.column for o in own if o.column in chosen or o.column in old]
            return put({name: chosen.get(name) for name in names}, rows, chooser.replacing)
        for option in transform.flags:
            if option not in own and option.takes_range and option.column in chosen.keys() & old.keys():
                pairs = zip(rows.column(option.column), each_image(chosen[option.column], len(rows)), strict=True)
                chosen[option.column] = [new if None in (was, new) else was for was, new in pairs]
        put({column: None for column in transform.own_columns if column in old} | chosen, rows, chooser.replacing)

    def _set_the_rest(self, rows: Rows) -> None:
        rows.update({name: rows.draws.value(name, value) for name, value in self.columns.items()})
        rows.update(dict.fromkeys(rows.columns.keys() & self._outdated))
        if "image_mode" in self.flags:
            rows.update({"image_mode": self.recipe["image_mode"]})
        if text := self.flags.get("text"):
            cells = {"text": text[0], "logical_text": text[0], "fallback_fonts": None}
            rows.update({name: cells[name] for name in cells.keys() & rows.columns} | {"unicode_code_point": "another"})
        if "spans" in rows.columns and (text or "styles" in self._touched):
            rows.update({"spans": [self._spans] * len(rows)})
        if "logical_text" in rows.columns:  # Visual order goes by the direction too.
            labelled = [with_text(row, drawn_text(row)) for row in rows.each()]
            rows.columns |= {name: [row[name] for row in labelled] for name in ("text", "logical_text")}


def _of_the_design(changed: set[str], recipe: Mapping[str, Any], pipeline: Pipeline) -> set[str]:
    """The columns of a grid or a tie that would no longer be true."""
    for transform in pipeline:  # Its `sample` may fill other columns too, such as the name of a photo.
        changed |= {o.name for o in transform.flags if o.column in changed}
        changed |= transform.names - {o.name for o in transform.flags} if transform.name in changed else set()
    changed |= set() if changed.isdisjoint(FONT_FLAGS) else {FONT}
    return columns_about(changed, ties_of(recipe))


def _settable_flags(pipeline: Pipeline) -> dict[str, Option]:
    options = all_options(pipeline)
    flags = {name: option for name, option in options.items() if name not in CORE_OPTIONS}
    flags |= {name: options[name] for name in (*FONT_FLAGS, "font_weight", "text", "image_mode")}
    return flags | {"font_file": options["font"]}


def settable(pipeline: Pipeline) -> dict[str, Option]:
    return column_options(pipeline) | _settable_flags(pipeline)


def why_not_settable(name: str) -> str:
    """The way on, for an option that decides which rows there are, or where they go. Empty for any other name."""
    if name not in CORE_OPTIONS:
        return ""
    if name == "count":
        return (
            " render draws one image for each row. For some of them, give a copy with those rows to --table; "
            "for more, run the dataset's recipe with --count. `glyphmill report` shows its command."
        )
    if CORE_OPTIONS[name] in (*WRITING, *FILES):
        return f" Give --{name} as a flag of its own."
    return f" render keeps the dataset's rows, so --{name} needs a new run. `glyphmill report` shows the command."


def _parsed(given: Mapping[str, Any], pipeline: Pipeline) -> tuple[dict[str, Any], dict[str, Any]]:
    """The values of flags, and of columns."""
    options, flags, known = all_options(pipeline), _settable_flags(pipeline), settable(pipeline)
    # A colour or a photo is tied to other columns, which only its flag keeps in step.
    tied = {o.column: t.flags for t in pipeline if t.stage == "paint" and t.sample for o in t.columns}
    tied |= {name: [options["font"]] for name in ("font_face", "font_axes", "fallback_fonts")}
    tied |= {"logical_text": [options["text"]], "spans": [options["text"], options["styles"]]}
    of_flags, of_columns = {}, {}
    for typed, value in given.items():
        if typed not in known and (advice := why_not_settable(typed)):
            raise GlyphmillError(f"--set cannot change {typed}.{advice}")
        name = find_option(typed, known, "--set: no flag or column that decides the picture is called")
        option = known[name]
        if name in flags:
            of_flags[option.name] = option.read(_words(value, option), f"--set {name}")
        elif name in tied:
            raise GlyphmillError(f"--set: {name} follows from a flag. Set {some([o.name for o in tied[name]])}.")
        else:
            of_columns[name] = option.read(_words(value, option), f"--set {name}")
    return of_flags, of_columns


def _words(value: Any, option: Option) -> Any:
    """Texts and paths may hold spaces; in any other value they part its words."""
    if not isinstance(value, str) or option.name == "text" or option.is_path:
        return value
    return value if call_in(value) else (value.replace(",", " ") if option.takes_range else value).split()
