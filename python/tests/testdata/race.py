"""A game that is a program: two seats add 1 to 3 to a total in turn, and the one that reaches 20 wins."""

import json
import sys

ACTIONS = [{"add": add} for add in (1, 2, 3)]


def position(total, turn):
    legal = [action for action in ACTIONS if total + action["add"] <= 20]
    state = {"total": total, "turn": turn, "legal": legal, "observation": [total / 20, turn]}
    return {"state": state, "acting": [turn]} if legal else {"state": state, "ranks": [2 - turn, 1 + turn]}


for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "describe":
        reply = {"name": "race", "training": {"shape": [2], "actions": ACTIONS}}
    elif message["type"] == "new":
        reply = position(0, 0)
    else:
        state = message["state"]
        action = message["actions"][state["turn"]] or ACTIONS[0]
        reply = position(state["total"] + action["add"], 1 - state["turn"]) if action in state["legal"] else {"illegal": "too much"}
    print(json.dumps(reply), flush=True)
