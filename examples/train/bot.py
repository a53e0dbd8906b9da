"""Plays the network that train.py has saved in the file that is named."""

import sys

import botarena
import numpy as np
from botarena.batch import Array

w1, b1, w2, b2, w3, b3 = np.load(sys.argv[1]).values()


def choose(window: Array, mask: Array) -> int:
    x = np.eye(10, dtype=np.float32)[window].ravel()
    x = np.maximum(w2 @ np.maximum(w1 @ x + b1, 0) + b2, 0)
    return int(np.where(mask, w3 @ x + b3, -np.inf).argmax())


botarena.play(choose, observation="window")
