"""A trace reader that shares nothing with sametick but docs/format.md, and recomputes digests from state."""
import struct
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from state import ITEM_BYTES, Component, Field, State
from wire import Cursor, H, Message, Truncated, block, low32, require

MAGIC = bytes.fromhex("89 73 61 6d 65 74 69 63 6b 0d 0a 1a 0a")
HEADER, CHUNK, INDEX, FOOTER = 1, 2, 3, 4
InputValue = bool | int | float | bytes


class Record(NamedTuple):
    kind: int
    offset: int
    body: bytes
    checksum: int


class Step(NamedTuple):
    phase: bytes
    digest: int
    queued: int
    draws: dict[bytes, int]


@dataclass
class Tick:
    number: int
    digest: int
    inputs: dict[tuple[bytes, int], InputValue] = field(default_factory=dict)  # By name and player.
    steps: list[Step] = field(default_factory=list)
    has_state: bool = False
    save: bytes | None = None
    labels: dict[bytes, list[int]] = field(default_factory=dict)


def records(data: bytes) -> Iterator[Record]:
    file = Cursor(data)

    def take(size: int) -> bytes:
        if file.offset + size > len(data):
            raise Truncated(f"the file ends after {len(data)} bytes")
        return file.take(size)

    require(MAGIC.startswith(data[:len(MAGIC)]), "a trace begins with the magic bytes")
    take(len(MAGIC))
    kind = 0
    while kind != FOOTER:
        offset, frame = file.offset, take(9)
        kind, length, check = struct.unpack("<BII", frame)
        require(check == low32(H(frame[:5])), "a length matches its checksum")
        body, checksum = take(length), int.from_bytes(take(8), "little")
        require(checksum == H(body, seed=kind), "a body matches its checksum")
        yield Record(kind, offset, body, checksum)
    require(file.at_end(), "nothing follows the footer")


def read_component(message: Message) -> Component:
    fields = [Field(f.string(1), f.integer(2), f.integer(3)) for f in message.messages(3) if not f.integer(4)]
    require(all(f.type in ITEM_BYTES for f in fields), "fields have known types")
    require(all(f.type < 13 or f.items == 0 for f in fields), "text and bytes are variable")
    return Component(message.string(1), fields, local=bool(message.integer(2) & 1))


def read_input(type: int, stored: bytes) -> InputValue:
    value = Cursor(stored)
    result: InputValue
    if type == 1:
        result = value.take(1) == b"\1"
    elif type == 8:
        zigzag = value.varint()
        result = -(zigzag + 1) // 2 if zigzag % 2 else zigzag // 2
    elif type == 11:
        result = struct.unpack("<d", value.take(8))[0]
    else:
        return stored
    require(value.at_end() and any(stored) and result is not False, "an input has one spelling")
    return result


class Trace:
    """Reads and checks all of a trace, or raises Truncated or Corrupt."""

    def __init__(self, data: bytes) -> None:
        self.ticks: list[Tick] = []
        self.run_digest = 0
        self.keyframes: list[tuple[int, int]] = []
        self.agreed: Counter[str] = Counter()  # Digests that were recomputed from state, by their kind.
        self.disagreed: Counter[str] = Counter()
        last: Record | None = None
        for record in records(data):
            message = Message(record.body)
            allowed = (HEADER,) if last is None else (FOOTER,) if last.kind == INDEX else (CHUNK, INDEX)
            require(record.kind in allowed, "records are a header, chunks, an index and a footer")
            if last is None:
                self._read_header(message)
            else:
                require(message.integer(1) == last.checksum, "a record names the checksum of the one before")
                if record.kind == CHUNK:
                    _Chunk(self, message, record.offset).read()
                elif record.kind == INDEX:
                    self._check_index(message)
                else:
                    require(len(record.body) == 27, "the footer has three fields")
                    require(message.integer(2) == len(self.ticks), "the footer counts the ticks")
                    require(message.integer(3) == last.offset, "the footer points at the index")
            last = record

    def _read_header(self, header: Message) -> None:
        require(header.integer(1) == header.integer(2) == 1 and not header.strings(3), "the version is 1")
        schema, scenario = header.message(4), header.message(5)
        self.components = [read_component(component) for component in schema.messages(1)]
        self.inputs = [(input.string(1), input.integer(2)) for input in schema.messages(2)]
        self.players, self.dense = schema.integer(3), bool(schema.integer(4))
        self.simulation, self.seed = scenario.string(2), scenario.integer(3)
        self.phases = header.messages(6)
        self.state = State(self.components, self.dense)

    def _check_index(self, index: Message) -> None:
        ticks, offsets = index.repeated_fixed64(2), index.repeated_fixed64(3)
        listed = list(zip(ticks, offsets))
        require(len(ticks) == len(offsets) and listed == sorted(set(listed) & set(self.keyframes)),
                "the index lists keyframes, ascending")


class _Chunk:
    def __init__(self, trace: Trace, chunk: Message, offset: int) -> None:
        self.trace = trace
        self.first_tick, keyframe = chunk.integer(2), chunk.integer(3)
        require(trace.ticks or keyframe, "the first chunk is a keyframe")
        require(not trace.ticks or self.first_tick == trace.ticks[-1].number + 1, "ticks are consecutive")
        if keyframe:
            trace.state = State(trace.components, trace.dense)
            trace.keyframes.append((self.first_tick, offset))
        self.digests, self.short_digests = Cursor(chunk.string(4)), Cursor(chunk.string(5))
        self.details = Cursor(block(chunk.string(6), chunk.integer(7)))
        self.states = Cursor(block(chunk.string(8), chunk.integer(9)))
        self.inputs: dict[tuple[bytes, int], InputValue] = {}
        self.component_digests = [0] * len(trace.components)
        self.last_steps = [Step(phase.string(1), 0, 0, {}) for phase in trace.phases]

    def read(self) -> None:
        require(not self.digests.at_end(), "a chunk has a tick")
        number = self.first_tick
        while not self.digests.at_end():
            self.trace.ticks.append(self._read_tick(Tick(number, self.digests.unsigned(8))))
            self.trace.run_digest = H(self.trace.run_digest, self.trace.ticks[-1].digest)
            number += 1
        require(self.short_digests.at_end() and self.details.at_end() and self.states.at_end(),
                "the last tick uses the chunk up")

    def _read_tick(self, tick: Tick) -> Tick:
        details, state = self.details, self.trace.state
        flags = details.unsigned(1)
        require(flags < 32, "a tick has known flags")
        if flags & 1:
            self._read_inputs()
        tick.inputs = self.inputs
        if flags & 2:
            for index in details.bits(len(self.component_digests)):
                self.component_digests[index] = self.short_digests.unsigned(4)
        if flags & 4:
            tick.steps = [self._read_step() for _ in range(details.varint())]
        if flags & 8:
            tick.has_state = True
            state.read_changes(self.states)
            self._recomputed("tick", state.digest(), tick.digest)
            for index, stored in enumerate(self.component_digests if flags & 2 else []):
                self._recomputed("component", low32(state.component_digest(index)), stored)
        if flags & 16:
            tick.save = details.string()
            for _ in range(details.varint()):
                name = details.string()
                tick.labels[name] = [details.unsigned(8) for _ in range(details.varint())]
        return tick

    def _read_inputs(self) -> None:
        self.inputs, last = dict(self.inputs), (0, 0)
        while listed := self.details.varint():
            player, stored = self.details.varint(), self.details.string()
            require(last < (listed, player), "changes of input strictly ascend")
            require(listed <= len(self.trace.inputs) and player < self.trace.players, "an input exists")
            last, (name, type) = (listed, player), self.trace.inputs[listed - 1]
            self.inputs.pop((name, player), None)
            if stored:
                self.inputs[name, player] = read_input(type, stored)

    def _read_step(self) -> Step:
        details, state = self.details, self.trace.state
        index, flags = details.varint(), details.unsigned(1)
        require(index < len(self.last_steps) and flags < 32, "a step has a phase and known flags")
        step = self.last_steps[index]
        if flags & 1:
            step = step._replace(digest=self.short_digests.unsigned(4))
        if flags & 2:
            step = step._replace(queued=self.short_digests.unsigned(4))
        if flags & 4:
            step = step._replace(draws={details.string(): details.varint() for _ in range(details.varint())})
        digest_after = details.unsigned(8) if flags & 16 else None
        if flags & 8:
            state.read_changes(self.states)
            if digest_after is not None:
                self._recomputed("tick", state.digest(), digest_after)
            written = self._written_digest(self.trace.phases[index])
            self._recomputed("step", low32(step.queued + written), step.digest)
        self.last_steps[index] = step
        return step

    def _written_digest(self, phase: Message) -> int:
        state = self.trace.state
        if phase.integer(2) & 64:
            return state.digest()
        return sum(state.component_digest(index) for index, component in enumerate(state.components)
                   if component.name in phase.strings(5))

    def _recomputed(self, kind: str, computed: int, stored: int) -> None:
        (self.trace.agreed if computed == stored else self.trace.disagreed)[kind] += 1
