"""A job's spec is one flat mapping of options, whether it comes from a form, a command or the database."""

from collections.abc import Mapping
from difflib import get_close_matches
from typing import Any, get_origin

from pydantic import ValidationError
from pydantic.fields import FieldInfo

from stylolib.errors import Refusal
from stylolib.options import Options
from stylolib.questions.base import Experiment, MethodExperiment
from stylolib.questions.registry import DEFAULT_METHOD, EXPERIMENTS, METHODS, REPLICATIONS


class BadOption(Refusal):
    """A form names the option by its label instead."""

    def __init__(self, option: str, problem: str) -> None:
        super().__init__(option, problem)
        self.option, self.problem = option, problem

    def __str__(self) -> str:
        return f"The option {self.option} {self.problem}"


def experiment_class(kind: str) -> type[Experiment]:
    return _look_up("job type", kind, EXPERIMENTS | REPLICATIONS)


def parse(kind: str, options: Mapping[str, Any]) -> Experiment:
    experiment = experiment_class(kind)
    if not issubclass(experiment, MethodExperiment):
        _require_known(options, fields_of(experiment))
        return build(experiment, options)
    method = _look_up("method", options.get("method") or DEFAULT_METHOD.name, METHODS)
    _require_known(options, experiment.model_fields | method.model_fields)
    return build(experiment, {**options, "method": build(method, options)})


def flatten(experiment: Experiment) -> dict[str, Any]:
    """Every option, defaults included, so that a later change of default cannot change a stored run."""
    options = experiment.model_dump(mode="json")
    if isinstance(experiment, MethodExperiment):
        return {**options.pop("method"), **options, "method": experiment.method.name}
    return options


def fields_of(options: type[Options]) -> dict[str, FieldInfo]:
    return {name: field for name, field in options.model_fields.items() if name != "method"}


def is_list(field: FieldInfo) -> bool:
    return get_origin(field.annotation) in (list, tuple)


def hint(field: FieldInfo, key: str) -> Any:
    """`choices` names a menu that the corpus fills, `file` lets a file supply it, and `main` is not for experts."""
    return field.json_schema_extra.get(key) if isinstance(field.json_schema_extra, dict) else None


def _look_up[T](what: str, name: str, choices: Mapping[str, T]) -> T:
    if not isinstance(name, str) or name not in choices:
        raise Refusal(f"There is no {what} “{name}”: choose from {', '.join(choices)}.")
    return choices[name]


def _require_known(options: Mapping[str, Any], fields: Mapping[str, FieldInfo]) -> None:
    for key in options.keys() - fields.keys():
        close = get_close_matches(key, fields, n=1)
        hint = f"did you mean {close[0]}?" if close else f"choose from {', '.join(sorted(fields))}."
        raise Refusal(f"There is no option “{key}” here: {hint}")


def build[AnyOptions: Options](model: type[AnyOptions], options: Mapping[str, Any]) -> AnyOptions:
    values = {key: options[key] for key in options.keys() & model.model_fields.keys()}
    for key, value in values.items():
        if isinstance(value, str) and is_list(model.model_fields[key]):
            values[key] = value.replace(",", " ").split()
        elif isinstance(value, str) and "\0" in value:
            raise BadOption(key, "holds a null character, so it is not text.")
    try:
        return model(**values)
    except ValidationError as invalid:
        error = invalid.errors()[0]
        reason = error["msg"].removeprefix("Value error, ").replace("Input should", "it should").rstrip(".")
        if error["loc"]:
            raise BadOption(
                str(error["loc"][0]), f"cannot be “{str(error['input'])[:60]}”: {reason}."
            ) from invalid
        raise Refusal(f"These options clash: {reason}.") from invalid
