"""A policy as a bot in a tournament."""

from __future__ import annotations

import base64
import contextlib
import json
import operator
import sys
from collections.abc import Callable
from typing import SupportsIndex

import numpy as np

from botarena.batch import Array


def play(policy: Callable[[Array, Array], SupportsIndex], observation: str) -> None:
    """Speaks the bot protocol until stdin ends.

    policy gets a seat's observation and action mask, as in training, and returns the number of an action.
    What it prints goes to the bot's log.
    """
    answers = sys.stdout
    with contextlib.redirect_stdout(sys.stderr):
        for line in sys.stdin.buffer:
            message = json.loads(line)
            if message["type"] == "start":
                print(json.dumps({"type": "ready", "observation": observation}), file=answers, flush=True)
            elif message["type"] == "turn":
                seen = message["observation"]
                data, mask = (bytearray(base64.b64decode(seen[key])) for key in ("data", "mask"))
                choice = policy(np.frombuffer(data, seen["dtype"]).reshape(seen["shape"]), np.frombuffer(mask, np.int8))
                print(json.dumps({"tick": message["tick"], "choice": operator.index(choice)}), file=answers, flush=True)
