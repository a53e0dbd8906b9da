package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"

	"github.com/botarena/botarena/examples/connect4"
)

// connectX plays the peer's random agents for some seconds, and prints their moves a second. It leaves out start-up.
const connectX = `
import sys, time
from kaggle_environments import make
game, moves, began = make("connectx"), 0, time.perf_counter()
while time.perf_counter() - began < float(sys.argv[1]):
    moves += len(game.run(["random", "random"])) - 1
print(moves / (time.perf_counter() - began))
`

// pythonConnectFour plays the example game between two of its bots, with all four programs on one core.
func (b *bench) pythonConnectFour() ([]figure, error) {
	ours, peer := float64(missing), float64(missing)
	_, noTaskset := exec.LookPath("taskset")
	_, noPython := exec.LookPath("python3")
	var err, peerErr error
	if noTaskset == nil && noPython == nil {
		ours, err = b.connectFour()
		peer, peerErr = b.kaggle()
	}
	return []figure{
		{"kaggle-environments' connectx on one core, moves/s", peer},
		{"Connect Four in Python on one core, moves/s", ours},
		{"ours / connectx", ratio(ours, peer)},
	}, errors.Join(err, peerErr)
}

func (b *bench) onOneCore(dir string, command ...string) *exec.Cmd {
	return b.command(dir, "taskset", append([]string{"-c", "0"}, command...)...)
}

func (b *bench) connectFour() (perSecond float64, err error) {
	config := fmt.Sprintf("[game]\nprogram = 'python3 connect4.py'\n[format]\ngames = %d\n%s", b.size(4000), bots(2, "command = 'python3 bot.py'"))
	dir, err := b.folder(configFile, config)
	if err == nil {
		err = os.CopyFS(dir, connect4.Files)
	}
	if err != nil {
		return 0, err
	}
	var stdout bytes.Buffer
	var result played
	cmd := b.onOneCore(dir, b.botarena, "run", configFile, "--json")
	cmd.Stdout = &stdout
	if result.spent, err = execute(cmd); err != nil {
		return 0, err
	}
	err = json.Unmarshal(stdout.Bytes(), &result.Standings)
	result, err = faultless(result, err)
	return result.on(result.Moves).perSecond, err
}

func (b *bench) kaggle() (perSecond float64, err error) {
	if b.peers.kaggle == "" {
		return missing, nil
	}
	var stdout strings.Builder
	cmd := b.onOneCore(b.peers.kaggle, "python3", "-c", connectX, fmt.Sprint(float64(b.size(200))/100))
	cmd.Stdout = &stdout
	if _, err := execute(cmd); err != nil {
		return 0, err
	}
	// Importing it may print too.
	printed := strings.TrimSpace(stdout.String())
	return strconv.ParseFloat(printed[strings.LastIndex(printed, "\n")+1:], 64)
}
