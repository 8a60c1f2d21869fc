"""A conversation's mode, model and effort, from whichever of the protocol's three forms the agent uses."""

from collections.abc import Awaitable, Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

from acp.schema import (
    ConfigOptionUpdate,
    LoadSessionResponse,
    SessionConfigOptionSelect,
    SessionConfigSelectGroup,
)
from pydantic import BaseModel

from saywell.app.conversation.session import OptionKind, OptionValue, SessionOption
from saywell.app.system.text import storable

# The protocol does not say which modes ask. These ids are Claude Code's, Gemini CLI's and Qwen Code's,
# Codex's, and Goose's. OpenCode's "build" asks by its configuration, and Goose's "chat" has no tools.
_ASKING = ("default", "read-only", "approve")
_PLAN = "plan"
_NEVER_UNASKED = (*_ASKING, _PLAN, "build", "chat")

_CATEGORIES = {OptionKind.MODE: "mode", OptionKind.MODEL: "model", OptionKind.EFFORT: "thought_level"}
_PLANNING = "collaboration_mode"  # Codex plans by an option of its own, which is shown as one more mode

SendRequest = Callable[[str, dict[str, Any]], Awaitable[Any]]


class _Model(BaseModel):
    modelId: str
    name: str
    description: str | None = None


class _Models(BaseModel):
    """Gemini CLI still lists them so, though the protocol and its SDK have dropped this form."""

    currentModelId: str
    availableModels: list[_Model]


@dataclass(frozen=True, slots=True)
class _Menu:
    config_id: str | None  # None in the older forms, which each have a method of their own
    current: str
    values: tuple[OptionValue, ...]

    def offers(self, value: str) -> bool:
        return any(each.id == value for each in self.values)


class AcpOptions:
    """`send` adds the conversation's id to a request, and `changed` is called after any change."""

    def __init__(self, send: SendRequest, changed: Callable[[], None]) -> None:
        self._send, self._changed = send, changed
        self._menus: dict[str, _Menu] = {}  # by category

    @property
    def offered(self) -> tuple[SessionOption, ...]:
        return tuple(_option(kind, menu) for kind in OptionKind if (menu := self._menu(kind)))

    @property
    def asking_mode(self) -> str | None:
        modes = self._menus.get("mode")
        return next((mode for mode in _ASKING if modes and modes.offers(mode)), None)

    def opened(self, response: Mapping[str, Any]) -> None:
        """Takes the answer to a new, resumed or loaded conversation. Raises ValidationError."""
        known = LoadSessionResponse.model_validate(response)
        if modes := known.modes:
            values = (_value(mode.id, mode.name, mode.description) for mode in modes.available_modes)
            self._menus["mode"] = _Menu(None, modes.current_mode_id, tuple(values))
        if response.get("models"):
            models = _Models.model_validate(response["models"])
            values = (
                _value(model.modelId, model.name, model.description) for model in models.availableModels
            )
            self._menus["model"] = _Menu(None, models.currentModelId, tuple(values))
        self.listed(known)

    def listed(self, update: ConfigOptionUpdate | LoadSessionResponse) -> None:
        """The list is whole: a model may have no effort."""
        if update.config_options is not None:
            self._menus = {name: menu for name, menu in self._menus.items() if menu.config_id is None}
            for option in reversed(update.config_options):
                if isinstance(option, SessionConfigOptionSelect) and option.category:
                    self._menus[option.category] = _Menu(
                        option.id, option.current_value, tuple(_values(option))
                    )
        self._changed()

    def became(self, category: str, value: str) -> None:
        if menu := self._menus.get(category):
            self._menus[category] = replace(menu, current=value)
            self._changed()

    def offers(self, kind: OptionKind, value: str) -> bool:
        menu = self._menu(kind)
        return menu is not None and menu.offers(value)

    async def choose(self, kind: OptionKind, value: str) -> None:
        """`value` must be on offer. Raises the agent's RequestError."""
        planning = self._menus.get(_PLANNING)
        if kind is not OptionKind.MODE or not (planning and planning.offers(_PLAN)):
            await self._set(_CATEGORIES[kind], value)
        elif value == _PLAN:
            if asking := self.asking_mode:  # or "Plan" on screen could hide a mode that does not ask
                await self._set("mode", asking)
            await self._set(_PLANNING, _PLAN)
        else:
            await self._set("mode", value)
            await self._set(_PLANNING, "default")

    def _menu(self, kind: OptionKind) -> _Menu | None:
        menu, planning = self._menus.get(_CATEGORIES[kind]), self._menus.get(_PLANNING)
        if not (menu and kind is OptionKind.MODE):
            return menu
        if planning and (plan := [value for value in planning.values if value.id == _PLAN]):
            plans = planning.current == _PLAN and menu.current in _ASKING
            menu = _Menu(menu.config_id, _PLAN if plans else menu.current, (*menu.values, *plan))
        return menu

    async def _set(self, category: str, value: str) -> None:
        menu = self._menus[category]
        if menu.current == value:
            return
        if menu.config_id is None:
            await self._send(f"session/set_{category}", {f"{category}Id": value})
            self.became(category, value)
        else:
            response = await self._send(
                "session/set_config_option", {"configId": menu.config_id, "value": value}
            )
            self.listed(LoadSessionResponse.model_validate(response or {}))


def _values(option: SessionConfigOptionSelect) -> Iterator[OptionValue]:
    for entry in option.options:
        for each in entry.options if isinstance(entry, SessionConfigSelectGroup) else [entry]:
            yield _value(each.value, each.name, each.description)


def _value(value: str, name: str, description: str | None) -> OptionValue:
    return OptionValue(value, storable(name or value), storable(description or ""))


def _option(kind: OptionKind, menu: _Menu) -> SessionOption:
    def judged(value: OptionValue) -> OptionValue:
        return replace(value, unasked=kind is OptionKind.MODE and value.id not in _NEVER_UNASKED)

    current = next((value for value in menu.values if value.id == menu.current), _value(menu.current, "", ""))
    return SessionOption(kind, judged(current), tuple(map(judged, menu.values)))
