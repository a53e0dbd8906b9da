package main

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"strconv"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/botarena/botarena/arena/protocol"
	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/rules/snake"
)

// instantTicks makes a match about as long as a game of chess between random movers is in moves.
const instantTicks = 100

var circle = [...]string{"up", "right", "down", "left"}

// instantAnswer appends the reply of a snake that goes round in a circle, or nothing.
func instantAnswer(dst, message []byte) []byte {
	if bytes.HasPrefix(message, []byte(`{"type":"start"`)) {
		return append(dst, `{"type":"ready"}`...)
	}
	rest, isTurn := bytes.CutPrefix(message, []byte(`{"type":"turn","tick":`))
	if !isTurn {
		return dst
	}
	digits, _, _ := bytes.Cut(rest, []byte(","))
	tick, _ := strconv.Atoi(string(digits))
	dst = append(append(dst, `{"tick":`...), digits...)
	return append(append(append(dst, `,"action":{"dir":"`...), circle[tick%4]...), `"}}`...)
}

func instantBot() error { return serveLines(instantAnswer) }

func echo() error {
	return serveLines(func(dst, _ []byte) []byte { return append(dst, `{"tick":10,"action":{"dir":"down"}}`...) })
}

func serveLines(answer func(dst, line []byte) []byte) error {
	lines := bufio.NewScanner(os.Stdin)
	var reply []byte
	for lines.Scan() {
		reply = answer(reply[:0], lines.Bytes())
		if len(reply) > 0 {
			reply = append(reply, '\n')
			if _, err := os.Stdout.Write(reply); err != nil {
				return err
			}
		}
	}
	return lines.Err()
}

// instantDuels is the config of two snakes that go round in circles.
func instantDuels(games int, botKeys string) string {
	return fmt.Sprintf("[game]\nname = 'snake'\nmax_ticks = %d\n[format]\ngames = %d\n%s", instantTicks, games, bots(2, botKeys))
}

func (b *bench) stdioBots() ([]figure, error) {
	ours, err := b.tournament(instantDuels(b.size(1000), fmt.Sprintf("command = [%q, 'instant-bot']\nfiles = []", b.self)))
	if err != nil {
		return nil, err
	}
	peer, peerErr := b.fastchess()
	bare, err := b.barePipes(int(ours.Moves))
	each := ours.on(ours.Moves)
	return append(each.beside(peer, "instant stdio bots", "fastchess"),
		figure{"bare pipes, moves/s", bare}, figure{"ours / bare pipes", each.perSecond / bare}), errors.Join(peerErr, err)
}

// sampleTurn returns a turn of the size that the instant bots get.
func sampleTurn(encoding rules.Encoding) ([]byte, error) {
	variant, err := snake.Game.Configure(rules.Settings{})
	if err != nil {
		return nil, err
	}
	view := variant.New(1, rules.FirstSeats(2)).AppendView(nil, 0, encoding)
	return encoding.Append(nil, &protocol.Turn{Type: protocol.TypeTurn, Tick: 10, View: view}), nil
}

// barePipes does only the reads and writes of as many duels at once as there are cores.
func (b *bench) barePipes(moves int) (perSecond float64, err error) {
	turn, err := sampleTurn(rules.JSON)
	if err != nil {
		return 0, err
	}
	duels := runtime.GOMAXPROCS(0)
	ticks := moves / 2 / duels
	var playing errgroup.Group
	began := time.Now()
	for range duels {
		playing.Go(func() error { return b.bareDuel(append(bytes.Clone(turn), '\n'), ticks) })
	}
	err = playing.Wait()
	return float64(2*duels*ticks) / time.Since(began).Seconds(), err
}

func (b *bench) bareDuel(turn []byte, ticks int) error {
	var inputs []io.Writer
	var outputs []*bufio.Reader
	for range 2 {
		cmd := exec.CommandContext(b.ctx, b.self, "echo")
		input, inErr := cmd.StdinPipe()
		output, outErr := cmd.StdoutPipe()
		if err := errors.Join(inErr, outErr, cmd.Start()); err != nil {
			return err
		}
		defer func() { _, _ = input.Close(), cmd.Wait() }()
		inputs, outputs = append(inputs, input), append(outputs, bufio.NewReader(output))
	}
	for range ticks {
		for _, input := range inputs {
			if _, err := input.Write(turn); err != nil {
				return err
			}
		}
		for _, output := range outputs {
			if _, err := output.ReadSlice('\n'); err != nil {
				return err
			}
		}
	}
	return nil
}
