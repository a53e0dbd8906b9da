//go:build unix

package runner_test

import (
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/botarena/botarena/arena"
	"github.com/botarena/botarena/runner"
	"github.com/botarena/botarena/runner/config"
)

// refereed has a script play the matches of two bots. It can leave notes in the file that $NOTES names.
func refereed(t *testing.T, games int, script string) (_ config.Tournament, notes func() string) {
	tournament, path := cup(t, games, command("a", "true a"), command("b", "true b")), filepath.Join(t.TempDir(), "notes")
	tournament.Game, tournament.Limits = config.Game{Referee: &config.Referee{Command: []string{"sh", "ref.sh"}}}, config.Limits{}
	put(t, tournament.Dir, "ref.sh", "NOTES='"+path+"'; "+script)
	return tournament, func() string {
		text, _ := os.ReadFile(path)
		return string(text)
	}
}

func TestRefereesSideBySideLeaveEachBotACore(t *testing.T) {
	tournament, notes := refereed(t, 4, `printf '(' >>"$NOTES"; sleep 0.02; printf ')' >>"$NOTES"; echo 1; echo 0`)
	cores := arena.NewCores(2)
	var running sync.WaitGroup
	for range 2 {
		options := scratch(t)
		options.Cores, options.SharedCores = 2, cores
		running.Go(func() {
			if _, err := runner.Run(t.Context(), tournament, options); err != nil {
				t.Error(err)
			}
		})
	}
	running.Wait()
	if notes() != strings.Repeat("()", 8) {
		t.Errorf("the matches began and ended as %s", notes())
	}
}

func TestARefereeThatPlaysItsOwnSeedsIsTriedOnceAndCounts(t *testing.T) {
	tournament, notes := refereed(t, 4, `printf '%s ' $5 >>"$NOTES"; echo 1; echo 0; echo seed=-1`)
	options := scratch(t)
	options.Concurrency = 1
	said := told(&options)
	run(t, tournament, options)
	if notes() != "-d -seed -d -d -d " || strings.Count(said.String(), "plays other seeds") != 1 {
		t.Errorf("it was given %s, and the run said %s", notes(), said)
	}
}

func TestARefereeThatIgnoresItsSeedAddsNoCertainty(t *testing.T) {
	const (
		firstSeatWins = `echo 1; echo 0`
		bySeed        = `echo ${6#seed=}; echo 0`
	)
	width := func(games int, script string) (float64, string) {
		tournament, _ := refereed(t, games, script)
		standings := run(t, tournament, scratch(t))
		return standings.Rows[0].EloHigh - standings.Rows[0].EloLow, strings.Join(standings.Notes, " ")
	}
	once, _ := width(2, firstSeatWins)
	if again, notes := width(20, firstSeatWins); again != once || !strings.Contains(notes, "uses its seed") {
		t.Errorf("the same two matches gave a width of %v once and %v ten times, with the notes %q", once, again, notes)
	}
	if _, notes := width(20, bySeed); strings.Contains(notes, "uses its seed") {
		t.Errorf("different scores were taken for repeats: %s", notes)
	}
}
