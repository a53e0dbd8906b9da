package leaderboard

import (
	"encoding/json"
	"path/filepath"
	"testing"
)

func TestAFullDiskLosesNothingThatWasStored(t *testing.T) {
	ctx := t.Context()
	ledger, err := Open(ctx, filepath.Join(t.TempDir(), "test.db"))
	if err != nil {
		t.Fatal(err)
	}
	defer ledger.Close()
	empty := json.RawMessage("{}")
	cup := &Tournament{
		Name: "cup", Settings: empty, Pool: Pool{Game: "game", Config: empty, Players: 2},
		Entrants: []Entrant{{Name: "a", Manifest: empty}, {Name: "b", Manifest: empty}},
	}
	if err := ledger.Create(ctx, cup); err != nil {
		t.Fatal(err)
	}
	recorder, err := ledger.Recorder(ctx, cup)
	if err != nil {
		t.Fatal(err)
	}
	commit := func() error {
		seats := []Seat{{Entrant: 0, Rank: 1}, {Entrant: 1, Rank: 2}}
		return recorder.Commit(ctx, []Match{{Number: recorder.Settled() + 1, Ticks: 1, Seats: seats, Replay: make([]byte, 50_000)}})
	}
	if _, err = ledger.writer.Exec(`PRAGMA max_page_count = 200`); err != nil {
		t.Fatal(err)
	}
	for err == nil && recorder.Settled() < 100 {
		err = commit()
	}
	stored := recorder.Settled()
	if !IsFull(err) || stored == 0 {
		t.Fatalf("after %d matches: %v", stored, err)
	}
	// A backup checks the database, and pruning makes room within it.
	if err := ledger.Backup(ctx, filepath.Join(t.TempDir(), "copy.db")); err != nil {
		t.Error(err)
	}
	if pruned, _, err := ledger.Prune(ctx, cup, Pruning{}); err != nil || pruned != stored {
		t.Fatal(pruned, err)
	}
	if err := commit(); err != nil {
		t.Fatal(err)
	}
	if standings, err := ledger.Standings(ctx, cup); err != nil || standings.Matches != stored+1 {
		t.Errorf("%+v, %v", standings, err)
	}
}
