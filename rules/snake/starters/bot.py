"""A snake that heads for food, but not into a dead end."""

from typing import TypedDict

from arena import Match, play


class Point(TypedDict):
    x: int
    y: int


class Snake(TypedDict):
    alive: bool  # a dead snake blocks nothing
    body: list[Point]  # head first
    health: int


class View(TypedDict):
    you: int  # your index in snakes
    width: int
    height: int
    wrap: bool
    snakes: list[Snake]
    food: list[Point]


Cell = tuple[int, int]
STEPS = {"up": (0, -1), "right": (1, 0), "down": (0, 1), "left": (-1, 0)}
CRAMPED, RISKY = 1_000, 500


def distance(cell: Cell, point: Point) -> int:
    return abs(cell[0] - point["x"]) + abs(cell[1] - point["y"])


def exits(view: View, blocked: set[Cell], cell: Cell) -> dict[str, Cell]:
    """The free cells next to a cell, by direction."""
    found = {}
    for direction, (dx, dy) in STEPS.items():
        x, y = cell[0] + dx, cell[1] + dy
        if view["wrap"]:
            x, y = x % view["width"], y % view["height"]
        if 0 <= x < view["width"] and 0 <= y < view["height"] and (x, y) not in blocked:
            found[direction] = (x, y)
    return found


def choose(view: View, match: Match) -> dict[str, str]:
    me, living = view["snakes"][view["you"]], [snake for snake in view["snakes"] if snake["alive"]]
    # The last segment moves out of the way.
    blocked = {(p["x"], p["y"]) for snake in living for p in snake["body"][:-1]}
    needed = 2 * len(me["body"])

    def cost(to: Cell) -> int:
        room, frontier = blocked | {to}, [to]
        while frontier and len(room) - len(blocked) < needed:
            new = exits(view, room, frontier.pop()).values()
            room.update(new)
            frontier += new
        lacking = max(0, needed - (len(room) - len(blocked)))
        rivals = sum(snake is not me and distance(to, snake["body"][0]) == 1 for snake in living)
        return CRAMPED * lacking + RISKY * rivals + min((distance(to, food) for food in view["food"]), default=0)

    moves = exits(view, blocked, (me["body"][0]["x"], me["body"][0]["y"]))
    return {"dir": min(moves, key=lambda direction: cost(moves[direction]), default="up")}


if __name__ == "__main__":
    play(choose)
