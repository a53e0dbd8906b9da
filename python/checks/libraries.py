"""Runs PettingZoo's and Stable-Baselines3's own checkers, which are too large to install for the tests.

Usage: python python/checks/libraries.py [FOLDER...], with any folders that hold those libraries.
"""

import sys
import warnings

import botarena
import numpy as np


def check_pettingzoo(game: str) -> None:
    from pettingzoo.test import parallel_api_test, parallel_seed_test

    with warnings.catch_warnings():
        warnings.simplefilter("error")
        parallel_api_test(botarena.make_parallel(game, players=3), num_cycles=3000)
        parallel_seed_test(lambda: botarena.make_parallel(game))


def check_stable_baselines(game: str) -> None:
    from botarena.sb3 import VecEnv
    from stable_baselines3 import PPO
    from stable_baselines3.common.env_checker import check_env
    from stable_baselines3.common.vec_env import VecMonitor

    # Its warnings are advice for networks that read images.
    check_env(botarena.make(game), warn=False)
    env = VecMonitor(VecEnv(botarena.make_vec(game, 8, options={"max_ticks": 12})))
    model = PPO("MlpPolicy", env, n_steps=32, n_epochs=1).learn(256)
    lengths = np.array([episode["l"] for episode in model.ep_info_buffer])
    assert len(lengths) >= 16 and lengths.max() <= 12, lengths


if __name__ == "__main__":
    sys.path += sys.argv[1:]
    for name in "snake", "tron", "brawl":
        check_pettingzoo(name)
        check_stable_baselines(name)
    print("All checks passed.")
