package contest

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/botarena/botarena/leaderboard"
)

// releasedContest was made by the first release, whose playoff was public from its start.
func releasedContest(t *testing.T) *Admin {
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS("testdata")); err != nil {
		t.Fatal(err)
	}
	ledger, err := leaderboard.OpenExisting(t.Context(), filepath.Join(dir, "released-playoff.sqlite"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { ledger.Close() })
	return &Admin{Ledger: ledger}
}

func TestAReleasedContestKeepsItsChampion(t *testing.T) {
	admin := releasedContest(t)
	status, err := admin.Status(t.Context())
	if err != nil || status.Playoff != "cup playoff" || !slices.Equal(status.Champions, []string{"ada"}) {
		t.Errorf("%+v, %v", status, err)
	}
	if err := admin.StartPlayoff(t.Context()); err == nil {
		t.Error("it can be played again")
	}
}

func TestReleasedUploadsStayUntilTheirAccountIsRemoved(t *testing.T) {
	admin, ctx := releasedContest(t), t.Context()
	ledger := admin.Ledger
	ada, err := admin.Account(ctx, "ada")
	if err != nil {
		t.Fatal(err)
	}
	released, err := ledger.Submissions(ctx, ada.ID, 10)
	for range 3 {
		_, submitErr := ledger.Submit(ctx, &leaderboard.Submission{Account: ada.ID, Status: leaderboard.StatusReplaced}, []byte("code"))
		_, trimErr := ledger.TrimAccount(ctx, ada.ID, 1)
		err = errors.Join(err, submitErr, trimErr)
	}
	all, listErr := ledger.Submissions(ctx, ada.ID, 10)
	if err := errors.Join(err, listErr); err != nil || len(released) == 0 || !released[0].Kept {
		t.Fatalf("%+v, %v", released, err)
	}
	if !all[1].Kept || all[2].Kept || !slices.Equal(all[3:], released) {
		t.Errorf("the versions are %+v, and were %+v", all, released)
	}
	if err := ledger.RemoveAccount(ctx, ada.ID); err != nil {
		t.Fatal(err)
	}
	if _, err := ledger.Upload(ctx, released[0].ID); !errors.Is(err, leaderboard.ErrNotFound) {
		t.Errorf("the code outlasts its account: %v", err)
	}
}
