"""A brawler that circles the nearest enemy and throws at it."""

import math
from typing import TypedDict

from arena import Match, play


class Disc(TypedDict):
    x: float
    y: float
    vx: float
    vy: float


class Player(Disc):
    alive: bool
    life: int
    cooldown: int


class View(TypedDict):
    you: int  # your index in players
    half_size: float  # from the centre, (0, 0), to each wall
    players: list[Player]
    fireballs: list[Disc]


class Action(TypedDict):
    move_x: float
    move_y: float
    aim: float  # in degrees: 0 is +x and 90 is +y
    fire: bool


DRIFT = 0.6  # a fireball starts with its thrower's velocity, so aim against that


def choose(view: View, match: Match) -> Action:
    me = view["players"][view["you"]]
    gaps = [(p["x"] - me["x"], p["y"] - me["y"]) for p in view["players"] if p["alive"] and p is not me]
    dx, dy = min(gaps, key=lambda gap: math.hypot(*gap), default=(0.0, 0.0))
    aim = math.degrees(math.atan2(dy - DRIFT * me["vy"], dx - DRIFT * me["vx"]))
    return Action(move_x=dx / 2 - dy, move_y=dy / 2 + dx, aim=aim, fire=bool(gaps))


if __name__ == "__main__":
    play(choose)
