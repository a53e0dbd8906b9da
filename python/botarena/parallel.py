"""PettingZoo's parallel interface."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np
import pettingzoo
from gymnasium.spaces import Box, Discrete

from botarena.batch import Array, Batch, Options, Path
from botarena.gym import Info, spaces


class ParallelEnv(pettingzoo.ParallelEnv):
    """All the seats of one match. Each stays an agent until the match ends, when its rank is known."""

    def __init__(self, game: str, options: Options) -> None:
        self.batch = Batch(game, {}, options)
        self.actions, self.events = self.batch.actions, self.batch.events
        self.metadata, self.render_mode = {"name": game, "render_modes": []}, None
        self.possible_agents = [f"seat_{seat}" for seat in range(len(self.batch.rewards))]
        self.agents: list[str] = []
        self._spaces = {agent: spaces(self.batch) for agent in self.possible_agents}
        self._random = np.random.default_rng()

    def observation_space(self, agent: str) -> Box:
        return self._spaces[agent][0]

    def action_space(self, agent: str) -> Discrete[np.int64]:
        return self._spaces[agent][1]

    def _by_agent(self, values: Any) -> dict[str, Any]:
        return dict(zip(self.possible_agents, values, strict=True))

    def _observe(self) -> tuple[dict[str, Array], dict[str, Info]]:
        return self._by_agent(self.batch.observations.copy()), self._by_agent(map(self.batch.row_info, range(len(self.possible_agents))))

    def reset(self, seed: int | None = None, options: Info | None = None) -> tuple[dict[str, Array], dict[str, Info]]:
        if seed is not None:
            self._random = np.random.default_rng(seed)
        self.batch.reset(self._random)
        self.agents = self.possible_agents.copy()
        return self._observe()

    def step(self, actions: Mapping[str, int]) -> tuple[dict[str, Array], dict[str, float], dict[str, bool], dict[str, bool], dict[str, Info]]:
        """Plays a tick. An agent that is not acting may be left out."""
        batch = self.batch
        if not self.agents:
            raise ValueError("no match is under way; call reset")
        acting = [agent for agent, asked in zip(self.agents, batch.info["acting"], strict=True) if asked]
        if not set(acting) <= actions.keys() <= set(self.agents):
            raise ValueError(f"the agents that must act are {acting}, but the actions are for {list(actions)}")
        batch.step([actions.get(agent, 0) for agent in self.agents])
        if batch.terminated[0] or batch.truncated[0]:
            self.agents = []
        observations, infos = self._observe()
        rewards, terminated, truncated = (self._by_agent(array.tolist()) for array in (batch.rewards, batch.terminated, batch.truncated))
        return observations, rewards, terminated, truncated, infos

    def save_replay(self, path: Path) -> None:
        """Writes the match that ended last to a new file."""
        self.batch.save_replay(path, 0)

    def close(self) -> None:
        self.batch.close()
