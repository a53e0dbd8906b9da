"""Connect Four as a game for botarena; see docs/own-game.md."""

import json
import sys
from typing import Any

Json = dict[str, Any]

MANUAL = """# Connect Four

Drop a disc into a column. Four in a row, across, down or on a slant, win.

The view's `board` is rows of text from the top, with `.` for a hole and a seat's number for its disc.
Answer with one of `legal`, such as `{"column": 3}`. A missed turn plays the first of those.
"""


def describe(message: Json) -> Json:
    options = {"columns": 7, "rows": 6, **message["options"]}
    if not all(size in range(4, 21) for size in options.values()):
        return {"error": "columns and rows must be whole numbers from 4 to 20"}
    ticks = int(options["columns"] * options["rows"])
    return {"name": "connect4", "options": options, "max_ticks": ticks, "manual": MANUAL}


def position(board: list[str], turn: int) -> Json:
    legal = [{"column": x} for x, top in enumerate(board[0]) if top == "."]
    return {"state": {"board": board, "turn": turn, "legal": legal}, "acting": [turn]}


def new(message: Json) -> Json:
    width, height = int(message["options"]["columns"]), int(message["options"]["rows"])
    shapes: list[Json] = []
    for x in range(width):
        click = {"action": {"column": x}, "key": "1234567890qwertyuiop"[x]}
        shapes.append({"kind": "cell", "x": x, "h": height, "colour": "blue", **click})
    shapes += [{"kind": "disc", "x": x, "y": y, "colour": "board"} for x in range(width) for y in range(height)]
    return {**position(["." * width] * height, 0), "picture": {"width": width, "height": height, "shapes": shapes}}


def line_through(board: list[str], x: int, y: int) -> Json | None:
    """Returns the line of four or more that passes through a disc, as a shape."""
    width, height, mine = len(board[0]), len(board), board[y][x]
    for dx, dy in (1, 0), (0, 1), (1, 1), (1, -1):
        x1, y1, x2, y2 = x, y, x, y
        while x1 >= dx and 0 <= y1 - dy < height and board[y1 - dy][x1 - dx] == mine:
            x1, y1 = x1 - dx, y1 - dy
        while x2 + dx < width and 0 <= y2 + dy < height and board[y2 + dy][x2 + dx] == mine:
            x2, y2 = x2 + dx, y2 + dy
        if x2 - x1 >= 3 or y2 - y1 >= 3:
            return {"kind": "line", "x": x1, "y": y1, "x2": x2, "y2": y2, "colour": "white"}
    return None


def step(message: Json) -> Json:
    board, seat, legal = message["state"]["board"], message["state"]["turn"], message["state"]["legal"]
    action = message["actions"][seat]
    if action is not None and action not in legal:
        return {"illegal": f"choose a column that has room, as in {json.dumps(legal[0])}"}
    x, y = int((action or legal[0])["column"]), len(board) - 1
    while board[y][x] != ".":
        y -= 1
    board[y] = f"{board[y][:x]}{seat}{board[y][x + 1 :]}"
    reply = position(board, 1 - seat)
    reply["draw"] = [{"kind": "disc", "x": x, "y": y, "colour": f"seat{seat}"}]
    if line := line_through(board, x, y):
        reply.update(acting=[], ranks=[1 + seat, 2 - seat], draw=[*reply["draw"], line])
    elif not reply["state"]["legal"]:
        reply.update(acting=[], ranks=[1, 1])
    return reply


ANSWERS = {"describe": describe, "new": new, "step": step}
encode = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode
for text in sys.stdin:
    request = json.loads(text)
    sys.stdout.write(encode(ANSWERS[request["type"]](request)) + "\n")
    sys.stdout.flush()
