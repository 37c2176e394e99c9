"""An action is one typed function: its signature gives the fields, its docstring the help."""

from __future__ import annotations

import inspect
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar, get_args, get_type_hints

from pydantic import BaseModel, ConfigDict, Field, ValidationError, create_model

from surefoot.actions.context import ActionContext
from surefoot.actions.outcome import Effect
from surefoot.errors import ActionError, UsageError
from surefoot.results import Action
from surefoot.view.elements import Element

Function = TypeVar("Function", bound=Callable[..., Any])

# A parameter of type Element is filled from these fields: a ref, or a label and its row.
TARGET_FIELDS = {"target": ("ref", "label", "within"), "to": ("to_ref", "to_label", "to_within")}
_CONTEXT_NAMES = ("ctx", "context")


class ActionSpec(ABC):
    """One kind of action. Subclass it for actions that are not Python functions."""

    def __init__(self, name: str, description: str, effect: Effect) -> None:
        self.name = name
        self.description = description
        self.effect: Effect = effect
        self.targets: dict[str, bool] = {}  # parameters that take an Element: is it required?
        self.builtin = False

    @abstractmethod
    def schema(self) -> dict[str, Any]:
        """The JSON Schema of the action's fields, without `type`."""

    @abstractmethod
    def validate(self, action: Action) -> dict[str, Any]:
        """The action's fields as arguments, or an `ActionError` that says what is wrong."""

    @abstractmethod
    def invoke(self, context: ActionContext, arguments: dict[str, Any]) -> Any:
        """Do it. The result, awaited if need be, goes to the model."""


class FunctionAction(ActionSpec):
    def __init__(self, function: Callable[..., Any]) -> None:
        name = getattr(function, "__name__", "")
        if not callable(function) or not name.isidentifier():
            raise UsageError(f"An action must be a named function, not {function!r}.")
        declared = getattr(function, "surefoot_action", _Declared(None, "input"))
        super().__init__(declared.name or name, inspect.getdoc(function) or "", declared.effect)
        self.builtin = function.__module__.startswith("surefoot.")
        self._function = function
        try:
            self._hints = get_type_hints(function, include_extras=True)
        except NameError as error:
            raise UsageError(f"The types of the action {name} cannot be read: {error}.") from None
        self._parameters = list(inspect.signature(function).parameters.values())
        self._context = self._parameters.pop(0).name if self._takes_context() else None
        for parameter in self._parameters:
            hint = self._hints.get(parameter.name)
            if parameter.name == "type" or parameter.kind not in _NAMED:
                raise UsageError(
                    f"The action {name} cannot have the parameter {parameter}. "
                    "Use named parameters, and call none of them 'type'."
                )
            if parameter.name in TARGET_FIELDS and Element in (hint, *get_args(hint)):
                self.targets[parameter.name] = parameter.default is parameter.empty

    def _takes_context(self) -> bool:
        if not self._parameters:
            return False
        first = self._parameters[0].name
        hint = self._hints.get(first)
        return hint is ActionContext or (hint is None and first in _CONTEXT_NAMES)

    @cached_property
    def _model(self) -> type[BaseModel]:
        fields: dict[str, Any] = {}
        for parameter in self._parameters:
            if parameter.name in self.targets:
                for field, kind in zip(TARGET_FIELDS[parameter.name], (int, str, str)):
                    fields[field] = (kind | None, None)
            else:
                default = ... if parameter.default is parameter.empty else parameter.default
                fields[parameter.name] = (self._hints.get(parameter.name, Any), Field(default))
        config = ConfigDict(extra="forbid", coerce_numbers_to_str=True, protected_namespaces=())
        return create_model(self.name, __config__=config, **fields)

    @cached_property
    def _schema(self) -> dict[str, Any]:
        return self._model.model_json_schema()

    def schema(self) -> dict[str, Any]:
        return self._schema

    def validate(self, action: Action) -> dict[str, Any]:
        fields = self._model.model_fields
        # A null counts as left out, except where the field must be given.
        given = action.model_extra or {}
        required = {k: None for k, field in fields.items() if k in given and field.is_required()}
        try:
            return vars(self._model.model_validate(required | action.arguments))
        except ValidationError as error:
            problems = "; ".join(
                f"{'.'.join(map(str, item['loc']))}: {item['msg']}" for item in error.errors()
            )
            raise ActionError(
                f"Invalid {self.name} ({problems}). Its fields: {', '.join(fields) or 'none'}."
            ) from None

    def invoke(self, context: ActionContext, arguments: dict[str, Any]) -> Any:
        return self._function(*([context] if self._context else []), **arguments)


_NAMED = (inspect.Parameter.POSITIONAL_OR_KEYWORD, inspect.Parameter.KEYWORD_ONLY)


@dataclass(frozen=True)
class _Declared:
    name: str | None
    effect: Effect


def action(*, effect: Effect = "input", name: str | None = None) -> Callable[[Function], Function]:
    """Declare an action's effect, or a name other than the function's. Both are optional."""

    def declare(function: Function) -> Function:
        function.surefoot_action = _Declared(name, effect)  # type: ignore[attr-defined]
        return function

    return declare


class Registry:
    """The actions of one run, by name."""

    def __init__(self, actions: Iterable[Callable[..., Any] | ActionSpec] = ()) -> None:
        self._specs: dict[str, ActionSpec] = {}
        for item in actions:
            spec = item if isinstance(item, ActionSpec) else FunctionAction(item)
            if spec.name in self._specs:
                raise UsageError(f"Two actions are called {spec.name!r}. Rename one of them.")
            self._specs[spec.name] = spec

    def __iter__(self) -> Iterator[ActionSpec]:
        return iter(self._specs.values())

    def __contains__(self, name: str) -> bool:
        return name in self._specs

    def __getitem__(self, name: str) -> ActionSpec:
        if name not in self._specs:
            raise ActionError(f"There is no action {name!r}. Use one of: {', '.join(self._specs)}.")
        return self._specs[name]
