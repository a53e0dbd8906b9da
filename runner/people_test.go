package runner_test

import (
	"context"
	"errors"
	"testing"

	"github.com/botarena/botarena/arena"
	"github.com/botarena/botarena/internal/testbot"
	"github.com/botarena/botarena/internal/testenv"
	"github.com/botarena/botarena/internal/testgame"
	"github.com/botarena/botarena/leaderboard"
	"github.com/botarena/botarena/runner"
	"github.com/botarena/botarena/runner/config"
	"github.com/botarena/botarena/runner/room"
)

func TestBotsDoNotWaitForAPerson(t *testing.T) {
	hub := room.NewHub(room.Options{})
	defer hub.Stop()
	tournament, options := cup(t, 1, config.Bot{Name: "a", Human: true}, builtin("b", "one"), builtin("c", "two")), scratch(t)
	options.Host, options.Concurrency = hub, 1
	runUntilStored(t, tournament, options)
	if matches := stored(t, options, ""); len(matches) != 1 || matches[0].Number != 3 {
		t.Errorf("%+v", matches)
	}
}

// eager is a host whose people are there at once, and play like bots.
type eager struct{}

func (eager) Open(*config.Plan) error                                { return nil }
func (eager) Close(*config.Plan, bool)                               {}
func (eager) Invite(runner.Invitation) (string, runner.Guest, error) { return "", eager{}, nil }
func (eager) Dismiss(int, string)                                    {}

func (eager) Stage(context.Context, *config.Plan, []int, *arena.Match) (func(*arena.Result), error) {
	return func(*arena.Result) {}, nil
}

func (eager) Reserve(context.Context) (arena.Player, func(), error) {
	return arena.Inline(testgame.Always(3)), func() {}, nil
}

func TestAChallengeIsStoredThoughTheLadderStopsBeforeItsTurn(t *testing.T) {
	options := scratch(t)
	options.Host = eager{}
	l := startLadder(t, options, always("a", 1))
	first, err := l.Challenge("ada")
	l.must(err)
	l.must(first.Play(t.Context()))
	match, err := l.ledger.Match(t.Context(), l.Tournament(), 1)
	if err != nil || match.Seats[0].Bot != "ada" && match.Seats[1].Bot != "ada" {
		t.Errorf("%+v, %v", match, err)
	}

	// The next comes after a match that never ends.
	second, err := l.Challenge("bea")
	l.must(err)
	late, err := l.Challenge("cy")
	l.must(err)
	l.must(l.Enter(t.Context(), program("stuck", testbot.Script{Do: map[int]testbot.Deed{0: testbot.Hang}})))
	played := make(chan error)
	go func() { played <- second.Play(t.Context()) }()
	testenv.Await(t, "bea's line", func() bool {
		_, err := l.Tournament().Entrant("bea")
		return !errors.Is(err, leaderboard.ErrNotFound)
	})
	l.stop()
	l.must(<-played)
	if err := late.Play(t.Context()); !errors.Is(err, runner.ErrStopped) {
		t.Errorf("a match that was never stored gave %v", err)
	}

	l = startLadder(t, options, always("a", 1), always("stuck", 2))
	l.await("every rating is settled")
	matches := stored(t, options, "")
	if m := matches[1]; m.Seats[0].Bot != "bea" && m.Seats[1].Bot != "bea" || m.SeedSharedUntil != 2 || len(matches) < 2+ladderBudget {
		t.Errorf("of %d matches, the second is %+v", len(matches), m)
	}
}
