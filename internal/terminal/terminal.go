// Package terminal plays and watches a site's rooms in a terminal.
package terminal

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"time"
	"unicode"

	"github.com/gdamore/tcell/v2"

	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/rules/tui"
)

// Options say where to go, and as whom.
type Options struct {
	// Games may bring their own views. Any game with a picture can be drawn.
	Games   []rules.Ruleset
	Address Address
	Name    string
	// Watch declines a seat.
	Watch bool
	// Patience is how long to keep trying to regain a lost connection.
	Patience time.Duration
}

// errQuit ends the program, where Escape only goes back.
var errQuit = errors.New("quit")

// app is what the lobby and the rooms share. One goroutine uses it.
type app struct {
	Options
	screen tcell.Screen
	events <-chan tcell.Event
	// secret regains a seat after a lost connection.
	secret string
	// device is the same each time that this person joins from this machine.
	device string
}

// Run takes over a screen until the person quits, the room closes or the context ends, and
// restores it even after a panic. It returns the reason that a room gave for closing, if any.
func Run(ctx context.Context, screen tcell.Screen, options Options) (closeReason string, err error) {
	if err := screen.Init(); err != nil {
		return "", err
	}
	defer screen.Fini()
	events, done := make(chan tcell.Event, 64), make(chan struct{})
	defer close(done)
	go screen.ChannelEvents(events, done)

	machine, _ := os.Hostname()
	device := fmt.Sprintf("%x", sha256.Sum256([]byte(machine+"/"+options.Name)))
	a := &app{Options: options, screen: screen, events: events, secret: rand.Text(), device: device}
	if a.Address.room != "" {
		closeReason, err = a.visit(ctx, a.Address, a.Watch)
	} else {
		err = a.browse(ctx)
	}
	if errors.Is(err, errQuit) {
		err = nil
	}
	return closeReason, err
}

// Like the arrows, these keys are given runes that no key types.
const (
	keyEnter = tui.KeyLeft - 1 - iota
	keyBack
	keyQuit
)

// keyOf returns the key of an event in lower case, with WASD as arrows, or 0. It also deals
// with the events that every screen treats alike.
func (a *app) keyOf(event tcell.Event) rune {
	switch event := event.(type) {
	case nil, *tcell.EventError:
		// The terminal has gone.
		return keyQuit
	case *tcell.EventResize:
		a.screen.Sync()
	case *tcell.EventKey:
		return translate(event.Key(), unicode.ToLower(event.Rune()))
	}
	return 0
}

func translate(key tcell.Key, letter rune) rune {
	if key != tcell.KeyRune {
		letter = 0
	}
	switch {
	case key == tcell.KeyUp || letter == 'w':
		return tui.KeyUp
	case key == tcell.KeyRight || letter == 'd':
		return tui.KeyRight
	case key == tcell.KeyDown || letter == 's':
		return tui.KeyDown
	case key == tcell.KeyLeft || letter == 'a':
		return tui.KeyLeft
	case key == tcell.KeyEnter:
		return keyEnter
	case key == tcell.KeyEscape:
		return keyBack
	case key == tcell.KeyCtrlC:
		return keyQuit
	}
	return letter
}

// assets returns those of a game, which are empty if this program does not have it.
func (a *app) assets(name string) rules.Assets {
	for _, game := range a.Games {
		if info := game.Info(); info.Name == name {
			return info.Assets
		}
	}
	return rules.Assets{}
}
