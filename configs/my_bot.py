"""A tron bot that heads for the longest free line. docs/protocol.md explains the messages."""

import json
import sys
from typing import Any

STEPS = {"up": (0, -1), "right": (1, 0), "down": (0, 1), "left": (-1, 0)}


def choose(view: dict[str, Any]) -> str:
    head = view["bikes"][view["you"]]["head"]

    def free_cells(direction: str) -> int:
        dx, dy = STEPS[direction]
        x, y, count = head["x"] + dx, head["y"] + dy, 0
        while 0 <= x < view["width"] and 0 <= y < view["height"] and view["rows"][y][x] == ".":
            x, y, count = x + dx, y + dy, count + 1
        return count

    return max(STEPS, key=free_cells)


for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "start":
        print(json.dumps({"type": "ready"}), flush=True)
    elif message["type"] == "turn":
        answer = {"tick": message["tick"], "action": {"dir": choose(message["view"])}}
        print(json.dumps(answer), flush=True)
