"""Reading users' files within the limits, and writing files so that no old one is lost."""

import os
import shutil
import sys
from collections.abc import Generator
from contextlib import contextmanager, suppress
from importlib.resources.abc import Traversable
from itertools import islice
from pathlib import Path
from typing import BinaryIO, NamedTuple

from ..protocols import BadInput, Limits

StrPath = str | os.PathLike[str]
_PIECE = 1 << 20


class Fetched(NamedTuple):
    """A file's name and text, which can be sent to a process that lacks the file."""

    name: str
    text: str


Readable = StrPath | Traversable | Fetched
"""A user's file, a bundled one (which may be in a zip), or one that has been read already."""


def fetch(path: Readable, limits: Limits) -> Fetched:
    """Read a file, unless it has been read already."""
    if isinstance(path, Fetched):
        return path
    return Fetched(str(path), decode(read_bytes(path, limits), str(path), limits))


def read_bytes(path: StrPath | Traversable, limits: Limits) -> bytes:
    source = Path(path) if isinstance(path, str | os.PathLike) else path
    with using(str(path)), source.open("rb") as file:
        # In pieces, since one `read` would set aside as much memory as the limit allows.
        pieces = iter(lambda: file.read(_PIECE), b"")
        data = b"".join(islice(pieces, limits.file_size // _PIECE + 1))
    _check_size(data, str(path), limits)
    return data


def _check_size(data: bytes, file: str, limits: Limits, line: int = 1) -> None:
    if len(data) > limits.file_size:
        raise BadInput(f"larger than `limits.file_size` ({limits.file_size:,} bytes)", file, line)


def decode(data: bytes, file: str, limits: Limits, line: int = 1) -> str:
    _check_size(data, file, limits, line)
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line += data.count(b"\n", 0, error.start)
        raise BadInput("this is not UTF-8 text; save the file as UTF-8", file, line) from None


def create(path: StrPath, overwrite: bool, empty: bool = True) -> BinaryIO:
    """Open a file that no other run can write until this one closes it or dies."""

    def opener(name: str, flags: int) -> int:
        descriptor = os.open(name, flags & ~os.O_TRUNC, 0o666)
        try:
            if os.path.isfile(name):  # Any number may write to a device or a pipe.
                _lock(descriptor, name)
                if empty:
                    os.ftruncate(descriptor, 0)
        except BaseException:
            os.close(descriptor)
            raise
        return descriptor

    with using(path):
        try:
            return open(os.fspath(path), "wb" if overwrite else "xb", opener=opener)
        except FileExistsError:
            reason = "this file exists; pass --overwrite (overwrite=True) to replace it"
            raise BadInput(reason, str(path)) from None


def _lock(descriptor: int, name: str) -> None:
    with suppress(OSError):  # Some network file systems have no locks.
        try:
            if sys.platform == "win32":
                import msvcrt

                # Nobody can read a locked byte, so take one that no file will reach.
                os.lseek(descriptor, 1 << 40, os.SEEK_SET)
                msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
            else:
                import fcntl

                fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except (BlockingIOError, PermissionError):
            raise BadInput("another run is writing this file", name) from None
        finally:
            os.lseek(descriptor, 0, os.SEEK_SET)


def save(text: str, path: StrPath, overwrite: bool = False) -> None:
    """Write a file whole. If that fails, whatever was there before stays."""
    data = text.encode("utf-8", "backslashreplace")
    with using(path):
        if os.path.exists(path) and not os.path.isfile(path):
            with create(path, overwrite) as device:
                device.write(data)
            return
        target = Path(os.path.realpath(path))
        draft = target.with_name(f".argusim-{os.urandom(8).hex()}")
        try:
            with draft.open("xb") as file:
                with suppress(OSError):
                    shutil.copymode(target, draft)
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            create(path, overwrite, empty=False).close()  # Refuses a file that is not ours to take.
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)


@contextmanager
def in_file(path: StrPath) -> Generator[None]:
    """Say which file any bad input found in this block stands in."""
    try:
        yield
    except BadInput as error:
        error.file = str(path)
        raise


@contextmanager
def using(path: StrPath) -> Generator[None]:
    """Report a file that the block cannot read or write as bad input."""
    try:
        yield
    except (OSError, ValueError) as error:
        raise unusable(path, error) from None


def unusable(path: StrPath, error: OSError | ValueError) -> BadInput:
    return BadInput(getattr(error, "strerror", None) or str(error), str(path))
