"""Turning a file with a `transform` function into flags, label columns and a step of the pipeline."""

import importlib
import importlib.util
import inspect
import math
import sys
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from pathlib import Path
from types import ModuleType
from typing import Any

from glyphmill.errors import GlyphmillError, warn
from glyphmill.options import Option, option_for
from glyphmill.pixels.photos import Photos
from glyphmill.randomness import Draws, Noise
from glyphmill.recipes.core_options import CORE_COLUMNS, CORE_OPTIONS
from glyphmill.recipes.kinds import flags_of
from glyphmill.recipes.plugin_guard import guarded, naming_failures
from glyphmill.recipes.transform_order import ORDER
from glyphmill.rows import Rows
from glyphmill.stages import STAGES, Guard, Lettering, Reach, Record
from glyphmill.system.assets import PACKAGE
from glyphmill.typesetting.layout import Typeset
from glyphmill.value_types import Switch
from glyphmill.values import Row

# Parameters of these types are filled in by the pipeline, and are neither flags nor columns.
SUPPLIED = (Draws, Guard, Lettering, Noise, Photos, Record)
DEFAULT_ORDER = 50
RESERVED = frozenset({*CORE_OPTIONS, *CORE_COLUMNS, "help", "version", "set", "output"})
_HOOKS = ("sample", "reach", "row_rule", "idle_columns")
# Never changed. A transform that came later gives way to a plug-in with one of its names, which may be older than it.
_FIRST_RELEASE = """
arc background binarize blending blur brightness canvas color_enhance contrast defocus direction dropouts extrusion
fixed_width font_features foreground glare ink_spread jpeg linear low_resolution morph_blackhat morph_closing
morph_dilation morph_erosion morph_gradient morph_opening morph_tophat motion_blur neighbours outline padding palette
paper paragraph perspective post_elastic pre_elastic prior_blur sensor_noise shading shadow sharpness show_through
sign_edge spacing stretch texture translation uneven_light wave
"""


@dataclass(frozen=True, eq=False)
class Function:
    """A function of a transform file, and where its arguments come from."""

    call: Callable[..., Any]
    options: dict[str, Option]  # by parameter
    supplied: dict[str, type]  # by parameter
    required: frozenset[str]


_NO_DRAWING = Function(lambda subject: subject, {}, {}, frozenset())


@dataclass(frozen=True, eq=False)
class Transform:
    name: str
    path: Path
    stage: str
    order: float
    summary: str
    examples: list[str] | None  # flags that show what it does
    apply: Function  # its options are the label columns
    sample: Function | None  # without one, each column is a flag of the same name
    switch: Option | None  # for a transform with no parameters
    reach: Callable[..., Reach] | None
    row_rule: Callable[[Rows], None] | None
    idle_columns: Callable[[Typeset], Row] | None  # those that did nothing to this text, each with its new value
    any_scale: bool  # an ink transform that needs no raster larger than the final image
    centre_lines: bool  # an outline transform that is given centre lines, and inks them
    per_writer: bool  # its values are the same for all images of a writer
    yields_names: bool  # to a plug-in, which may be older than it and in stored recipes and datasets
    plugin: bool
    is_shipped: bool  # or else it is a user's: a plug-in, or a file dropped in transforms/

    @cached_property
    def columns(self) -> list[Option]:
        return [self.switch] if self.switch else list(self.apply.options.values())

    @cached_property
    def flags(self) -> list[Option]:
        return list(self.sample.options.values()) if self.sample else self.columns

    @cached_property
    def own_columns(self) -> list[str]:
        """A file that only chooses values has one, of its own name, in which it may say that it did."""
        return [option.column for option in self.columns] or [self.name]

    @cached_property
    def needed(self) -> list[Option]:
        """The columns that have no default."""
        return [option for name, option in self.apply.options.items() if name in self.apply.required]

    @cached_property
    def names(self) -> set[str]:
        return {*self.own_columns, *(name for o in (*self.flags, *self.columns) for name in (o.name, o.column))}

    def is_on(self, recipe: Mapping[str, Any]) -> bool:
        """Whether this recipe may fill its columns."""
        return bool(self.sample) or not flags_of(recipe).isdisjoint(option.name for option in self.flags)


class Pipeline(list[Transform]):
    """The transforms in the order in which they run."""

    plugins: list[Path]

    def __reduce__(self) -> tuple[Any, ...]:
        return load_pipeline, (self.plugins,)

    @cached_property
    def row_rules(self) -> list[Callable[[Rows], None]]:
        return [transform.row_rule for transform in self if transform.row_rule]


def load_pipeline(plugins: Sequence[Path] = ()) -> Pipeline:
    """The files in `transforms/`, and these."""
    found = Pipeline(_bundled())
    found.plugins = list(dict.fromkeys(path.absolute() for path in plugins))
    for path in found.plugins:
        if any(path.stem == other.name and other.plugin for other in found):
            raise GlyphmillError(f"Two plug-ins are called {path.stem}. Rename {path}.")
        taken = RESERVED.union(*(other.names for other in found if not other.yields_names))
        plugin = _read(_import_plugin(path), taken, plugin=True)
        for other in [other for other in found if other.yields_names and other.names & plugin.names]:
            shared = min(other.names & plugin.names)
            warn(
                f"{path.name} takes the name {shared}, so the bundled {other.name} is left out. Rename it to use both."
            )
            found.remove(other)
        found.append(plugin)
    stages = list(STAGES.values())
    found.sort(key=lambda transform: (stages.index(transform.stage), transform.order, transform.name))
    return found


@cache
def _bundled() -> tuple[Transform, ...]:
    names = sorted(path.stem for path in (PACKAGE / "transforms").glob("[!_.]*.py"))
    try:
        importlib.import_module("glyphmill.transforms")
    except ImportError as error:  # OmniPrint's paper says to import a new transform there.
        raise GlyphmillError(
            f"{PACKAGE / 'transforms' / '__init__.py'} fails ({error}). Take the import out of it: "
            "a file in transforms/ is found without one."
        ) from None
    modules = list(map(_import_bundled, names))
    found, taken = list[Transform](), set(RESERVED)
    # Files that take a place in the order go first, so that a file just dropped in cannot take their flags.
    for module in sorted(modules, key=lambda module: Path(module.__file__ or "").stem not in ORDER):
        found.append(_read(module, taken, plugin=False))
        taken |= found[-1].names
    return tuple(found)


def _import_bundled(name: str) -> ModuleType:
    try:
        return importlib.import_module(f"glyphmill.transforms.{name}")
    except Exception as error:
        path = PACKAGE / "transforms" / f"{name}.py"
        raise GlyphmillError(f"The transform {path} does not load: {type(error).__name__}: {error}") from error


def _import_plugin(path: Path) -> ModuleType:
    if not path.is_file():
        raise GlyphmillError(f"There is no plug-in file {path}.")
    spec = importlib.util.spec_from_file_location(f"glyphmill_plugin_{path.stem}", path)
    if spec is None or spec.loader is None:
        raise GlyphmillError(f"The plug-in {path} is not a .py file.")
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    try:
        # From the source itself: cached bytecode can miss an edit, and the manifest hashes the source.
        exec(compile(path.read_bytes(), path, "exec", dont_inherit=True), module.__dict__)
    except Exception as error:
        raise GlyphmillError(f"The plug-in {path} does not load: {type(error).__name__}: {error}") from error
    return module


def _read(module: ModuleType, taken: Collection[str], plugin: bool) -> Transform:
    path = Path(module.__file__ or "")
    name = path.stem.replace("-", "_").replace(" ", "_")
    is_shipped, function = not plugin and name in ORDER, getattr(module, "transform", None)
    hooks = {hook: own for hook in _HOOKS if callable(own := getattr(module, hook, None))}
    if not is_shipped:
        if getattr(hooks.get("sample"), "__module__", None) != module.__name__:  # It may be random's.
            hooks.pop("sample", None)
        hooks = {hook: naming_failures(own, path) for hook, own in hooks.items()}
    sample = hooks.get("sample")
    summary = (function and inspect.getdoc(function)) or inspect.getdoc(module) or ""
    summary = summary.split("\n\n")[0].replace("\n", " ")
    if callable(function):
        stage, apply = _stage_and_function(function, path, name, taken, is_shipped)
        sample = sample if stage else None
    elif sample:
        stage, apply = "paint" if is_shipped else "image", _NO_DRAWING
    else:
        raise GlyphmillError(f"{path} has no function called transform, nor one called sample.")
    switch = Option(f"{name}_on" if name in taken else name, Switch(), summary, of_a_transform=True)
    return Transform(
        name=name,
        path=path,
        stage=stage or "ink",
        order=ORDER[name] if is_shipped else getattr(module, "ORDER", DEFAULT_ORDER if function else math.inf),
        summary=summary,
        examples=getattr(module, "EXAMPLES", None),
        apply=apply,
        sample=_function(sample, _parameters(sample, path), name, taken) if sample else None,
        switch=switch if function and not apply.options else None,
        reach=hooks.get("reach"),
        row_rule=hooks.get("row_rule"),
        idle_columns=hooks.get("idle_columns"),
        any_scale=getattr(module, "ANY_SCALE", False),
        centre_lines=getattr(module, "CENTRE_LINES", False),
        per_writer=getattr(module, "PER_WRITER", False),
        yields_names=is_shipped and name not in _FIRST_RELEASE.split(),
        plugin=plugin,
        is_shipped=is_shipped,
    )


def _stage_and_function(
    function: Callable[..., Any], path: Path, name: str, taken: Collection[str], is_shipped: bool
) -> tuple[str | None, Function]:
    """A function that is written to OmniPrint's contract names no stage."""
    parameters = _parameters(function, path)
    stage = STAGES.get(parameters[0].annotation) if parameters else None
    if stage is None and len(parameters) < 2:
        kinds = ", ".join(kind.__name__ for kind in STAGES)
        raise GlyphmillError(f"{path}: transform must take (image, mask), or first a parameter typed {kinds}.")
    apply = _function(function, parameters[1 if stage else 2 :], name, taken)
    if stage is None:
        from glyphmill.recipes.pil_contract import adapt

        apply = replace(apply, call=adapt(function))
    if not is_shipped:
        apply = replace(apply, call=guarded(apply.call, path), supplied=apply.supplied | {"_noise": Noise})
    return stage, apply


def _parameters(function: Callable[..., Any], path: Path) -> list[inspect.Parameter]:
    try:
        signature = inspect.signature(function, eval_str=True)
    except (NameError, AttributeError, TypeError, SyntaxError) as error:
        raise GlyphmillError(f"{path}: a type in the signature of {function.__name__} is wrong: {error}.") from None
    return [p for p in signature.parameters.values() if p.kind not in (p.VAR_KEYWORD, p.VAR_POSITIONAL)]


def _function(
    call: Callable[..., Any], parameters: Sequence[inspect.Parameter], file: str, taken: Collection[str]
) -> Function:
    docstring = inspect.getdoc(call) or ""
    supplied = {p.name: p.annotation for p in parameters if p.annotation in SUPPLIED}
    options = {p.name: option_for(p, docstring) for p in parameters if p.name not in supplied}
    for parameter, option in options.items():
        if option.name in taken:
            options[parameter] = replace(option, name=f"{file}_{option.name}")
    required = frozenset(p.name for p in parameters if p.default is p.empty and p.name in options)
    return Function(call, options, supplied, required)
