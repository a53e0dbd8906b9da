package testbot

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/botarena/botarena/rules"
)

const marker = "be-the-test-bot"

// Command returns the command that runs this test binary as a bot with the script.
func (s Script) Command() []string {
	self, err := os.Executable()
	if err != nil {
		panic(err)
	}
	script, _ := json.Marshal(s)
	return []string{self, marker, string(script)}
}

// Main plays, and exits, if the process was started by [Script.Command].
func Main() {
	if len(os.Args) != 3 || os.Args[1] != marker {
		// A bot built with the race detector would otherwise sleep for a second as it exits.
		_ = os.Setenv("GORACE", "atexit_sleep_ms=0")
		return
	}
	var script Script
	if err := json.Unmarshal([]byte(os.Args[2]), &script); err != nil {
		panic(err)
	}
	// A hang is bounded, in case a test fails to end it.
	stop := make(chan struct{})
	time.AfterFunc(2*time.Minute, func() { close(stop) })
	if _, crashed := script.Play(stdio{bufio.NewReader(os.Stdin)}, rules.JSON, os.Stderr, stop); crashed {
		os.Exit(3)
	}
	os.Exit(0)
}

type stdio struct{ in *bufio.Reader }

func (s stdio) Read() ([]byte, error) { return s.in.ReadBytes('\n') }
func (stdio) Close() error            { return io.ErrClosedPipe }

func (stdio) Write(message []byte) error {
	_, err := fmt.Printf("%s\n", message)
	return err
}
