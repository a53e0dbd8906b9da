"""Speaks botarena's protocol on stdin and stdout. You should not need to change it."""

import json
import math
import sys
from collections.abc import Callable
from typing import Any, TypedDict, TypeVar

View = TypeVar("View")


class Match(TypedDict):
    """What a bot is told when a match starts."""

    seat: int
    players: int
    config: dict[str, Any]
    move_ms: int
    bot_seed: int  # seed your randomness with this, and your matches repeat
    params: dict[str, Any]  # your bot's, from the config


_metrics: dict[str, float] = {}


def metric(name: str, value: float) -> None:
    """Reports a number with this turn's answer, such as a depth, for `standings --by`."""
    if math.isfinite(value):
        _metrics[name] = float(value)


def play(choose: Callable[[View, Match], object]) -> None:
    """Answers each turn with what choose returns, for one match after another."""
    answers, sys.stdout = sys.stdout, sys.stderr  # so print() is safe for debugging
    for line in sys.stdin:
        message = json.loads(line)
        if message["type"] == "start":
            message.setdefault("params", {})
            match: Match = message
            print(json.dumps({"type": "ready"}), file=answers, flush=True)
        elif message["type"] == "turn":
            answer = {"tick": message["tick"], "action": choose(message["view"], match)}
            if _metrics:
                answer["metrics"] = _metrics.copy()
                _metrics.clear()
            print(json.dumps(answer), file=answers, flush=True)
