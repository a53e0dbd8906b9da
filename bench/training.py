"""Times the Python package, for the row "training". It prints a label and a figure on each line."""

import os
import sys
import time
from typing import Any

import botarena
import numpy as np

SECONDS = float(sys.argv[1])
CORES = sorted(os.sched_getaffinity(0))
# As in PufferLib's snake, one that dies is back at once.
RESPAWNING: dict[str, Any] = {"players": 4, "options": {"width": 11, "height": 11, "respawn": True, "respawn_delay": 0}}
BATTLESNAKE: dict[str, Any] = {"players": 4, "preset": "battlesnake"}


def measure(label: str, game: str, num_envs: int, threads: int = 1, **options: Any) -> None:
    """Prints the millions of random actions played a second. Those of seats that are not acting do not count."""
    os.sched_setaffinity(0, CORES[:threads])
    env = botarena.make_vec(game, num_envs, threads=threads, **options)
    actions = np.random.default_rng(1).integers(len(env.actions), size=(101, num_envs))
    _, info = env.reset(seed=1)
    for batch in actions[:10]:
        *_, info = env.step(batch)
    steps, played, began = 0, 0, time.perf_counter()
    while (elapsed := time.perf_counter() - began) < SECONDS:
        played += int(np.count_nonzero(info["acting"]))
        *_, info = env.step(actions[steps % len(actions)])
        steps += 1
    env.close()
    print(f"{label}\t{played / elapsed / 1e6}")


measure("window", "snake", 4096, **RESPAWNING)
measure("window, copy=False", "snake", 4096, copy=False, **RESPAWNING)
measure("window, copy=False, two threads", "snake", 4096, threads=2, copy=False, **RESPAWNING)
measure("window, two threads", "snake", 4096, threads=2, **RESPAWNING)
measure("window, batch of 64", "snake", 64, **RESPAWNING)
measure("window, batch of 1, against random", "snake", 1, opponent="random", **RESPAWNING)
measure("window, battlesnake", "snake", 4096, **BATTLESNAKE)
measure("planes, battlesnake", "snake", 4096, observation="planes", **BATTLESNAKE)
for game in "tron", "brawl":
    measure(game, game, 4096)
    measure(f"{game}, batch of 64", game, 64)
    measure(f"{game}, batch of 1, against random", game, 1, opponent="random")
