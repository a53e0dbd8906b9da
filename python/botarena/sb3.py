"""Stable-Baselines3's own vector interface, which is not Gymnasium's."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np
from stable_baselines3.common import vec_env

from botarena.batch import Array
from botarena.gym import Info, VectorEnv


class VecEnv(vec_env.VecEnv):
    """Adapts what make_vec returns. shape, if given, turns a step's rewards and info into the rewards to learn from."""

    def __init__(self, env: VectorEnv, shape: Callable[[Array, Info], Array] | None = None) -> None:
        self.env, self._shape = env, shape
        super().__init__(env.num_envs, env.single_observation_space, env.single_action_space)

    def reset(self) -> Array:
        observations, _ = self.env.reset(seed=self._seeds[0])
        self._reset_seeds()
        return observations.copy()

    def step_async(self, actions: Array) -> None:
        self._actions = actions

    def step_wait(self) -> tuple[Array, Array, Array, list[Info]]:
        observations, rewards, terminated, truncated, info = self.env.step(self._actions)
        rewards = np.array(self._shape(rewards, info) if self._shape else rewards, np.float32)
        ended = terminated | truncated
        infos: list[Info] = [{} for _ in ended]
        for row in np.flatnonzero(ended):
            infos[row] = self.env.batch.row_info(int(row))
            infos[row] |= {"terminal_observation": observations[row].copy(), "TimeLimit.truncated": bool(truncated[row])}
        if ended.any():
            self.env.batch.restart()
        return self.env.batch.observations.copy(), rewards, ended, infos

    def close(self) -> None:
        self.env.close()

    def get_attr(self, attr_name: str, indices: Any = None) -> list[Any]:
        return [getattr(self.env, attr_name) for _ in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: Any = None) -> None:
        raise NotImplementedError("the envs of a batch have no attributes of their own")

    def env_method(self, method_name: str, *args: Any, indices: Any = None, **kwargs: Any) -> list[Any]:
        raise NotImplementedError("the envs of a batch have no methods of their own")

    def env_is_wrapped(self, wrapper_class: type, indices: Any = None) -> list[bool]:
        return [False for _ in self._get_indices(indices)]
