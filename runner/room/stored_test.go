package room

import (
	"fmt"
	"path/filepath"
	"testing"

	"github.com/botarena/botarena/internal/testgame"
	"github.com/botarena/botarena/leaderboard"
	"github.com/botarena/botarena/runner"
	"github.com/botarena/botarena/runner/config"
	"github.com/botarena/botarena/runner/format"
	"github.com/botarena/botarena/runner/room/wire"
)

func TestTheOldestOfTooManyFinishedRoomsIsForgotten(t *testing.T) {
	hub := NewHub(Options{})
	defer hub.Stop()
	for i := range 1001 {
		hub.remember(wire.Info{ID: fmt.Sprint(i)})
	}
	for id, want := range map[string]bool{"0": false, "1": true, "1000": true} {
		if _, found := hub.findFinished(id); found != want {
			t.Errorf("room %s is remembered: %v", id, found)
		}
	}
}

func TestAFinishedRoomShowsOnlyTheLeaders(t *testing.T) {
	database := filepath.Join(t.TempDir(), "db")
	tournament := config.Tournament{
		Name: "cup", Game: config.Game{Rules: testgame.Game, Players: 2},
		Format: format.Config{Kind: "gauntlet", Challengers: []string{"two"}, Games: 2}, Bots: []config.Bot{{Builtin: "two"}},
	}
	for i := range 100 {
		tournament.Bots = append(tournament.Bots, config.Bot{Name: fmt.Sprint("bot ", i), Builtin: "one"})
	}
	if _, err := runner.Run(t.Context(), tournament, runner.Options{Database: database}); err != nil {
		t.Fatal(err)
	}
	ledger, err := leaderboard.Open(t.Context(), database)
	if err != nil {
		t.Fatal(err)
	}
	defer ledger.Close()
	hub := NewHub(Options{})
	defer hub.Stop()
	hub.Ledger = ledger
	if lines, _ := hub.finalStandings("cup"); len(lines) != 100 || lines[0].Name != "two" {
		t.Errorf("the room shows %d lines: %v", len(lines), lines)
	}
}
