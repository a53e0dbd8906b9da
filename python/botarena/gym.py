"""Gymnasium's interfaces."""

from __future__ import annotations

from typing import Any

import gymnasium
import numpy as np
from gymnasium.spaces import Box, Discrete
from gymnasium.vector import AutoresetMode
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike

from botarena.batch import Array, Batch, Options, Path

Info = dict[str, Any]


def spaces(batch: Batch) -> tuple[Box, Discrete[np.int64]]:
    """Returns one seat's observation space and action space."""
    shape, most = batch.observations.shape[1:], float(np.finfo(np.float32).max)
    observations = Box(0, batch.max, shape, np.uint8) if batch.max else Box(-most, most, shape, np.float32)
    return observations, Discrete(len(batch.actions))


class VectorEnv(gymnasium.vector.VectorEnv[Array, Any, Array]):
    """Many learning seats. The step after an episode's end ignores its action, and starts the next."""

    def __init__(self, game: str, num_envs: int, opponent: str | None, threads: int, copy: bool, options: Options) -> None:
        self.batch = Batch(game, {"num_envs": num_envs, "opponent": opponent, "threads": threads}, options)
        self.num_envs, self.copy = num_envs, copy
        self.actions, self.events = self.batch.actions, self.batch.events
        self.metadata = {"autoreset_mode": AutoresetMode.NEXT_STEP}
        self.single_observation_space, self.single_action_space = spaces(self.batch)
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)
        # Gymnasium's wrappers look under "_key" for the rows in which a key is present.
        everywhere = np.ones(num_envs, bool)
        everywhere.flags.writeable = False
        self._present = {f"_{name}": everywhere for name in self.batch.info}

    def _take(self, array: Array) -> Array:
        return array.copy() if self.copy else array

    def _info(self) -> Info:
        return {name: self._take(array) for name, array in self.batch.info.items()} | self._present

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Array, Info]:
        if options:
            raise ValueError("reset takes no options: it starts every match anew")
        super().reset(seed=seed)
        self.batch.reset(self.np_random)
        return self._take(self.batch.observations), self._info()

    def step(self, actions: ArrayLike) -> tuple[Array, Array, Array, Array, Info]:
        batch, take = self.batch, self._take
        batch.step(actions)
        return take(batch.observations), take(batch.rewards), take(batch.terminated), take(batch.truncated), self._info()

    def save_replay(self, path: Path, env: int = 0) -> None:
        """Writes the episode that an env finished last to a new file."""
        self.batch.save_replay(path, env)

    def close_extras(self, **kwargs: Any) -> None:
        # Gymnasium also calls this for an env that failed to start.
        if hasattr(self, "batch"):
            self.batch.close()


class Env(gymnasium.Env[Array, Any]):
    """One seat, against a built-in bot."""

    def __init__(self, game: str, opponent: str, options: Options) -> None:
        if not opponent:
            raise ValueError("one seat needs an opponent; for self-play, use make_vec or make_parallel")
        self.batch = Batch(game, {"opponent": opponent}, options)
        self.actions, self.events = self.batch.actions, self.batch.events
        self.observation_space, self.action_space = spaces(self.batch)

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Array, Info]:
        super().reset(seed=seed)
        self.batch.reset(self.np_random)
        return self.batch.observations[0].copy(), self.batch.row_info(0)

    def step(self, action: ArrayLike) -> tuple[Array, float, bool, bool, Info]:
        batch = self.batch
        batch.step(action, shape=())
        return batch.observations[0].copy(), float(batch.rewards[0]), bool(batch.terminated[0]), bool(batch.truncated[0]), batch.row_info(0)

    def save_replay(self, path: Path) -> None:
        """Writes the episode that ended last to a new file."""
        self.batch.save_replay(path, 0)

    def close(self) -> None:
        self.batch.close()
