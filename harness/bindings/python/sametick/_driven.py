"""Driven runs: turns a class with `tick` into the hooks of the C API."""

import contextlib
import ctypes
import gc
import inspect
import io
import os
import sys
import threading
import traceback
from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

from . import _native, _runtime, _variables
from ._native import Error, c, encoded
from ._spelling import NotState
from ._state import Reflection

_Value = TypeVar("_Value", bool, int, float, str)
_INTERRUPTED = 130


class Run(NotState):
    """What a simulation can ask of the run. Its constructor and its hooks get one if they have an argument `run`.

    A mistake, such as declaring something after the constructor, ends the run with an error.
    """

    def __init__(self) -> None:
        self._handle: int | None = None
        self._inputs = _native.Inputs(0)
        self._phases: dict[str, int] = {}
        self._is_phase_open = False

    def __reduce__(self) -> str:
        return "_run"  # There is one in each process, so a simulation that holds it can still be pickled.

    @property
    def seed(self) -> int:
        """The scenario's seed, below 2^64."""
        return int(c.seed(self._handle))

    @property
    def dt(self) -> float:
        """The fixed step, in seconds."""
        return int(c.step(self._handle)) / _native.TIME_PER_SECOND

    def param(self, name: str, default: _Value) -> _Value:
        """Returns the scenario's value of a parameter. Ask for it first in the constructor."""
        if isinstance(default, str):
            return str(c.param_text(self._handle, encoded(name), encoded(default)).decode(errors="replace"))
        if isinstance(default, bool):
            return bool(c.param_bool(self._handle, encoded(name), default))
        if isinstance(default, int):
            return int(c.param_int(self._handle, encoded(name), default))
        return float(c.param_f64(self._handle, encoded(name), default))

    def refuse_param(self, name: str, reason: str) -> None:
        """In the constructor: ends the command with exit code 2. The reason follows the name: "must be above 0"."""
        c.refuse_param(self._handle, encoded(name), encoded(reason))
        raise Error(f"the parameter `{name}` {reason}")

    def skip_check(self, check: str, reason: str) -> None:
        """In the constructor: says that a check has nothing to vary here."""
        c.skip_check(self._handle, encoded(check), encoded(reason))

    def declare_players(self, players: int) -> None:
        """In the constructor. There is one by default."""
        c.declare_players(c.run_schema(self._handle), players)

    def declare_input(self, name: str, kind: type, low: float = 0, high: float = 0) -> None:
        """In the constructor. `kind` is bool, int, float or bytes. Random values, or lengths, are from low to high."""
        self._inputs.declare(name, kind, low, high)

    def input(self, name: str, player: int = 0) -> Any:
        """Returns a player's input for this tick: zero, False or empty if there is none."""
        handle, kind = self._inputs.find(name)
        if kind is bytes:
            span = c.input_bytes(self._handle, handle, player)
            return ctypes.string_at(span.items, span.count)
        return kind((c.input_f64 if kind is float else c.input_int)(self._handle, handle, player))

    def declare_phases(self, *names: str) -> None:
        """In the constructor: names the parts of a tick, in their order, so that a finding can name the guilty one."""
        for name in names:
            self._phases[name] = c.declare_phase(self._handle, _native.PhaseInfo(name=encoded(name)))

    @contextlib.contextmanager
    def phase(self, name: str) -> Iterator[None]:
        """Blames what changes inside the `with` statement on this phase. Phases do not nest."""
        if name not in self._phases:
            raise Error(f"the phase `{name}` was not declared; call declare_phases in the constructor")
        self._end_interrupted_phase()
        c.phase_begin(self._handle, self._phases[name])
        try:
            yield
        except BaseException:
            self._is_phase_open = True  # If nothing catches the exception, it is reported as this phase's.
            raise
        c.phase_end(self._handle)

    def step(self, body: Callable[[], object]) -> bool:
        """In `frame`: runs `body` as one fixed step. If this returns False it did not, and `frame` must return."""
        if not c.tick_begin(self._handle):
            return False
        body()
        self._end_interrupted_phase()
        c.tick_end(self._handle)
        return True

    def _end_interrupted_phase(self) -> None:
        if self._is_phase_open:
            self._is_phase_open = False
            c.phase_end(self._handle)


_run = Run()
_thread_errors: list[BaseException] = []


def _is_ours(file: str) -> bool:
    return os.path.dirname(file) == os.path.dirname(__file__)


def describe_exception(error: BaseException) -> str:
    """One line, then the traceback without sametick's own frames."""
    report = traceback.TracebackException.from_exception(error)
    report.stack[:] = [frame for frame in report.stack if not _is_ours(frame.filename)]
    if isinstance(error, Error):
        return "\n".join([str(error), *report.stack.format()]).rstrip()
    headline = f"{type(error).__name__}: {error}".splitlines()[0].removesuffix(": ")
    return headline + "\n" + "".join(report.format()).rstrip()


def _guarded(hook: Callable[..., None]) -> Callable[..., None]:
    """ctypes would print an exception, and go on as if the hook had worked."""

    def call(*arguments: Any) -> None:
        try:
            hook(*arguments)
            _run._end_interrupted_phase()
            if _thread_errors:
                raise _thread_errors[0]
        except BaseException as error:
            if type(error).__name__ == "BdbQuit":  # The user has left the debugger that --break started.
                sys.stdout.flush()
                os._exit(_INTERRUPTED)
            message = f"{type(error).__name__}, which cannot be printed"
            with contextlib.suppress(BaseException):
                message = describe_exception(error)
            c.fail(_run._handle, encoded(message))

    return call


def _arguments_for(factory: Callable[..., Any]) -> dict[str, Any]:
    """`run` and `seed` are known by their names. Any other that has a plain default is a parameter."""
    arguments: dict[str, Any] = {}
    for name, parameter in inspect.signature(factory).parameters.items():
        default = parameter.default
        if name in ("run", "seed"):
            arguments[name] = _run if name == "run" else _run.seed
        elif type(default) in (bool, float, str) or (type(default) is int and -(2**63) <= default < 2**63):
            is_real = type(default) is int and parameter.annotation in (float, "float")
            arguments[name] = _run.param(name, float(default) if is_real else default)
    return arguments


class _Hooks:
    """Those of one class. A process runs one match at a time."""

    def __init__(self, cls: type, gets_random_input: bool) -> None:
        self._class = cls
        self._gets_random_input = gets_random_input
        self._game: Any = None
        self._takes_run = {
            name: "run" in inspect.signature(getattr(cls, name)).parameters
            for name in ("tick", "frame", "present", "save", "load", "teardown")
            if callable(getattr(cls, name, None))
        }

    def register(self, name: str) -> None:
        summary = (self._class.__doc__ or "").strip().partition("\n")[0]
        struct = _native.Simulation(name=encoded(name), summary=encoded(summary), build=_native.BUILD)
        for hook in {"setup", "show", "teardown", *self._takes_run}:
            _native.set_hook(struct, hook, _guarded(getattr(self, hook)))
        c.register(struct)

    def _call(self, hook: str, *arguments: Any) -> Any:
        method = getattr(self._game, hook)
        if not self._takes_run[hook]:
            return method(*arguments)
        position = list(inspect.signature(method).parameters).index("run") if arguments else 0
        return method(*arguments[:position], _run, *arguments[position:])

    def setup(self, handle: int, _: None) -> None:
        _run._handle = handle
        _run._inputs = _native.Inputs(c.run_schema(handle))
        _run._phases = {}
        cls: Any = self._class
        arguments = _arguments_for(cls)
        if cls.__new__ is object.__new__ and type(cls).__call__ is type.__call__:
            # In two steps, so that the lines of the constructor can be seen to write to the instance.
            self._game = _variables.roots[cls.__name__] = object.__new__(cls)
            cls.__init__(self._game, **arguments)
        else:
            self._game = _variables.roots[cls.__name__] = cls(**arguments)
        if self._gets_random_input and not _run._inputs.can_be_drawn:
            _run.declare_input("(unused)", bool)
        self._reflection = Reflection(c.run_schema(handle), self._game)

    def show(self, state: int, _: None) -> None:
        self._reflection.show(state, self._game)

    def teardown(self, _: None) -> None:
        if "teardown" in self._takes_run:
            self._call("teardown")
        self._game = _variables.roots[self._class.__name__] = None

    def tick(self, *_: Any) -> None:
        result = self._call("tick")
        if inspect.isgenerator(result) or inspect.iscoroutine(result):
            raise Error("tick must run a whole step when it is called, so it cannot be a generator or `async`")

    def frame(self, _handle: int, _self: None, elapsed: int) -> None:
        self._call("frame", elapsed / _native.TIME_PER_SECOND)

    def present(self, _handle: int, _self: None, player: int) -> None:
        self._call("present", player)

    def save(self, handle: int, _: None) -> None:
        save = self._call("save")
        if not isinstance(save, (bytes, bytearray, memoryview)):
            raise Error(f"{self._class.__name__}.save() must return bytes, not {type(save).__name__}")
        data = bytes(save)
        c.write_save(handle, data, len(data))

    def load(self, _handle: int, _self: None, data: int, size: int) -> None:
        self._call("load", ctypes.string_at(data, size))


def is_child() -> bool:
    """Whether the tool started this process for one run."""
    return sys.argv[-2:-1] == ["--sametick-child"]


def _prepare_child() -> None:
    def note_exception(thrown: threading.ExceptHookArgs) -> None:
        if thrown.exc_value is not None and thrown.exc_type is not SystemExit:
            _thread_errors.append(thrown.exc_value)

    threading.excepthook = note_exception
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.flush()
        sys.stdout.reconfigure(line_buffering=True)  # A run that fails ends without flushing.


def _compile_own_package() -> None:
    """As pip would have. Compiling it anew in each run would take a third of a short one."""
    import compileall

    compileall.compile_dir(os.path.dirname(__file__), maxlevels=0, quiet=2)


def run_command(simulations: dict[str, type], arguments: Sequence[str], gets_random_input: bool = False) -> int:
    """`arguments` must be the last words of this process's command line, as the tool starts the rest again."""
    for name, cls in simulations.items():
        if not isinstance(cls, type) or not (hasattr(cls, "tick") or hasattr(cls, "frame")):
            raise Error(f"a simulation is a class with a tick method, and {cls!r} is not")
        _Hooks(cls, gets_random_input).register(name)
    _runtime.register(simulations.values())
    if is_child():
        _prepare_child()
    elif sys.dont_write_bytecode:
        _compile_own_package()
    words = [os.fsencode(word) for word in [sys.argv[0], *arguments]]
    hash_seed = os.environ.pop("PYTHONHASHSEED", None)  # It would hide the order of sets from unpinned runs.
    try:
        sys.stdout.flush()
        return int(c.main(len(words), (ctypes.c_char_p * (len(words) + 1))(*words)))
    except KeyboardInterrupt:
        return _INTERRUPTED
    finally:
        if hash_seed is not None:
            os.environ["PYTHONHASHSEED"] = hash_seed
        if is_child():
            gc.freeze()  # Collecting as the interpreter ends would take a tenth of a short run.


def main(*classes: type, **named: type) -> int:
    """Carries out the script's command line, such as `game.py verify`, and returns the exit code for sys.exit.

    Scenarios know each class by its own name, or by the keyword that it is given with. The script is started again
    for each run, so it should do little before this call. Raises an Error for a class without `tick`.
    """
    return run_command({**{getattr(cls, "__name__", ""): cls for cls in classes}, **named}, sys.argv[1:])
