"""Hands a function or a class to the processes that make the runs, which start with nothing of the caller's.

What can be imported goes by its name. What lies in a script, or in a test file that cannot be imported, goes by its
file, which each run loads up to the caller's line. Lambdas and closures go by value, which takes cloudpickle.
"""

import ast
import contextlib
import importlib
import importlib.machinery
import io
import os
import pickle
import sys
import types
from typing import Any

SUFFIX = ".target"
is_loading = False  # While a run loads the caller's file, whose own calls of verify must then do nothing.


def _can_be_imported(module: types.ModuleType) -> bool:
    top = module.__name__.partition(".")[0]
    if top == "__main__" or top not in sys.modules:
        return False
    if importlib.machinery.PathFinder.find_spec(top) is not None:
        return True
    # An editable installation has a finder of its own. So has pytest, but only in this process.
    finders: list[Any] = [finder for finder in sys.meta_path if "pytest" not in type(finder).__module__]
    return any(finder.find_spec(top, None) for finder in finders if hasattr(finder, "find_spec"))


def _running_line(module: types.ModuleType) -> int | None:
    """Where the module's top level is, if it is still running."""
    frame: types.FrameType | None = sys._getframe()
    while frame is not None and not (frame.f_globals is vars(module) and frame.f_code.co_name == "<module>"):
        frame = frame.f_back
    return frame.f_lineno if frame else None


def _statements(file: str, before_line: int | None) -> list[ast.stmt]:
    with open(file, "rb") as source:
        body = ast.parse(source.read(), file).body
    return [each for each in body if before_line is None or (each.end_lineno or 0) < before_line]


def _reference_by_file(value: Any) -> tuple[str, str, int | None, str] | None:
    if not isinstance(value, (type, types.FunctionType)):
        return None
    module = sys.modules.get(value.__module__)
    file = getattr(module, "__file__", None)
    if module is None or not file or not file.endswith(".py") or getattr(module, value.__qualname__, None) is not value:
        return None
    line = _running_line(module)
    if (line is None and _can_be_imported(module)) or not os.path.isfile(file):
        return None
    if all(getattr(statement, "name", None) != value.__qualname__ for statement in _statements(file, line)):
        return None
    return module.__name__, os.path.abspath(file), line, value.__qualname__


def _load_file(name: str, file: str, before_line: int | None) -> types.ModuleType:
    global is_loading
    name = "__script__" if name == "__main__" else name  # So that `if __name__ == "__main__"` is false.
    if getattr(sys.modules.get(name), "__file__", None) != file:
        module = sys.modules[name] = types.ModuleType(name)
        module.__file__, module.__package__ = file, name.rpartition(".")[0]
        is_loading = True
        try:
            exec(compile(ast.Module(_statements(file, before_line), []), file, "exec", dont_inherit=True), vars(module))
        finally:
            is_loading = False
    return sys.modules[name]


def _pickled(value: object) -> bytes:
    base: Any = pickle.Pickler
    with contextlib.suppress(ImportError):
        base = importlib.import_module("cloudpickle").CloudPickler
    file = io.BytesIO()
    type("Pickler", (base,), {"persistent_id": staticmethod(_reference_by_file)})(file).dump(value)
    return file.getvalue()


class _Unpickler(pickle.Unpickler):
    def persistent_load(self, reference: Any) -> Any:
        *where, name = reference
        return getattr(_load_file(*where), name)


def write(path: str, target: object) -> None:
    """Environments that the caller has registered go along. Raises pickle's errors if the target cannot."""
    specs = []
    for spec in getattr(sys.modules.get("gymnasium"), "registry", {}).values():
        if "gymnasium.envs" not in str(spec.entry_point):
            with contextlib.suppress(Exception):
                specs.append((spec.id, _pickled(spec)))
    with open(path, "wb") as file:
        pickle.dump(([os.path.abspath(folder) for folder in sys.path], sys.argv, specs, _pickled(target)), file)


def read(path: str) -> Any:
    """Such a file is a program, and is read only if the command line names it."""
    with open(path, "rb") as file:
        folders, arguments, specs, target = pickle.load(file)
    sys.path[:] = folders
    own_arguments, sys.argv = sys.argv, arguments  # A script may read them as it loads.
    try:
        value = _Unpickler(io.BytesIO(target)).load()
        for env_id, spec in specs:
            registry = importlib.import_module("gymnasium").registry
            with contextlib.suppress(Exception):  # It may be one that the target does not need.
                if env_id not in registry:
                    registry[env_id] = _Unpickler(io.BytesIO(spec)).load()
    finally:
        sys.argv = own_arguments
    return value


def find(name: str) -> Any:
    """Returns what MODULE:NAME or FILE.py:NAME stands for; None if the module has no such thing."""
    where, _, attribute = name.rpartition(":")
    if where.endswith(".py"):
        file = os.path.abspath(where)
        sys.path.insert(0, os.path.dirname(file))
        module = _load_file(os.path.basename(file).removesuffix(".py"), file, None)
    else:
        module = importlib.import_module(where)
    return getattr(module, attribute, None)
