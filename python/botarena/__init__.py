"""Train agents on botarena's games, and enter them in its tournaments. See docs/training.md.

Each interface imports its library only when it is used, so a bot needs nothing but numpy.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from botarena.batch import Options, ServerError
from botarena.bot import play

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from botarena.gym import Env, VectorEnv
    from botarena.parallel import ParallelEnv

__all__ = ["Options", "ServerError", "make", "make_parallel", "make_vec", "play"]


def make_vec(
    game: str, num_envs: int, *, opponent: str | None = None, threads: int = 1, copy: bool = True, **options: Unpack[Options]
) -> VectorEnv:
    """Returns a Gymnasium VectorEnv of num_envs learning seats.

    With an opponent, each match has one of them. Without, they fill the matches in order.
    With copy=False, the arrays that it returns are overwritten by the next step.
    """
    from botarena.gym import VectorEnv

    return VectorEnv(game, num_envs, opponent, threads, copy, options)


def make(game: str, *, opponent: str = "random", **options: Unpack[Options]) -> Env:
    """Returns a Gymnasium Env: one seat, against a built-in bot."""
    from botarena.gym import Env

    return Env(game, opponent, options)


def make_parallel(game: str, **options: Unpack[Options]) -> ParallelEnv:
    """Returns a PettingZoo ParallelEnv: all the seats of one match."""
    from botarena.parallel import ParallelEnv

    return ParallelEnv(game, options)
