"""The client of `botarena env`: commands go through a pipe, and arrays through shared memory."""

from __future__ import annotations

import json
import mmap
import operator
import os
import subprocess
import sys
import tempfile
import weakref
from collections.abc import Mapping
from typing import IO, Any, TypedDict

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[Any]
Path = str | os.PathLike[str]

PROTOCOL = 1


class Options(TypedDict, total=False):
    """What every kind of environment takes."""

    preset: str
    players: int
    #: The game's own options, as in a config's [game] table.
    options: Mapping[str, object]
    observation: str
    #: Also report scores and events.
    shaping: bool
    #: The botarena program. It defaults to $BOTARENA, or else the one on PATH.
    binary: Path


class ServerError(RuntimeError):
    """The botarena program has failed or ended."""


def _toml(value: object) -> str:
    if isinstance(value, (np.generic, np.ndarray)):
        value = value.tolist()
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{_toml(key)} = {_toml(item)}" for key, item in value.items()) + "}"
    if isinstance(value, (list, tuple)):
        return "[" + ", ".join(map(_toml, value)) + "]"
    return json.dumps(os.fspath(value) if isinstance(value, os.PathLike) else value, ensure_ascii=False)


def _command(game: str, flags: Mapping[str, object], options: Options) -> list[str]:
    if unknown := options.keys() - Options.__annotations__.keys():
        key = min(unknown)
        raise TypeError(f"unknown argument {key!r}; give an option of the game as options={{{key!r}: ...}}")
    flags = {**flags, **{key: value for key, value in options.items() if key not in ("options", "binary")}}
    for key in "num_envs", "threads", "players":
        if (count := flags.get(key)) is None:
            continue
        if not isinstance(count, (int, np.integer)):
            raise TypeError(f"{key} must be an integer, not {count!r}")
        if count < 1:
            raise ValueError(f"{key} must be at least 1, not {count}")
    settings = options.get("options") or {}
    if not isinstance(settings, Mapping):
        raise TypeError(f"options must be a dict, such as {{'width': 11}}, not {settings!r}")
    return [
        os.fspath(options.get("binary") or os.environ.get("BOTARENA") or "botarena"),
        "env",
        *(f"--{key.removeprefix('num_')}={value}" for key, value in flags.items() if value is not None),
        *(f"--set={key}={_toml(value)}" for key, value in settings.items()),
        "--",
        game,
    ]


def _nameless_file() -> IO[bytes]:
    """Returns a file that goes away with the last process that holds it."""
    return tempfile.TemporaryFile() if not hasattr(os, "memfd_create") else open(os.memfd_create("botarena"), "r+b")


def _stop(process: subprocess.Popen[bytes], stderr: IO[bytes], owner: int) -> str:
    """Ends the server, and returns its last words."""
    # A fork holds copies of the pipes, but the server is not its to end.
    if os.getpid() == owner:
        process.terminate()
        try:
            process.communicate(timeout=5)
        except subprocess.TimeoutExpired:
            process.kill()
            process.communicate()
    with stderr:
        return os.pread(stderr.fileno(), 4000, 0).decode(errors="replace").strip().removeprefix("botarena: ")


class Batch:
    """Matches that a server plays in step. Each array has a row for each learning seat."""

    def __init__(self, game: str, flags: Mapping[str, object], options: Options) -> None:
        if sys.platform == "win32":
            raise ServerError("training needs Linux or macOS; on Windows, use WSL")
        with _nameless_file() as memory:
            command = _command(game, {**flags, "memory": memory.fileno()}, options)
            stderr = _nameless_file()
            try:
                # In a session of its own, it outlives a Ctrl-C that Python survives. It ends when its stdin does.
                self.process = subprocess.Popen(
                    command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=stderr, pass_fds=[memory.fileno()], start_new_session=True
                )
            except OSError as error:
                stderr.close()
                raise ServerError(f"cannot start {command[0]!r}: {error.strerror}; put botarena on PATH, or name it in $BOTARENA") from None
            self._stop = weakref.finalize(self, _stop, self.process, stderr, os.getpid())
            assert self.process.stdin and self.process.stdout
            self._commands, self._answers = self.process.stdin.fileno(), self.process.stdout
            self._closed = "the environment is closed"
            first = self._answers.readline()
            if not first.startswith(b'{"protocol":%d,' % PROTOCOL):
                status, words = None if first else self.process.wait(), self._stop()
                if status == 2:
                    raise ValueError(words)
                raise ServerError(f"{command[0]} gave no environment; is it botarena, and of the same release as this package? {words}".strip())
            described = json.loads(first)
            shared = mmap.mmap(memory.fileno(), 0)
        arrays: dict[str, Array] = {a["name"]: np.ndarray(a["shape"], a["dtype"], shared, a["offset"]) for a in described["arrays"]}
        self._actions = arrays.pop("action")
        self.observations, self.rewards = arrays.pop("observation"), arrays.pop("reward")
        self.terminated, self.truncated = arrays.pop("terminated"), arrays.pop("truncated")
        self.info = arrays
        self.max: int = described["max"]
        self.actions: list[dict[str, Any]] = described["actions"]
        self.events: list[str] = described["events"] or []

    def _ask(self, command: bytes) -> bytes:
        if not self._stop.alive:
            raise ServerError(self._closed)
        try:
            os.write(self._commands, command)
            answer = self._answers.readline()
        except BrokenPipeError:
            answer = b""
        except BaseException:
            # The answer that is still to come would be taken for the next one's.
            self._closed = "the environment was interrupted in the middle of a step; make a new one"
            self.close()
            raise
        if answer == b"\n":
            return answer
        if not answer.endswith(b"\n"):
            status, words = self.process.wait(), self._stop()
            self._closed = f"botarena has ended with status {status}. {words}".strip()
            raise ServerError(self._closed)
        if answer.startswith(b'{"error"'):
            failure = json.loads(answer)
            raise (ValueError if failure["input"] else ServerError)(failure["error"])
        return answer

    def reset(self, random: np.random.Generator) -> None:
        self._ask(b"reset %d\n" % random.integers(2**63))

    def step(self, actions: ArrayLike, shape: tuple[int, ...] | None = None) -> None:
        """Plays actions, which must have the given shape, or else one for each row."""
        given, shape = np.asarray(actions), self._actions.shape if shape is None else shape
        if given.dtype.kind not in "iu":
            raise TypeError(f"actions must be integers, not {given.dtype}")
        if given.shape != shape:
            raise ValueError(f"actions must have the shape {shape}, not {given.shape}")
        self._actions[:] = given
        self._ask(b"step\n")

    def restart(self) -> None:
        """Starts the next episode wherever one has ended, without a step."""
        self._ask(b"restart\n")

    def row_info(self, row: int) -> dict[str, Any]:
        return {name: array[row].copy() for name, array in self.info.items()}

    def save_replay(self, path: Path, row: int) -> None:
        replay = self._ask(b"replay %d\n" % operator.index(row))
        with open(path, "xb") as file:
            file.write(replay)

    def close(self) -> None:
        self._stop()
