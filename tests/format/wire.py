"""The notation of docs/format.md: integers, strings, masks, messages, XXH3 and zstd."""
import ctypes
import ctypes.util
import struct


class Corrupt(Exception):
    """The bytes break a rule of the page."""


class Truncated(Exception):
    """The bytes end early, and all before that is sound."""


def require(condition: object, rule: str) -> None:
    if not condition:
        raise Corrupt(rule)


_xxh3 = ctypes.CDLL(ctypes.util.find_library("xxhash")).XXH3_64bits_withSeed
_xxh3.argtypes = [ctypes.c_char_p, ctypes.c_size_t, ctypes.c_uint64]
_xxh3.restype = ctypes.c_uint64
_unzstd = ctypes.CDLL(ctypes.util.find_library("zstd")).ZSTD_decompress
_unzstd.argtypes = [ctypes.c_char_p, ctypes.c_size_t, ctypes.c_char_p, ctypes.c_size_t]
_unzstd.restype = ctypes.c_size_t


def H(*parts: bytes | int, seed: int = 0) -> int:
    data = b"".join(struct.pack("<Q", part) if isinstance(part, int) else part for part in parts)
    return int(_xxh3(data, len(data), seed))


def low32(number: int) -> int:
    return number % 2**32


def block(stored: bytes, size: int) -> bytes:
    if size == 0:
        return stored
    require(size <= 512 << 20, "a block is at most 512 MiB")
    plain = ctypes.create_string_buffer(size)
    require(_unzstd(plain, size, stored, len(stored)) == size, "a block decompresses to its size")
    return plain.raw


class Cursor:
    def __init__(self, data: bytes) -> None:
        self.data = data
        self.offset = 0

    def at_end(self) -> bool:
        return self.offset == len(self.data)

    def take(self, size: int) -> bytes:
        require(self.offset + size <= len(self.data), "a part ends inside what holds it")
        self.offset += size
        return self.data[self.offset - size:self.offset]

    def unsigned(self, size: int) -> int:
        return int.from_bytes(self.take(size), "little")

    def varint(self) -> int:
        number = 0
        for shift in range(0, 70, 7):
            byte = self.unsigned(1)
            number |= (byte & 127) << shift
            if byte < 128:
                break
        require(byte < 128 and number < 2**64, "a varint has at most 64 bits")
        return number

    def string(self) -> bytes:
        return self.take(self.varint())

    def bits(self, count: int) -> list[int]:
        """The indices of the set bits among the next `count`, which are rounded up to whole bytes."""
        mask = self.unsigned((count + 7) // 8)
        return [bit for bit in range(count) if mask >> bit & 1]


class Message:
    """A Protocol Buffers message, read without its definition."""

    def __init__(self, body: bytes) -> None:
        self.fields: list[tuple[int, int | bytes]] = []
        cursor = Cursor(body)
        while not cursor.at_end():
            number, wire_type = divmod(cursor.varint(), 8)
            require(wire_type in (0, 1, 2, 5), "a body is a proto3 message")
            if wire_type == 2:
                self.fields.append((number, cursor.string()))
            elif wire_type == 0:
                self.fields.append((number, cursor.varint()))
            else:
                self.fields.append((number, cursor.unsigned(8 if wire_type == 1 else 4)))

    def strings(self, number: int) -> list[bytes]:
        return [value for key, value in self.fields if key == number and isinstance(value, bytes)]

    def integers(self, number: int) -> list[int]:
        return [value for key, value in self.fields if key == number and isinstance(value, int)]

    def string(self, number: int) -> bytes:
        return [b"", *self.strings(number)][-1]

    def integer(self, number: int) -> int:
        return [0, *self.integers(number)][-1]

    def message(self, number: int) -> "Message":
        return Message(b"".join(self.strings(number)))

    def messages(self, number: int) -> list["Message"]:
        return [Message(body) for body in self.strings(number)]

    def repeated_fixed64(self, number: int) -> list[int]:
        packed = Cursor(b"".join(self.strings(number)))
        numbers = self.integers(number)
        while not packed.at_end():
            numbers.append(packed.unsigned(8))
        return numbers
