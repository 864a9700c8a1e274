"""The flight recorder."""

import ctypes
import os
from collections.abc import Mapping, Sequence
from types import TracebackType
from typing import Any

from . import _native
from ._native import Error, c, encoded
from ._spelling import NotState
from ._state import Reflection


def _checked(name: str, number: int, bits: int) -> int:
    """ctypes would cut a number to size in silence."""
    if not 0 <= number < 2**bits:
        raise Error(f"{name} must be from 0 to 2^{bits} - 1, not {number}")
    return number


class Recorder(NotState):
    """Records a game from its own loop. Use it in a `with` statement.

    Make it right after set-up, on every peer: what `game` holds then decides the schema, and so the digests.
    Give either a `path` for the whole trace, or `ring_bytes` to keep the last ticks for `dump`. `simulation`,
    which is the class's name by default, `seed` and `params` are for `replay`. Raises an Error if the file cannot be
    made.
    """

    def __init__(
        self,
        game: object,
        path: str | os.PathLike[str] | None = None,
        *,
        ring_bytes: int = 0,
        simulation: str | None = None,
        seed: int = 0,
        params: Mapping[str, bool | int | float | str] | None = None,
        players: int = 1,
        tick_rate: int = 60,
        rollback_ticks: int = 0,
        digests_only: bool = False,
    ) -> None:
        options = _native.RecorderOptions(
            simulation=encoded(simulation or type(game).__name__),
            path=None if path is None else os.fsencode(path),
            ring_bytes=_checked("ring_bytes", ring_bytes, 63),
            seed=_checked("seed", seed, 64),
            tick_rate=_checked("tick_rate", tick_rate, 32),
            detail=digests_only,
            rollback_ticks=_checked("rollback_ticks", rollback_ticks, 32),
            build=_native.BUILD,
        )
        self._game: Any = game
        self._handle: int | None = c.recorder_open(options)
        try:
            schema = c.recorder_schema(self._handle)
            c.declare_players(schema, _checked("players", players, 32))
            for name, value in (params or {}).items():
                text = str(value).lower() if isinstance(value, bool) else str(value)
                c.recorder_param(self._handle, encoded(name), encoded(text))
            self._inputs = _native.Inputs(schema)
            self._reflection = Reflection(schema, game)
        except BaseException:
            self._close_after_failure()
            raise

    def declare_input(self, name: str, kind: type, low: float = 0, high: float = 0) -> None:
        """As Run.declare_input. Raises an Error after the first tick."""
        self._open_handle()
        self._inputs.declare(name, kind, low, high)

    def record(self, tick: int, inputs: Mapping[str, Any] | Sequence[Mapping[str, Any]] = ()) -> int:
        """Records the game's state, and returns its digest, to send to peers.

        Tick 0 is the state after set-up. `inputs` are those of the step that led here: a dict, or one for each
        player. Raises an Error if a tick was left out, or if this one cannot be shown or stored.
        """
        handle = self._open_handle()
        state = c.recorder_begin(handle, _checked("tick", tick, 64))
        digest = ctypes.c_uint64()
        try:
            for player, given in enumerate([inputs] if isinstance(inputs, Mapping) else inputs):
                for name, value in given.items():
                    self._record_input(name, player, value)
            self._reflection.show(state, self._game)
            if hasattr(self._game, "save") and hasattr(self._game, "load") and c.recorder_wants_save(handle):
                save = bytes(memoryview(self._game.save()))
                c.recorder_write_save(handle, save, len(save))
        except BaseException:
            self._lose_tick(state)
            raise
        c.recorder_end(handle, digest)
        return digest.value

    def confirm(self, tick: int) -> None:
        """With rollback_ticks: says that the ticks up to this one will not be recorded again."""
        c.recorder_confirm(self._open_handle(), _checked("tick", tick, 64))

    def dump(self, path: str | os.PathLike[str]) -> None:
        """Writes the ring's ticks. Recording can go on. Raises an Error if there is no ring, or a tick was lost."""
        c.recorder_dump(self._open_handle(), os.fsencode(path))

    def close(self) -> None:
        """Completes the trace. Raises an Error if it could not be written, or a tick was lost."""
        handle, self._handle = self._handle, None
        if handle is not None:
            c.recorder_close(handle)

    def __enter__(self) -> "Recorder":
        return self

    def __exit__(self, kind: type | None, error: BaseException | None, traceback: TracebackType | None) -> None:
        if error is None:
            self.close()
        else:
            self._close_after_failure()

    def _open_handle(self) -> int:
        if self._handle is None:
            raise Error("the recorder is closed")
        return self._handle

    def _record_input(self, name: str, player: int, value: Any) -> None:
        handle, kind = self._inputs.find(name)
        if kind is bytes:
            data = bytes(memoryview(value))
            c.recorder_input_bytes(self._handle, handle, player, data, len(data))
        elif kind is float:
            c.recorder_input_f64(self._handle, handle, player, value)
        elif -(2**63) <= value < 2**63:
            c.recorder_input_int(self._handle, handle, player, bool(value) if kind is bool else value)
        else:
            raise Error(f"the input `{name}` is {value}, which does not fit in 64 bits")

    def _lose_tick(self, state: int) -> None:
        """Half a state must not be stored as a whole one, and the library drops a tick that was shown wrongly."""
        for call, *arguments in [(c.put_component, state, -1, 0, 1), (c.recorder_end, self._handle, None)]:
            try:
                call(*arguments)
            except Error:
                pass

    def _close_after_failure(self) -> None:
        try:
            self.close()
        except Error:
            pass  # The failure that is on its way says more.
