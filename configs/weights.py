"""A tron bot that weighs three things about each move. Its weights come in the start message."""

import json
import sys
from typing import Any

Cell = tuple[int, int]
STEPS = {"up": (0, -1), "down": (0, 1), "left": (-1, 0), "right": (1, 0)}


def is_free(view: dict[str, Any], cell: Cell) -> bool:
    x, y = cell
    inside = 0 <= x < view["width"] and 0 <= y < view["height"]
    return bool(inside and view["rows"][y][x] == ".")


def exits(view: dict[str, Any], cell: Cell) -> list[Cell]:
    around = [(cell[0] + dx, cell[1] + dy) for dx, dy in STEPS.values()]
    return [other for other in around if is_free(view, other)]


def room(view: dict[str, Any], start: Cell, limit: int) -> int:
    """Counts the cells that can be reached, up to a limit."""
    cells = [start]
    for cell in cells:
        if len(cells) >= limit:
            return limit
        cells += [other for other in exits(view, cell) if other not in cells]
    return len(cells)


def value(view: dict[str, Any], params: dict[str, Any], move: str) -> float:
    heads = [(bike["head"]["x"], bike["head"]["y"]) for bike in view["bikes"]]
    x, y = heads.pop(view["you"])
    cell = (x + STEPS[move][0], y + STEPS[move][1])
    if not is_free(view, cell):
        return float("-inf")
    walls = 4 - len(exits(view, cell))
    distance = min(abs(cell[0] - x) + abs(cell[1] - y) for x, y in heads)
    space = room(view, cell, params["sight"])
    return float(space + params["walls"] * walls - params["chase"] * distance)


def main() -> None:
    params: dict[str, Any] = {}
    for line in sys.stdin:
        message = json.loads(line)
        if message["type"] == "start":
            params = message["params"]
            print(json.dumps({"type": "ready"}), flush=True)
        elif message["type"] == "turn":
            values = {move: value(message["view"], params, move) for move in STEPS}
            action = {"dir": max(values, key=values.__getitem__)}
            print(json.dumps({"tick": message["tick"], "action": action}), flush=True)


if __name__ == "__main__":
    main()
