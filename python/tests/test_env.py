import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import botarena
import gymnasium
import numpy as np
import pytest
from conftest import ROOT
from gymnasium.utils.env_checker import check_env

PROGRAM = f"program:python3 '{ROOT}/python/tests/testdata/race.py'"
KINDS = [("snake", "window"), ("snake", "planes"), ("tron", "window"), ("tron", "planes"), ("brawl", "vector")]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(("game", "observation"), KINDS)
def test_gymnasiums_checker(game, observation):
    with botarena.make(game, observation=observation) as env:
        check_env(env, skip_render_check=True)


@pytest.mark.parametrize(("game", "observation"), KINDS)
def test_a_vector_keeps_to_its_spaces_and_repeats(game, observation):
    def run(seed, threads):
        env = botarena.make_vec(game, 12, players=3, observation=observation, threads=threads)
        env.action_space.seed(1)
        seen = [env.reset(seed=seed)[0]] + [env.step(env.action_space.sample())[0] for _ in range(60)]
        assert all(env.observation_space.contains(batch) for batch in seen)
        env.close()
        return np.array(seen)

    assert np.array_equal(run(1, threads=1), run(1, threads=3))
    assert not np.array_equal(run(1, threads=1), run(2, threads=1))


def test_gymnasiums_wrappers_see_whole_episodes():
    matches = botarena.make_vec("tron", 8, opponent="greedy", shaping=True)
    env = gymnasium.wrappers.vector.DictInfoToList(gymnasium.wrappers.vector.RecordEpisodeStatistics(matches))
    env.reset(seed=1)
    ends = [info for _ in range(60) for info in env.step(np.zeros(8, int))[4] if "episode" in info]
    assert len(ends) > 8 and {end["seat"] for end in ends} == {0, 1}
    for end in ends:
        assert (end["episode"]["r"], end["rank"], end["episode"]["l"]) == (-1, 2, end["score"] + 1)
        assert end["suffered"].sum() == 1


def test_the_window_and_the_planes_show_the_position():
    (window, info), (planes, _) = (botarena.make("snake", preset="battlesnake", observation=name).reset(seed=3) for name in ("window", "planes"))
    own_head, own_body, heads, _, food, _ = planes
    ((y, x),) = np.argwhere(own_head)
    assert (own_head[y, x], own_body[y, x], heads.sum(), food.sum()) == (100, 3, 100, 3)
    board = np.pad(2 * (own_head > 0) + 5 * (heads > 0) + 7 * food, 5, constant_values=1)
    assert np.array_equal(window, board[y : y + 11, x : x + 11])
    assert info["action_mask"].all()


def test_the_tick_limit_truncates_only_those_still_in():
    env = botarena.make_vec("snake", 3, players=3, preset="battlesnake", options={"max_ticks": 2}, shaping=True)
    env.reset(seed=1)
    env.step([0, 0, 0])
    observations, rewards, terminated, truncated, info = env.step([2, 1, 1])
    assert (terminated.tolist(), truncated.tolist()) == ([True, False, False], [False, True, True])
    assert rewards[0] == -1 and not observations[0].any() and info["suffered"][0, env.events.index("self")] == 1
    _, rewards, terminated, truncated, info = env.step([0, 0, 0])
    assert info["acting"].all() and not (rewards.any() or terminated.any() or truncated.any())


@pytest.mark.parametrize("game", ["snake", PROGRAM])
def test_an_episode_is_saved_as_a_replay(game, cli):
    with botarena.make(game) as env:
        _, info = env.reset(seed=1)
        with pytest.raises(ValueError, match="not finished"):
            env.save_replay("a.replay")
        seen = []
        while info["acting"]:
            observation, reward, *_, info = env.step(info["action_mask"].argmax())
            seen.append(observation)
        env.save_replay("a.replay")
        with pytest.raises(FileExistsError):
            env.save_replay("a.replay")
    assert json.loads(Path("a.replay").read_text())["standings"][info["seat"]]["rank"] == info["rank"]
    assert "verified" in cli("replay", "verify", "a.replay")
    cli("replay", "export", "a.replay", "-o", "a.npy")
    moves = np.load("a.npy")
    own = moves[moves["seat"] == info["seat"]]
    assert np.array_equal(own["observation"][1:], seen[:-1]) and (own["reward"] == reward).all()
    assert np.array_equal(own["action"], own["action_mask"].argmax(axis=1))
    cli("replay", "export", "a.replay", "--bot", "env 0", "-o", "own.npy")
    assert np.load("own.npy")["seat"].tolist() == own["seat"].tolist()
    assert "nobody" in cli("replay", "export", "a.replay", "--bot", "nobody", "-o", "b.npy", status=1)
    assert "only --bot" in cli("replay", "export", "a.replay", "--result", "win", "--bot", "env 0", "-o", "b.npy", status=2)
    assert "in .npy" in cli("replay", "export", "a.replay", "-o", "b.npz", status=2)
    with botarena.make("tron") as other:
        other.reset()
        while other.step(0)[-1]["acting"]:
            pass
        other.save_replay("odd.replay")
    assert "odd.replay: its game" in cli("replay", "export", "a.replay", "odd.replay", "-o", "b.npy", status=1)


@pytest.mark.parametrize(
    ("actions", "error", "words"),
    [
        ([0], ValueError, r"shape \(2,\), not \(1,\)"),
        (0, ValueError, "shape"),
        ([0.0, 1.0], TypeError, "integers, not float64"),
        ([0, 4], ValueError, "env 1 has the action 4; the actions are 0 to 3"),
        ([-1, 0], ValueError, "env 0 has the action -1"),
        ([2**16, 0], ValueError, "action 65536"),
    ],
)
def test_a_wrong_action_changes_nothing(actions, error, words):
    env, twin = botarena.make_vec("snake", 2), botarena.make_vec("snake", 2)
    env.reset(seed=1), twin.reset(seed=1)
    with pytest.raises(error, match=words):
        env.step(actions)
    assert np.array_equal(env.step([0, 0])[0], twin.step([0, 0])[0])


@pytest.mark.parametrize(
    ("arguments", "error", "words"),
    [
        ({"game": "chess"}, ValueError, "tron, snake"),
        ({"num_envs": 3}, ValueError, "multiple of the 2 players"),
        ({"num_envs": 10**7}, ValueError, "num_envs"),
        ({"threads": 0}, ValueError, "threads"),
        ({"observation": "pixels"}, ValueError, "window, planes"),
        ({"opponent": "wise"}, ValueError, "greedy"),
        ({"options": {"widht": 9}}, ValueError, "did you mean width"),
        ({"width": 9}, TypeError, "options="),
        ({"binary": "no-such-botarena"}, botarena.ServerError, "PATH"),
        ({"binary": __file__}, botarena.ServerError, "cannot start .*test_env.py.*Permission denied"),
        ({"binary": "echo"}, botarena.ServerError, "echo gave no environment; is it botarena"),
        ({"binary": "true"}, botarena.ServerError, "true gave no environment"),
        ({"num_envs": 4.0}, TypeError, "num_envs must be an integer, not 4.0"),
        ({"num_envs": 0}, ValueError, "num_envs must be at least 1"),
        ({"players": 0}, ValueError, "players must be at least 1"),
        ({"options": "width=9"}, TypeError, "options must be a dict"),
    ],
)
def test_a_wrong_argument_is_named(arguments, error, words):
    with pytest.raises(error, match=words):
        botarena.make_vec(**{"game": "snake", "num_envs": 2, **arguments})


def test_options_may_be_tables_or_come_from_a_config(cli):
    walls = [{"min_x": -1, "min_y": -1.5, "max_x": 1, "max_y": np.int64(1)}]
    botarena.make("brawl", options={"walls": walls}).close()
    botarena.make("brawl", options=None, players=None).close()
    Path("cup.toml").write_text('[game]\nname = "tron"\nwidth = 9\n[[bot]]\nbuiltin = "random"\n[[bot]]\nbuiltin = "greedy"\n')
    assert botarena.make("cup.toml", observation="planes").observation_space.shape == (6, 25, 9)


def test_a_step_needs_a_reset_and_a_server():
    env = botarena.make_vec("snake", 2)
    with pytest.raises(ValueError, match="reset"):
        env.step([0, 0])
    env.reset()
    env.batch.process.kill()
    for _ in range(2):
        with pytest.raises(botarena.ServerError, match="has ended"):
            env.step([0, 0])


@pytest.mark.parametrize("game", ["snake", PROGRAM])
def test_a_killed_learner_leaves_nothing_behind(game, tmp_path):
    def left_running():
        found = []
        for environment in Path("/proc").glob("[0-9]*/environ"):
            try:
                found += [environment] * (f"TMPDIR={tmp_path}\0".encode() in environment.read_bytes())
            except OSError:
                continue
        return found

    script = f"import botarena; env = botarena.make_vec({game!r}, 2); env.reset(); print(flush=True); input()"
    environment = {**os.environ, "TMPDIR": str(tmp_path)}
    with subprocess.Popen([sys.executable, "-c", script], stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment) as learner:
        learner.stdout.readline()
        assert len(left_running()) >= 2
        learner.send_signal(signal.SIGKILL)
    deadline = time.monotonic() + 60
    while left_running() and time.monotonic() < deadline:
        time.sleep(0.01)
    assert not left_running() and not list(tmp_path.iterdir())


def test_windows_is_refused_plainly(monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")
    with pytest.raises(botarena.ServerError, match="on Windows, use WSL"):
        botarena.make("tron")
