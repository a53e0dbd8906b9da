"""Trains a snake with Stable-Baselines3, and saves its network in checkpoints/ as it goes."""

from pathlib import Path
from typing import Any

import botarena
import numpy as np
import torch
from botarena.sb3 import VecEnv
from stable_baselines3 import PPO
from stable_baselines3.common.torch_layers import BaseFeaturesExtractor

ROUNDS, STEPS = 3, 400_000
KINDS = 10  # of cell in a window


class OneHot(BaseFeaturesExtractor):
    """Gives each kind of cell, in each place of the window, an input of its own."""

    def __init__(self, space: Any) -> None:
        super().__init__(space, features_dim=11 * 11 * KINDS)

    def forward(self, windows: Any) -> Any:
        return torch.zeros(*windows.shape, KINDS).scatter_(3, windows.long().unsqueeze(3), 1).flatten(1)


def main() -> None:
    torch.set_num_threads(1)
    matches = botarena.make_vec("snake", num_envs=256, preset="battlesnake", opponent="greedy", shaping=True)
    # A beginner wins nothing, so food earns a little too.
    env = VecEnv(matches, shape=lambda rewards, info: rewards + 0.3 * info["gain"])
    network = {"features_extractor_class": OneHot, "net_arch": [64, 64], "activation_fn": torch.nn.ReLU}
    model = PPO("MlpPolicy", env, n_steps=32, batch_size=512, n_epochs=2, learning_rate=2e-3, gamma=0.95, policy_kwargs=network, seed=1)
    Path("checkpoints").mkdir(exist_ok=True)
    for number in range(1, ROUNDS + 1):
        model.learn(STEPS, reset_num_timesteps=False)
        layers = [*model.policy.mlp_extractor.policy_net.parameters(), *model.policy.action_net.parameters()]
        np.savez(f"checkpoints/{number}.npz", *(layer.detach().cpu().numpy() for layer in layers))
        print(f"Saved checkpoints/{number}.npz after {model.num_timesteps:,} steps.")
    env.close()


if __name__ == "__main__":
    main()
