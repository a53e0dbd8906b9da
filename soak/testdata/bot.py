"""A tron bot that misbehaves in some of its matches, as its seed says."""

import json
import os
import random
import sys
import time

MOODS = ["crash", "hang", "nonsense", "flood", "fork", "quit"] + ["calm"] * 14

for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "start":
        dice = random.Random(message["bot_seed"])
        mood = dice.choice(MOODS)
        print('{"type":"ready"}', flush=True)
    elif message["type"] == "end" and mood in ("fork", "quit"):
        break
    elif message["type"] == "turn":
        if mood == "crash":
            sys.exit(3)
        elif mood == "hang" or mood == "fork" and os.fork() == 0:
            time.sleep(600)
        elif mood == "flood":
            print("noise " * 20_000, file=sys.stderr)
        turn = "about" if mood == "nonsense" else dice.choice(["left", "right"])
        print(json.dumps({"tick": message["tick"], "action": {"turn": turn}}), flush=True)
