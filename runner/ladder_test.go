package runner_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/botarena/botarena/internal/testbot"
	"github.com/botarena/botarena/internal/testenv"
	"github.com/botarena/botarena/internal/testgame"
	"github.com/botarena/botarena/leaderboard"
	"github.com/botarena/botarena/runner"
	"github.com/botarena/botarena/runner/bot"
	"github.com/botarena/botarena/runner/config"
	"github.com/botarena/botarena/runner/format"
	"github.com/botarena/botarena/runner/report"
)

const ladderBudget = 12

type ladder struct {
	*runner.Ladder
	t      *testing.T
	ledger *leaderboard.Ledger
	stop   func()
}

func startLadder(t *testing.T, options runner.Options, bots ...config.Bot) *ladder {
	tournament := cup(t, 0, bots...)
	tournament.Format = format.Config{Kind: "ladder", Budget: ladderBudget}
	ctx, cancel := context.WithCancel(t.Context())
	started, err := runner.StartLadder(ctx, tournament, options)
	l := &ladder{Ladder: started, t: t, stop: func() {
		cancel()
		if err := started.Wait(); !errors.Is(err, context.Canceled) {
			t.Error(err)
		}
	}}
	l.must(err)
	t.Cleanup(l.stop)
	l.ledger, err = leaderboard.OpenExisting(t.Context(), options.Database)
	l.must(err)
	t.Cleanup(func() { l.ledger.Close() })
	return l
}

func (l *ladder) must(err error) {
	l.t.Helper()
	if err != nil {
		l.t.Fatal(err)
	}
}

// await returns the standings once the ladder rests for the given reason.
func (l *ladder) await(status string) (s *leaderboard.Standings) {
	l.t.Helper()
	testenv.Await(l.t, status, func() bool {
		// The status comes first, so that the counts are no older.
		structure, err := runner.Structure(l.t.Context(), l.ledger, l.Tournament())
		l.must(err)
		s, err = l.ledger.Standings(l.t.Context(), l.Tournament())
		l.must(err)
		return structure.Status == status && s.Matches == s.Planned
	})
	return s
}

func always(name string, number int) config.Bot {
	return config.Bot{Name: name, Go: testgame.Always(number), Version: strconv.Itoa(number)}
}

func order(s *leaderboard.Standings) (names string) {
	for _, row := range s.Rows {
		names += row.Name
	}
	return names
}

func TestALadderTakesBotsVersionsAndRulingsAndSurvivesARestart(t *testing.T) {
	const settled = "every rating is settled"
	ctx, options := t.Context(), scratch(t)
	l := startLadder(t, options)
	l.await("the ladder is waiting for bots")
	l.must(l.Enter(ctx, always("a", 1), always("b", 2), always("c", 3)))
	if s := l.await(settled); order(s) != "cba" || s.Rows[0].Played < ladderBudget {
		t.Errorf("%+v", s)
	}
	err := l.Enter(ctx, program("a", testbot.Script{AtStart: testbot.Crash}))
	if _, ok := errors.AsType[*bot.StartError](err); !ok || !errors.Is(l.SetState(ctx, "z", leaderboard.Disabled), leaderboard.ErrNotFound) {
		t.Errorf("a broken version or an unknown name was taken: %v", err)
	}

	l.must(l.Pause(ctx, true))
	l.must(l.Enter(ctx, always("a", 4)))
	paused := l.await("the ladder is paused")
	var table strings.Builder
	if l.must(report.Standings(&table, paused, report.Table)); !strings.Contains(table.String(), fmt.Sprintf("run 1: %d matches", paused.Matches)) {
		t.Errorf("a ladder has no total, yet: %s", &table)
	}
	l.stop()
	if err := l.Pause(ctx, false); !errors.Is(err, runner.ErrStopped) {
		t.Errorf("got %v", err)
	}
	l = startLadder(t, options, always("a", 4), always("b", 2), always("c", 3))
	if s := l.await("the ladder is paused"); !reflect.DeepEqual(s, paused) || len(s.Rows) != 3 {
		t.Errorf("%+v\n%+v", s, paused)
	}
	l.must(l.Pause(ctx, false))
	before := l.await(settled)

	l.must(l.SetState(ctx, "a", leaderboard.Disqualified))
	after := l.await(settled)
	if order(before) != "acb" || order(after) != "cb" || math.Abs(after.Rows[0].Elo+after.Rows[1].Elo-3000) > 0.2 {
		t.Errorf("%+v\n%+v", before, after)
	}
	l.stop()
	var view string
	l.must(database(t, options).QueryRow(`SELECT group_concat(rank || bot) FROM standings`).Scan(&view))
	if view != "1c,2b" || len(stored(t, options, "")) < int(after.Matches) {
		t.Errorf("the view has %s", view)
	}
}

func TestMatchesAreReadWithBotsThatEnteredAfterTheirLadderWas(t *testing.T) {
	l := startLadder(t, scratch(t), always("a", 1))
	early := l.Tournament()
	l.must(l.Enter(t.Context(), always("b", 2)))
	l.await("every rating is settled")
	match, err := l.ledger.Match(t.Context(), early, 1)
	l.must(err)
	if names := match.Seats[0].Bot + match.Seats[1].Bot; names != "ab" && names != "ba" {
		t.Errorf("%+v", match.Seats)
	}
}

func TestNewVersionsDoNotStarveOtherBots(t *testing.T) {
	const bots = 10
	plan, err := format.New(format.Config{Kind: "ladder"}, format.Field{Seats: 2})
	if err != nil {
		t.Fatal(err)
	}
	ladder := plan.(*format.Ladder)
	planner, members, played := format.NewPlanner(ladder), make([]format.Member, bots), map[int]int{}
	for i := range members {
		members[i] = format.Member{Entrant: i, Name: fmt.Sprint(i)}
	}
	// One bot has a new version before every table.
	for version := range 10 * bots {
		members[0].Entrant = bots + version
		ladder.Set(slices.Clone(members), nil, false)
		planner.Fill()
		for range 2 {
			pairing, _ := planner.Pairing(planner.Recorded() + 1)
			played[pairing.Seats[0]]++
			planner.Record(format.Outcome{Ranks: pairing.Seats})
		}
	}
	for bot := 1; bot < bots; bot++ {
		if played[bot] < 5 {
			t.Errorf("bot %d had %d of %d tables", bot, played[bot], 10*bots)
		}
	}
}
