"""Controls that show a field of the state, and change it.

Each takes the field's name and returns the value to work with, which is always one that the control
offers: a link may ask for anything. Further keywords go to Streamlit's widget.
"""

from collections.abc import Callable, Container, Mapping, Sequence
from typing import Any, TypeVar

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from . import address, frame

T = TypeVar("T")
_NONE = "\0none"  # to Streamlit, None means that nothing is selected


def _tied(name: str, shown: Any, choices: Callable[[Any], Mapping[str, Any]]) -> dict[str, Any]:
    """The keywords of a widget that shows ``shown``, and makes ``choices`` of a new value.

    If the field was changed from elsewhere, as by Back, the widget gets a new key and so starts
    afresh. Otherwise one in a closed popover would keep its old value, and report it as a choice.
    """
    held = st.session_state.setdefault("held by widgets", {})
    generation, value = held.get(name, (0, shown))
    if value != shown:
        generation += 1
    held[name] = generation, shown
    key = f"{name.replace('.', '-')}-{generation}"

    def changed() -> None:
        held[name] = generation, st.session_state[key]
        address.change(choices(st.session_state[key]))

    return {"key": key, "on_change": changed}


def _plain(name: str, shown: Any) -> dict[str, Any]:
    return _tied(name, shown, lambda value: {name: value})


def offered(name: str, options: Sequence[T], default: T | None = None) -> T:
    """The field's value if it is among the options, else ``default``, else the first option."""
    for candidate in (address.current().get(name), default):
        if candidate in options:
            return options[options.index(candidate)]
    return options[0]


def _one_of(
    widget: Callable[..., Any],
    label: str,
    options: Sequence[T] | Mapping[T, str],
    name: str,
    default: T | None,
    also: Callable[[T], Mapping[str, Any]] | None,
    **looks: Any,
) -> T:
    value = offered(name, list(options), default)

    def caption(option: Any) -> str:
        option = None if option == _NONE else option
        return options[option] if isinstance(options, Mapping) else str(option)

    def choices(option: Any) -> Mapping[str, Any]:
        option = None if option == _NONE else option
        return {name: option, **(also(option) if also else {})}

    listed = [_NONE if option is None else option for option in options]
    shown = _NONE if value is None else value
    looks |= {"index": listed.index(shown)} if widget is st.selectbox else {"default": shown}
    widget(label, listed, format_func=caption, **_tied(name, shown, choices), **looks)
    return value


def select(
    label: str,
    options: Sequence[T] | Mapping[T, str],
    name: str,
    default: T | None = None,
    also: Callable[[T], Mapping[str, Any]] | None = None,
    **looks: Any,
) -> T:
    """A select box. A mapping gives each option's caption.

    ``default`` stands in for a value that is not offered. ``also`` gives the further choices that
    go with an option.
    """
    return _one_of(st.selectbox, label, options, name, default, also, **looks)


def pills(
    label: str,
    options: Sequence[T] | Mapping[T, str],
    name: str,
    default: T | None = None,
    **looks: Any,
) -> T:
    """A choice among a few options, all of them in view."""
    widget = st.segmented_control
    return _one_of(widget, label, options, name, default, None, required=True, **looks)


def several(label: str, options: Sequence[str], name: str, **looks: Any) -> list[str]:
    chosen = [each for each in dict.fromkeys(address.current().get(name)) if each in options]
    tie = _tied(name, chosen, lambda new: {name: tuple(new)})
    st.multiselect(label, options, chosen, **tie, **looks)
    return chosen


def number(label: str, least: int, most: int, name: str, **looks: Any) -> Any:
    """A whole number, or None where the field allows it."""
    value = address.current().get(name)
    if value is not None:
        value = min(max(value, least), most)
    # Only a box that starts empty can be emptied, so the value comes by way of the session.
    tie = _plain(name, value)
    st.session_state[tie["key"]] = value
    initial: Any = None if "placeholder" in looks else "min"
    st.number_input(label, least, most, initial, **tie, **looks)
    return value


def shares(label: str, name: str) -> tuple[float, float]:
    """A range between 0 and 1."""
    low, high = address.current().get(name)
    value = (low, high) if 0 <= low <= high <= 1 else (0.0, 1.0)
    st.slider(label, 0.0, 1.0, value, **_plain(name, value))
    return value


def toggle(label: str, name: str, default: bool = False, **looks: Any) -> bool:
    chosen: bool | None = address.current().get(name)
    value = default if chosen is None else chosen
    st.toggle(label, value, **_plain(name, value), **looks)
    return value


def line(label: str, name: str, **looks: Any) -> str:
    value: str = address.current().get(name)
    st.text_input(label, value, **_plain(name, value), **looks)
    return value


def text(label: str, name: str, default: str, **looks: Any) -> str:
    """A box for several lines, which holds ``default`` until the user types in it."""
    typed: str | None = address.current().get(name)
    value = default if typed is None else typed
    st.text_area(label, value, **_plain(name, value), **looks)
    return value


def tabs(names: Sequence[str], name: str) -> tuple[str, DeltaGenerator]:
    """The open tab's name, and its container."""
    value = offered(name, names)
    return value, st.tabs(names, default=value, **_plain(name, value))[names.index(value)]


def button(label: str, choices: Mapping[str, Any], **looks: Any) -> None:
    st.button(label, on_click=address.change, args=(choices,), **looks)


def report_missing(name: str, options: Container[str]) -> None:
    """Say so if a link asks for something that this server lacks, such as a dataset."""
    value = address.current().get(name)
    asked = value if isinstance(value, tuple) else [value]
    if missing := [each for each in asked if each is not None and each not in options]:
        frame.notice(f"This link asks for {frame.listed(missing)}, which is not here.")
