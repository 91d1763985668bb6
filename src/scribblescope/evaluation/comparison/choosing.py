"""From the names and settings that a user typed to methods."""

from collections.abc import Sequence
from typing import Any

from scribblescope.core.errors import InputError
from scribblescope.core.tasks import Task, check_task
from scribblescope.figures import methods as figures
from scribblescope.learning.method import Method
from scribblescope.learning.registry import Registry
from scribblescope.scribbles import methods as scribbles

REGISTRIES: dict[Task, Registry] = {"scribbles": scribbles.METHODS, "figures": figures.METHODS}


def make_method(task: Task, name: str, **settings: Any) -> Method:
    """Make one of our methods, which are scikit-learn classifiers of strokes or pages.

    Args:
        task: "scribbles" or "figures".
        name: The method's name, as the commands take it.
        settings: Any of its settings that are to differ from the defaults.

    Example:
        >>> make_method("scribbles", "svm", c=10).fit(data.samples(), data.labels)
    """
    check_task(task)
    method = REGISTRIES[task].find(name)()
    if unknown := settings.keys() - method.get_params().keys():
        known = ", ".join(method.get_params())
        raise InputError(f"{name} has no setting {min(unknown)!r}; it has {known}")
    method.set_params(**settings).check_ranges()
    return method


def as_method(task: Task, given: Any, **shared: Any) -> Any:
    """Anyone's classifier as it is, or one of ours from its name, checked before any work."""
    method = parse_method(task, given, **shared) if isinstance(given, str) else given
    if isinstance(method, Method):
        method.check_settings()
    elif isinstance(method, type) or not (hasattr(method, "fit") and hasattr(method, "predict")):
        raise InputError(
            f"{method!r} is not a classifier with fit and predict, nor a method's name"
        )
    return method


def parse_method(task: Task, text: str, **shared: Any) -> Method:
    """Read 'NAME' or 'NAME:SETTING=VALUE,...'. A list's values are parted by slashes."""
    name, _, rest = (part.strip() for part in text.partition(":"))
    defaults = make_method(task, name).get_params()
    pairs = [
        [side.strip() for side in pair.partition("=")[::2]] for pair in rest.split(",") if pair
    ]
    settings = {key: _parse_value(key, value, defaults.get(key, "")) for key, value in pairs}
    return make_method(task, name, **(shared | settings))


def _parse_value(key: str, text: str, like: object) -> object:
    try:
        if isinstance(like, bool):
            return {"yes": True, "true": True, "no": False, "false": False}[text.lower()]
        if isinstance(like, Sequence) and not isinstance(like, str):
            return tuple(map(float, text.split("/")))
        return type(like)(text)  # type: ignore[call-arg]
    except (KeyError, ValueError):
        kinds = {bool: "yes or no", int: "a whole number", float: "a number"}
        raise InputError(
            f"{key} must be {kinds.get(type(like), 'numbers like 40/90')}, not {text!r}"
        ) from None
