"""Saves and loads a Gymnasium environment, for `restore` and `rollback`."""

import contextlib
import io
import pickle
import sys
from collections.abc import Callable
from typing import Any

from ._lines import is_users_file
from ._native import Error
from ._spelling import class_of, is_array, is_atom, layout_of, numpy
from ._variables import array_properties

# The members of MjData that each value of the parameter `save` keeps.
MUJOCO_SAVES = {"all": None, "warmstart": ("qpos", "qvel", "qacc_warmstart"), "positions": ("qpos", "qvel")}

_DATA_MAKERS = {
    "builtins": ("complex", "set", "frozenset", "bytearray", "range", "slice", "list", "dict", "int", "float"),
    "collections": ("deque", "OrderedDict", "defaultdict", "Counter"),
    "random": ("Random",),
    "numpy": ("ndarray", "dtype", "_reconstruct", "scalar", "__pyx_unpickle_SeedSequence", "SeedSequence")
    + ("__generator_ctor", "__bit_generator_ctor", "__randomstate_ctor", "PCG64", "PCG64DXSM", "MT19937", "Philox"),
    "gymnasium": ("RunningMeanStd",),
}


class _DataUnpickler(pickle.Unpickler):
    """A save travels in traces, which may come from strangers. So it holds only data, and the user's plain objects."""

    def find_class(self, module: str, name: str) -> Any:
        package = module.partition(".")[0]
        if name in _DATA_MAKERS.get(package, ()):
            return super().find_class(module, name)
        members = getattr(sys.modules.get(module), "__dict__", {})
        cls = members.get(name)
        if isinstance(cls, type) and cls.__module__ == module and is_users_file(members.get("__file__") or "<"):
            return cls
        raise Error(f"a save may hold numbers, arrays, containers and your own classes, but not {module}.{name}")


def to_bytes(value: object) -> bytes:
    return pickle.dumps(value, protocol=4)


def from_bytes(data: bytes) -> Any:
    return _DataUnpickler(io.BytesIO(data)).load()


def _is_view_of_extension(value: Any) -> bool:
    while is_array(value) and value.base is not None:
        value = value.base
    return not is_array(value) and not isinstance(value, bytes)


class _Attributes:
    """Those of a wrapper or an environment that are data. Models, spaces, renderers and the like stay as they are."""

    def __init__(self, layer: Any) -> None:
        self._attributes: dict[str, Any] = vars(layer)
        self._verdicts: dict[tuple[str, type], bool] = {}

    def _is_data(self, name: str, value: Any) -> bool:
        if is_array(value):
            return not _is_view_of_extension(value)
        if (name, type(value)) not in self._verdicts:
            is_data = False
            is_candidate = is_atom(value) or layout_of(class_of(value)).is_plain or "mujoco" not in str(type(value))
            with contextlib.suppress(Exception):
                if name != "env" and is_candidate:
                    from_bytes(to_bytes(value))
                    is_data = True
            self._verdicts[name, type(value)] = is_data
        return self._verdicts[name, type(value)]

    def save(self) -> dict[str, Any]:
        return {name: value for name, value in self._attributes.items() if self._is_data(name, value)}

    def load(self, saved: dict[str, Any]) -> None:
        for name in self.save().keys() - saved.keys():
            del self._attributes[name]
        # None may stand for a renderer, which is made on first use.
        kept = {name for name, value in self._attributes.items() if not self._is_data(name, value)}
        self._attributes.update({name: value for name, value in saved.items() if name not in kept})


def _set_members(target: Any, members: dict[str, Any]) -> None:
    for name, value in members.items():
        if not is_array(value):
            setattr(target, name, value)
        elif getattr(target, name).shape == value.shape:  # If not, it is a solver's scratch space.
            getattr(target, name)[...] = value


class _Physics:
    """MuJoCo's data, and whatever the environment has changed in its model."""

    _first_models: dict[int, dict[str, Any]] = {}  # A process has one model, which outlives its matches.

    def __init__(self, env: Any, kept: tuple[str, ...] | None) -> None:
        self._env = env
        self._is_whole = kept is None
        self._kept = kept or ("time", *self._writable_arrays(env.data))
        self._model = self._writable_arrays(env.model) | self._writable_arrays(env.model.opt, "opt.")
        if id(env) not in self._first_models:
            self._first_models[id(env)] = {name: each.tobytes() for name, each in self._model.items()}
        self._first_model = self._first_models[id(env)]

    @staticmethod
    def _writable_arrays(struct: Any, prefix: str = "") -> dict[str, Any]:
        found = array_properties(struct).items()
        return {prefix + name: each for name, each in found if is_array(each) and each.flags.writeable and each.size}

    def save(self) -> Any:
        changed = {name: each for name, each in self._model.items() if each.tobytes() != self._first_model[name]}
        return {name: getattr(self._env.data, name) for name in self._kept}, changed

    def load(self, saved: Any) -> None:
        data, changed = saved
        for name, each in self._model.items():
            first = numpy().frombuffer(self._first_model[name], each.dtype).reshape(each.shape)
            each[...] = changed.get(name, first)
        _set_members(self._env.data, data)
        if not self._is_whole:
            sys.modules["mujoco"].mj_forward(self._env.model, self._env.data)
            _set_members(self._env.data, data)  # Some versions overwrite the warm start there.


class _UsersSave:
    def __init__(self, env: Any, save: Callable[[Any], Any], load: Callable[[Any, Any], object]) -> None:
        self.save = lambda: save(env)
        self.load = lambda saved: load(env, saved)


class _Generator:
    def __init__(self, env: Any) -> None:
        self._env = env

    def save(self) -> Any:
        return getattr(self._env, "_np_random", None)

    def load(self, saved: Any) -> None:
        self._env._np_random = saved


class Saver:
    def __init__(self, parts: list[Any]) -> None:
        self._parts = parts

    def save(self, has_begun: bool) -> list[Any]:
        """The user's function need not work before the first reset."""
        return [[part.save()] if has_begun or not isinstance(part, _UsersSave) else [] for part in self._parts]

    def load(self, saved: list[Any]) -> None:
        for part, each in zip(self._parts, saved, strict=True):
            if each:
                part.load(each[0])


def saver_for(layers: list[Any], kept: str, save: Any, load: Any) -> Saver | None:
    """The wrappers and np_random are always saved. The rest is saved by the user's functions, or as MuJoCo's."""
    *wrappers, env = layers
    parts: list[Any] = list(map(_Attributes, wrappers))
    if save is not None:
        return Saver([*parts, _UsersSave(layers[0], save, load), _Generator(env)])
    mujoco = sys.modules.get("mujoco")
    if mujoco is not None and isinstance(getattr(env, "data", None), mujoco.MjData) and hasattr(env, "model"):
        return Saver([*parts, _Attributes(env), _Physics(env, MUJOCO_SAVES[kept])])
    return None
