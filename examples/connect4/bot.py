"""A bot that picks one of the view's legal actions at random."""

import json
import random
import sys

for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "start":
        random.seed(message["bot_seed"])
        sys.stdout.write('{"type": "ready"}\n')
    elif message["type"] == "turn":
        action = random.choice(message["view"]["legal"])
        sys.stdout.write(json.dumps({"tick": message["tick"], "action": action}) + "\n")
    sys.stdout.flush()
