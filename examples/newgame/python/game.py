"""Tic-tac-toe, to be turned into your own game. The messages are in botarena's docs/own-game.md.

Keep nothing between messages: all that a match needs goes in "state".
For chance, use random.Random(message["seed"]).
"""

import json
import sys
from typing import Any

Json = dict[str, Any]

LINES = [(0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)]
MANUAL = """# mygame

Take turns to fill a cell. Three in a row win.

The view's `board` has nine cells, row by row: a seat's number, or -1 if free. Answer with one of `legal`.
"""


def describe(message: Json) -> Json:
    return {"name": "mygame", "min_players": 2, "max_players": 2, "max_ticks": 9, "manual": MANUAL}


def new(message: Json) -> Json:
    return position([-1] * 9, 0)


def step(message: Json) -> Json:
    board, seat, legal = message["state"]["board"], message["state"]["turn"], message["state"]["legal"]
    # A bot may send any object, so check it before you use it. None means that it missed its turn.
    action = message["actions"][seat]
    if action is not None and action not in legal:
        return {"illegal": f"choose a free cell, as in {json.dumps(legal[0])}"}
    board[(action or legal[0])["cell"]] = seat
    reply = position(board, 1 - seat)
    if any(all(board[cell] == seat for cell in line) for line in LINES):
        reply.update(acting=[], ranks=[1 + seat, 2 - seat])
    elif -1 not in board:
        reply.update(acting=[], ranks=[1, 1])
    return reply


def position(board: list[int], turn: int) -> Json:
    """The state is also what bots see. The picture is what people see, and click on."""
    legal = [{"cell": cell} for cell in range(9) if board[cell] < 0]
    shapes: list[Json] = []
    for cell, owner in enumerate(board):
        disc = {"kind": "disc", "x": cell % 3, "y": cell // 3}
        if owner < 0:
            shapes.append({**disc, "action": {"cell": cell}, "key": str(cell + 1)})
        else:
            shapes.append({**disc, "colour": f"seat{owner}", "text": "XO"[owner]})
    state = {"board": board, "turn": turn, "legal": legal}
    return {"state": state, "acting": [turn], "picture": {"width": 3, "height": 3, "shapes": shapes}}


ANSWERS = {"describe": describe, "new": new, "step": step}
replies, sys.stdout = sys.stdout, sys.stderr  # so print() is safe for debugging
for text in sys.stdin:
    request = json.loads(text)
    print(json.dumps(ANSWERS[request["type"]](request)), file=replies, flush=True)
