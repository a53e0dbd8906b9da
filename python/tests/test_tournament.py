import contextlib
import re
import shutil
import sqlite3
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from conftest import ROOT

# It keeps what it was shown, and plays the last action that is allowed.
BOT = """
import os, sys, numpy as np, botarena
def choose(observation, mask):
    print("this is for the log")
    with open(os.environ["BOTARENA_DIR"] + "/.seen", "ab") as seen:
        seen.write(observation.tobytes() + mask.tobytes())
    return np.flatnonzero(mask)[-1] + int(sys.argv[2])
botarena.play(choose, sys.argv[1])
"""
CONFIG = """
seed = 1
[game]
name = "{}"
max_ticks = 50
[limits]
move = "30s"
start = "60s"
[format]
games = 4
[[bot]]
name = "mine"
command = "python3 bot.py {} {}"
[[bot]]
builtin = "greedy"
"""


def prepare(game, observation, error=0):
    Path("bot.py").write_text(BOT)
    Path("cup.toml").write_text(CONFIG.format(game, observation, error))


@pytest.mark.parametrize(("game", "observation"), [("snake", "window"), ("tron", "planes"), ("brawl", "vector")])
def test_a_bot_sees_what_the_dataset_holds(game, observation, cli):
    prepare(game, observation)
    cli("run", "cup.toml", "--concurrency", "1")
    assert "from 4 matches" in cli("replay", "export", "--bot", "mine", "--observation", observation, "-o", "mine.npy")
    moves = np.load("mine.npy", mmap_mode="r")
    assert Path(".seen").read_bytes() == b"".join(move["observation"].tobytes() + move["action_mask"].tobytes() for move in moves)
    # With no safe move the bot may ask to reverse, and the dataset has the way that it then went.
    chosen = [(move["action"], np.flatnonzero(move["action_mask"])[-1]) for move in moves if game == "brawl" or not move["action_mask"].all()]
    assert len(chosen) > len(moves) / 2 and all(stored == asked for stored, asked in chosen)

    reward = moves["reward"][0]
    result = {1: "win", 0: "draw", -1: "loss"}[reward]
    cli("replay", "export", "--result", result, "--bot", "mine", "--observation", observation, "-o", "some.npy")
    assert np.array_equal(np.load("some.npy")["observation"], moves["observation"][moves["reward"] == reward])
    cli("replay", "export", "-o", "all.npy")
    assert len(np.load("all.npy")) == 2 * len(moves)
    assert "no such match" in cli("replay", "export", "--fault", "any", "-o", "none.npy", status=1)
    assert not Path("none.npy").exists()


def test_a_wrong_observation_or_choice_is_named(cli):
    prepare("snake", "pixels")
    assert "use one of: window, planes" in cli("run", "cup.toml", status=1)
    prepare("snake", "window", error=4)
    cli("run", "cup.toml")
    assert "this game has 4 numbered actions" in cli("replay", "show", "1")


def test_the_example_enters_a_folder_of_checkpoints(cli):
    def save(name):
        shapes = (8, 11 * 11 * 10), 8, (8, 8), 8, (4, 8), 4
        np.savez(f"checkpoints/{name}.npz", *map(np.random.default_rng(1).standard_normal, shapes))

    shutil.copytree(ROOT / "examples/train", ".", dirs_exist_ok=True, ignore=shutil.ignore_patterns("checkpoints", "botarena.db*"))
    config = Path("cup.toml")
    config.write_text(config.read_text().replace("games = 200", 'games = 2\n[limits]\nmove = "30s"\nstart = "60s"'))
    assert "matches nothing" in cli("run", "cup.toml", status=2)
    Path("checkpoints").mkdir()
    save("early"), save("late"), save(".hidden")
    cli("run", "cup.toml")
    save("later")
    printed = cli("run", "cup.toml")
    assert all(f"ppo {name} " in printed for name in ("early", "late", "later")) and "hidden" not in printed
    assert "no such match" in cli("matches", "--fault", "any")
    with contextlib.closing(sqlite3.connect("botarena.db")) as database:
        assert database.execute("SELECT count(*) FROM bots WHERE name = 'ppo early'").fetchone() == (1,), "a new file changed an old bot"


def test_the_manuals_python_runs(cli):
    training, bot = re.findall(r"```python\n(.*?)```", (ROOT / "docs/training.md").read_text(), re.DOTALL)
    subprocess.run([sys.executable, "-c", training], check=True)
    cli("replay", "verify", "episode.replay")
    Path("bot.py").write_text(bot)
    cli("bot", "check", "snake", "--", "python3", "bot.py")


@pytest.mark.parametrize("source", ["folder", "git"])
def test_the_package_installs(source, tmp_path):
    checkout = tmp_path / "checkout"
    shutil.copytree(ROOT / "python", checkout / "python", ignore=shutil.ignore_patterns("build", "*.egg-info"))
    for command in "init", "add .", "-c user.name=test -c user.email=test@example.com commit -m test":
        subprocess.run(["git", *command.split()], cwd=checkout, check=True, capture_output=True)
    address = f"git+{checkout.as_uri()}#subdirectory=python" if source == "git" else checkout / "python"
    offline = "--no-index", "--no-deps", "--no-build-isolation"
    subprocess.run([sys.executable, "-m", "pip", "install", *offline, "--target", tmp_path / "site", address], check=True)
    script = "import botarena; botarena.make('snake').reset(); print(botarena.__file__)"
    found = subprocess.run([sys.executable, "-E", "-c", script], cwd=tmp_path / "site", check=True, capture_output=True, text=True).stdout
    assert found.startswith(str(tmp_path / "site")) and (tmp_path / "site/botarena/py.typed").exists()
