"""The frames of a failure, and their variables."""

from __future__ import annotations

import itertools
import sys
from types import FrameType
from typing import Any, Iterator, NamedTuple

from .peek import attributes, chain, is_module

_IS_FUNCTION = 0x1  # inspect.CO_OPTIMIZED
_MAX_FRAMES = 500
# As in `loader.dataset.dataset.images`, and how many are looked at on each level.
_DEEPEST = 3
_MAX_ATTRIBUTES = 5000

# The methods through which a model is run.
_CALLS = {"__call__", "_wrapped_call_impl", "_call_impl", "forward", "generate"}
_LIBRARIES = ("site-packages", "dist-packages")


class Frame(NamedTuple):
    path: str
    line: int
    function: str
    variables: dict[str, Any]
    module: dict[str, Any]
    in_pass: bool
    """It is a model's forward pass, or was called from one."""

    @property
    def is_users(self) -> bool:
        name = str(self.module.get("__name__")).partition(".")[0]
        is_library = any(folder in self.path for folder in _LIBRARIES)
        return not is_library and name not in getattr(sys, "stdlib_module_names", ())


def of(error: BaseException) -> list[Frame]:
    """Outermost first, from the callers of the frame that caught it."""
    places: dict[FrameType, int] = {}
    for link in chain(error):
        places.update(_places(link))
    frames, in_pass = [], False
    for frame, line in list(places.items())[:_MAX_FRAMES]:
        code, variables = frame.f_code, _variables(frame)
        in_pass = in_pass or (code.co_name in _CALLS and is_module(variables.get("self")))
        frames.append(
            Frame(code.co_filename, line, code.co_name, variables, frame.f_globals, in_pass)
        )
    return frames


def _places(error: BaseException) -> Iterator[tuple[FrameType, int]]:
    entry, callers = error.__traceback__, []
    caller = entry.tb_frame.f_back if entry else None
    while caller is not None:
        callers.append((caller, caller.f_lineno))
        caller = caller.f_back
    yield from reversed(callers)
    while entry is not None:
        yield entry.tb_frame, entry.tb_lineno
        entry = entry.tb_next


def _variables(frame: FrameType) -> dict[str, Any]:
    snapshot = frame.f_locals
    variables = dict(snapshot)
    # Before Python 3.13 the frame keeps this snapshot, and so would keep what the job deletes. It
    # stays whole if a debugger may write it back, or the job has it from `locals()`.
    is_ours = frame.f_trace is None and sys.getrefcount(snapshot) <= 3
    if type(snapshot) is dict and frame.f_code.co_flags & _IS_FUNCTION and is_ours:
        code = frame.f_code
        for name in (*code.co_varnames, *code.co_cellvars, *code.co_freevars):
            snapshot.pop(name, None)
    return variables


class Variable(NamedTuple):
    name: str
    value: Any
    in_pass: bool
    is_users: bool


def variables(frames: list[Frame]) -> list[Variable]:
    """Each object that the frames reach by a name and its attributes, under its plainest name."""
    own = [frame for frame in frames if frame.is_users]
    scopes = [(frame.module, False, True) for frame in own]
    scopes += [(frame.variables, frame.in_pass, frame.is_users) for frame in own + frames]
    named = [
        Variable(name, value, in_pass, is_users)
        for scope, in_pass, is_users in scopes
        for name, value in list(scope.items())
        if type(name) is str and not name.startswith("__")
    ]
    named = _distinct(sorted(named, key=lambda variable: variable.name.startswith("_")))
    found, owners = named, named
    for _ in range(_DEEPEST):
        parts = itertools.islice(_attributes_of(owners), _MAX_ATTRIBUTES)
        known, found = len(found), _distinct([*found, *parts])
        # A model's layers are reached through it, and a library's own objects lead everywhere.
        owners = [one for one in found[known:] if one.is_users and not is_module(one.value)]
    return found


def _attributes_of(owners: list[Variable]) -> Iterator[Variable]:
    for owner in owners:
        if not issubclass(type(owner.value), type(sys)):
            for name, part in list(attributes(owner.value).items()):
                # What an object keeps outlasts the pass.
                if type(name) is str and name.isidentifier():
                    yield Variable(f"{owner.name}.{name}", part, False, owner.is_users)


def _distinct(found: list[Variable]) -> list[Variable]:
    firsts: dict[int, Variable] = {}
    for variable in found:
        firsts.setdefault(id(variable.value), variable)
    return list(firsts.values())
