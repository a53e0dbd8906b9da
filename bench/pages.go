package main

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/botarena/botarena/internal/web/board"
	"github.com/botarena/botarena/internal/web/layout"
	"github.com/botarena/botarena/leaderboard"
)

// pages times the leaderboard pages at two numbers of matches, and with very many bots.
func (b *bench) pages() ([]figure, error) {
	dir, err := os.MkdirTemp(b.dir, "pages")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	few, many, crowd := b.size(10_000), b.size(1_000_000), b.size(1000)
	var ledgers []*leaderboard.Ledger
	for i, size := range []struct{ bots, matches int }{{8, few}, {8, many}, {crowd, 20 * crowd}} {
		ledger, err := leaderboard.Open(b.ctx, filepath.Join(dir, fmt.Sprint(i, ".db")))
		if err != nil {
			return nil, err
		}
		defer ledger.Close()
		if err := b.inventDuels(ledger, size.bots, size.matches); err != nil {
			return nil, err
		}
		ledgers = append(ledgers, ledger)
	}

	var clock pageClock
	var figures []figure
	for _, page := range []struct{ name, path string }{
		{"game", "/games/1"}, {"tournament", "/tournaments/cup"}, {"bot", "/tournaments/cup/bots/bot3"},
		{"losses", "/tournaments/cup/matches?bot=bot3&opponent=bot5&result=loss"},
	} {
		ms := clock.compare(page.path, 21, ledgers[0], ledgers[1])
		figures = append(figures,
			figure{fmt.Sprintf("%s page, %d matches, ms with its fit", page.name, many), ms[1]},
			figure{fmt.Sprintf("%s page, %d / %d matches", page.name, many, few), ms[1] / ms[0]})
	}
	site := newBoard(ledgers[2])
	return append(figures,
		figure{fmt.Sprintf("tournament page, %d bots, ms with its fit", crowd), clock.time(site, "/tournaments/cup")},
		figure{fmt.Sprintf("tournament page, %d bots, ms for the next visitor", crowd), clock.time(site, "/tournaments/cup")},
	), clock.err
}

func newBoard(ledger *leaderboard.Ledger) http.Handler {
	mux := http.NewServeMux()
	board.Register(mux, layout.New(), ledger, nil)
	return mux
}

// pageClock times requests, and remembers any that failed.
type pageClock struct{ err error }

func (c *pageClock) time(site http.Handler, path string) (ms float64) {
	answer, began := httptest.NewRecorder(), time.Now()
	site.ServeHTTP(answer, httptest.NewRequest(http.MethodGet, path, nil))
	if answer.Code != http.StatusOK {
		c.err = fmt.Errorf("%s gave status %d", path, answer.Code)
	}
	return time.Since(began).Seconds() * 1000
}

// compare returns a page's median time for each ledger. They take turns, each time with nothing cached.
func (c *pageClock) compare(path string, turns int, ledgers ...*leaderboard.Ledger) (medians []float64) {
	times := make([][]float64, len(ledgers))
	for range turns {
		for i, ledger := range ledgers {
			times[i] = append(times[i], c.time(newBoard(ledger), path))
		}
	}
	for _, ms := range times {
		slices.Sort(ms)
		medians = append(medians, ms[turns/2])
	}
	return medians
}

// inventDuels stores a tournament of random results, in which earlier bots are the stronger.
func (b *bench) inventDuels(ledger *leaderboard.Ledger, bots, matches int) error {
	t := &leaderboard.Tournament{
		Name: "cup", Planned: int64(matches), Settings: []byte(`{"format":{"kind":"round-robin","games":2}}`),
		Pool: leaderboard.Pool{Game: "tron", Config: []byte(`{}`), Players: 2},
	}
	for i := range bots {
		t.Entrants = append(t.Entrants, leaderboard.Entrant{Name: fmt.Sprint("bot", i), Manifest: []byte(`{}`)})
	}
	if err := ledger.Create(b.ctx, t); err != nil {
		return err
	}
	recorder, err := ledger.Recorder(b.ctx, t)
	random, replay := rand.New(rand.NewPCG(1, 2)), make([]byte, 100)
	var batch []leaderboard.Match
	for n := 1; n <= matches && err == nil; n++ {
		first := random.IntN(bots)
		seats := []leaderboard.Seat{{Entrant: first, Rank: 2}, {Entrant: (first + 1 + random.IntN(bots-1)) % bots, Rank: 2}}
		if random.IntN(2*bots) < bots+seats[1].Entrant-first {
			seats[0].Rank = 1
		} else {
			seats[1].Rank = 1
		}
		batch = append(batch, leaderboard.Match{Number: int64(n), Seats: seats, Replay: replay})
		if len(batch) == 5000 || n == matches {
			err, batch = recorder.Commit(b.ctx, batch), batch[:0]
		}
	}
	return err
}
