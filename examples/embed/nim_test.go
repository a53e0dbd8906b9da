package main

import (
	"testing"

	"github.com/botarena/botarena/leaderboard"
	"github.com/botarena/botarena/rules/rulestest"
)

func TestNim(t *testing.T) { rulestest.Run(t, Nim) }

func TestTheCleverBotWins(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := run(); err != nil {
		t.Fatal(err)
	}
	ledger, err := leaderboard.OpenExisting(t.Context(), "nim.db")
	if err != nil {
		t.Fatal(err)
	}
	defer ledger.Close()
	tournament, err := ledger.Tournament(t.Context(), "nim")
	if err != nil {
		t.Fatal(err)
	}
	standings, err := ledger.Standings(t.Context(), tournament)
	if err != nil || standings.Rows[0].Name != "clever" || standings.Rows[0].Wins != 200 {
		t.Errorf("%+v, %v", standings, err)
	}
}
