package contest

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/botarena/botarena/leaderboard"
)

// The database was made by the first release, whose playoff was public from its start.
func TestAReleasedContestKeepsItsChampion(t *testing.T) {
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS("testdata")); err != nil {
		t.Fatal(err)
	}
	ledger, err := leaderboard.OpenExisting(t.Context(), filepath.Join(dir, "released-playoff.sqlite"))
	if err != nil {
		t.Fatal(err)
	}
	defer ledger.Close()
	admin := Admin{Ledger: ledger}
	status, err := admin.Status(t.Context())
	if err != nil || status.Playoff != "cup playoff" || !slices.Equal(status.Champions, []string{"ada"}) {
		t.Errorf("%+v, %v", status, err)
	}
	if err := admin.StartPlayoff(t.Context()); err == nil {
		t.Error("it can be played again")
	}
}
