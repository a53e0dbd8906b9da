"""A tron bot that moves to where it has the most room."""

from typing import TypedDict

from arena import Match, play


class Point(TypedDict):
    x: int
    y: int


class Bike(TypedDict):
    head: Point
    heading: str
    alive: bool


class View(TypedDict):
    you: int  # your index in bikes
    width: int
    height: int
    wrap: bool
    rows: list[str]  # rows[y][x] is "." where the cell is free
    bikes: list[Bike]


Cell = tuple[int, int]
STEPS = {"up": (0, -1), "right": (1, 0), "down": (0, 1), "left": (-1, 0)}
ENOUGH_ROOM = 200


def exits(view: View, cell: Cell) -> dict[str, Cell]:
    """The free cells next to a cell, by direction."""
    found = {}
    for direction, (dx, dy) in STEPS.items():
        x, y = cell[0] + dx, cell[1] + dy
        if view["wrap"]:
            x, y = x % view["width"], y % view["height"]
        if 0 <= x < view["width"] and 0 <= y < view["height"] and view["rows"][y][x] == ".":
            found[direction] = (x, y)
    return found


def room(view: View, start: Cell) -> int:
    """How many cells can be reached from a free cell."""
    seen, frontier = {start}, [start]
    while frontier and len(seen) < ENOUGH_ROOM:
        new = set(exits(view, frontier.pop()).values()) - seen
        seen |= new
        frontier += new
    return min(len(seen), ENOUGH_ROOM)


def choose(view: View, match: Match) -> dict[str, str]:
    head = view["bikes"][view["you"]]["head"]
    moves = exits(view, (head["x"], head["y"]))
    return {"dir": max(moves, key=lambda direction: room(view, moves[direction]), default="up")}


if __name__ == "__main__":
    play(choose)
