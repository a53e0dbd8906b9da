"""A bot for any game, whose folder is edited while it plays. It reports the edition that it finds there."""

import json
import random
import sys
from pathlib import Path

for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "start":
        dice = random.Random(message["bot_seed"])
        turning = message["params"]["turning"]
        metrics = {"edition": int(Path("edition.txt").read_text())}
        print('{"type":"ready"}', flush=True)
    elif message["type"] == "turn":
        moves = [{"turn": "left"}, {"turn": "right"}] if dice.random() < turning else [{}]
        action = dice.choice(message["view"].get("legal", moves))
        print(json.dumps({"tick": message["tick"], "action": action, "metrics": metrics}), flush=True)
