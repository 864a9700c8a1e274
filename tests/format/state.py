"""State, its digest and its stored changes, as docs/format.md defines them."""
import struct
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from wire import Cursor, H, require

ITEM_BYTES = {1: 1, 2: 1, 3: 1, 4: 2, 5: 2, 6: 4, 7: 4, 8: 8, 9: 8, 10: 4, 11: 8, 12: 8, 13: 1, 14: 1}
SLOTS = 256


class Field(NamedTuple):
    name: bytes
    type: int
    items: int  # The page's `count`: 0 if variable.


@dataclass
class Component:
    name: bytes
    fields: list[Field]  # Without the local ones.
    local: bool = False

    @cached_property
    def width(self) -> int:
        return sum(field.items * ITEM_BYTES[field.type] or 4 for field in self.fields)

    @cached_property
    def layout_digest(self) -> int:
        def named(name: bytes) -> bytes:
            return struct.pack("<I", len(name)) + name
        fields = (named(field.name) + struct.pack("<II", field.type, field.items) for field in self.fields)
        return H(named(self.name), *fields)

    def variable_bytes(self, packed: bytes) -> int:
        row, total = Cursor(packed), 0
        for field in self.fields:
            row.take(field.items * ITEM_BYTES[field.type])
            if field.items == 0:
                total += row.unsigned(4) * ITEM_BYTES[field.type]
        return total


class Row(NamedTuple):
    id: int
    enabled: bool
    packed: bytes


@dataclass
class Page:
    number: int
    dense: bool
    rows: list[Row]
    items: bytes

    @cached_property
    def digest(self) -> int:
        by_slot = {row.id % SLOTS if self.dense else k: row for k, row in enumerate(self.rows)}
        present = sum(1 << slot for slot in by_slot).to_bytes(32, "little")
        enabled = sum(row.enabled << slot for slot, row in by_slot.items()).to_bytes(32, "little")
        ids = [] if self.dense else [row.id for row in self.rows]
        hole = bytes(len(self.rows[0].packed))
        slots = by_slot if len(self.rows) <= 128 else range(max(by_slot) + 1)
        rows = (by_slot[slot].packed if slot in by_slot else hole for slot in slots)
        return H(self.number, H(present, enabled), H(*ids), H(*rows), H(self.items))


class State:
    def __init__(self, components: list[Component], dense: bool) -> None:
        self.components = components
        self.dense = dense
        self.pages: list[dict[int, Page]] = [{} for _ in components]

    def component_digest(self, index: int) -> int:
        total = sum(page.digest for page in self.pages[index].values()) % 2**64
        return H(self.components[index].layout_digest, total) if total else 0

    def digest(self) -> int:
        by_name = sorted(range(len(self.components)), key=lambda index: self.components[index].name)
        return H(*filter(None, map(self.component_digest, by_name)))

    def read_changes(self, states: Cursor) -> None:
        last = 0
        while listed := states.varint():
            require(last < listed <= len(self.components), "components strictly ascend")
            component = self.components[listed - 1]
            require(not component.local, "a local component has no rows")
            self.pages[listed - 1] = self._read_pages(states, component, self.pages[listed - 1])
            last = listed

    def _read_pages(self, states: Cursor, component: Component, old: dict[int, Page]) -> dict[int, Page]:
        old_rows = {row.id: row.packed for page in old.values() for row in page.rows}
        pages, number = dict(old), -1
        while change := states.unsigned(1):
            number += states.varint() + 1
            require(change == 3 or change < 3 and number in old, "only a page that exists is removed or kept")
            if change == 1:
                del pages[number]
                continue
            shape = self._read_shape(states, number) if change == 3 else [row[:2] for row in old[number].rows]
            values = states.take(len(shape) * component.width)
            rows = [Row(id, enabled, xor(values[r::len(shape)], old_rows.get(id, b"")))
                    for r, (id, enabled) in enumerate(shape)]
            variable = any(field.items == 0 for field in component.fields)
            items = states.take(sum(component.variable_bytes(row.packed) for row in rows) if variable else 0)
            old_items = old[number].items if number in old else b""
            pages[number] = Page(number, self.dense, rows, xor(items, old_items))
        if not self.dense:
            ids = [row.id for number in sorted(pages) for row in pages[number].rows]
            require(ids == sorted(set(ids)), "ids ascend from page to page")
            require(all(len(page.rows) == min(SLOTS, len(ids) - SLOTS * k) for k, page in pages.items()),
                    "pages count from 0, and all but the last are full")
        return pages

    def _read_shape(self, states: Cursor, number: int) -> list[tuple[int, bool]]:
        if self.dense:
            ids = {slot: number * SLOTS + slot for slot in states.bits(SLOTS)}
        else:
            ids = {}
            for slot in range(states.varint() + 1):
                ids[slot] = ids.get(slot - 1, -1) + states.varint() + 1
        require(0 < len(ids) <= SLOTS, "a page has from 1 to 256 rows")
        require(max(ids.values()) < 2**(32 if self.dense else 64), "an id fits its bits")
        disabled = set(states.bits(SLOTS))
        return [(id, slot not in disabled) for slot, id in ids.items()]


def xor(stored: bytes, old: bytes) -> bytes:
    """Bytes that have no old byte at their place are stored as they are."""
    changed = int.from_bytes(stored, "little") ^ int.from_bytes(old[:len(stored)], "little")
    return changed.to_bytes(len(stored), "little")
