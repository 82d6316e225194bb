"""The variables that the job's source adds to, again and again."""

from __future__ import annotations

import ast
import contextlib
import linecache
from typing import Iterator, NamedTuple

from .frames import Frame

_ADDS = {"append", "appendleft", "extend", "insert", "add"}
_LOOPS = (ast.For, ast.AsyncFor, ast.While)
_MAX_FILES = 8


class Growth(NamedTuple):
    """Each has the last part of a name, since a method's `self.outputs` is `model.outputs` outside."""

    across_steps: set[str]
    within_step: set[str]
    """A pass starts them anew, or they gather terms for the backward pass after their loop."""


def read(frames: list[Frame]) -> Growth:
    growth = Growth(set(), set())
    own = [frame for frame in frames if frame.is_users]
    for path in list(dict.fromkeys(frame.path for frame in own))[:_MAX_FILES]:
        with contextlib.suppress(SyntaxError, ValueError):
            tree = ast.parse("".join(linecache.getlines(path)))
            growth.across_steps.update(_added_by_each_call(tree))
            for frame in {frame.line: frame for frame in own if frame.path == path}.values():
                _add_around(frame, tree, growth)
    return Growth(growth.across_steps - growth.within_step, growth.within_step)


def _add_around(frame: Frame, parent: ast.AST, growth: Growth) -> None:
    """Adds what the loops and the function that hold the frame's line show."""
    children = list(ast.iter_child_nodes(parent))
    for nth, node in enumerate(children):
        if isinstance(node, ast.stmt) and node.lineno <= frame.line <= _last_line(node):
            if isinstance(node, _LOOPS):
                is_one_step = _runs_backward(children[nth + 1 :]) and not _runs_backward([node])
                names = growth.within_step if is_one_step else growth.across_steps
                names.update(name for inner in ast.walk(node) for name in _added_to(inner))
            elif isinstance(node, ast.FunctionDef) and frame.in_pass:
                growth.within_step.update(_emptied(node))
            _add_around(frame, node, growth)


def _emptied(function: ast.FunctionDef) -> Iterator[str]:
    for statement in function.body:
        if isinstance(statement, ast.Assign) and isinstance(statement.value, (ast.List, ast.Dict)):
            yield from map(_name, statement.targets)


def _last_line(node: ast.AST) -> int:
    return max(getattr(inner, "lineno", 0) for inner in ast.walk(node))


def _runs_backward(statements: list[ast.AST]) -> bool:
    nodes = (node for statement in statements for node in ast.walk(statement))
    return any(isinstance(node, ast.Attribute) and node.attr == "backward" for node in nodes)


def _added_by_each_call(tree: ast.AST) -> Iterator[str]:
    """As by a hook, or a method that a library's loop calls. A loop of its own is reading data."""
    for function in ast.walk(tree):
        if isinstance(function, ast.FunctionDef) and function.name != "__init__":
            nodes = list(_outside_loops(function))
            stored = (node for node in nodes if isinstance(node, ast.Name))
            own = {node.id for node in stored if isinstance(node.ctx, ast.Store)}
            own.update(_emptied(function))
            yield from (name for node in nodes for name in _added_to(node) if name not in own)


def _outside_loops(node: ast.AST) -> Iterator[ast.AST]:
    yield node
    for child in ast.iter_child_nodes(node):
        if not isinstance(child, _LOOPS):
            yield from _outside_loops(child)


def _added_to(node: ast.AST) -> Iterator[str]:
    if isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute):
        if node.func.attr in _ADDS:
            yield _name(node.func.value)
    elif isinstance(node, ast.AugAssign) and isinstance(node.op, ast.Add):
        yield _name(node.target)
    elif isinstance(node, ast.Assign) and isinstance(node.value, ast.BinOp):
        name = _name(node.targets[0])
        if isinstance(node.value.op, ast.Add) and _name(node.value.left) == name:
            yield name


def _name(node: ast.AST) -> str:
    """`history` of `self.history["loss"]`, or of `history.setdefault(key, [])`."""
    if isinstance(node, ast.Subscript):
        return _name(node.value)
    if isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute):
        return _name(node.func.value)
    if isinstance(node, ast.Attribute):
        return node.attr
    return node.id if isinstance(node, ast.Name) else ""
