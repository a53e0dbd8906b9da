package contest

import (
	"context"
	"encoding/json"
	"fmt"
	"math"
	"sync"
	"time"

	"github.com/botarena/botarena/leaderboard"
	"github.com/botarena/botarena/runner/bot"
)

const (
	// listedVersions is how many of a bot's versions are listed. Older ones keep their pages.
	listedVersions = 100
	listedLosses   = 5
)

// Entrant is how an account's bot stands, for its owner.
type Entrant struct {
	Bot string `json:"bot,omitempty"`
	// Line is nil until the bot has played, and Of counts the lines that have a rank.
	Line     *leaderboard.Row `json:"standing,omitempty"`
	Of       int              `json:"-"`
	Versions []Version        `json:"versions,omitzero"`
	// Losses are the latest of the version that plays.
	Losses []Loss `json:"losses,omitempty"`
	// Opponents are the bots that it can practise against, best first.
	Opponents []string `json:"-"`
	// Stopped is "disabled" or "disqualified", if an admin has stopped the bot.
	Stopped string `json:"-"`
}

// Version is a submission with its rating. Elo is set only if it has Played.
type Version struct {
	leaderboard.Submission
	Played int64   `json:"played"`
	Elo    float64 `json:"elo,omitempty"`
}

// Loss is a match that a bot lost, with its fault in it, if any.
type Loss struct {
	Match   int64    `json:"match"`
	Winners []string `json:"winners"`
	Fault   string   `json:"fault,omitempty"`
}

func versionLabel(v leaderboard.Submission) string { return fmt.Sprint("v", v.Number) }

// statusOf returns a version's stored status, unless that would promise play that an admin has stopped.
func statusOf(v leaderboard.Submission, state leaderboard.State) string {
	switch {
	case v.Status != leaderboard.StatusPlaying && v.Status != leaderboard.StatusWaiting:
	case state != leaderboard.Active:
		return stateName(state)
	case v.Kind == bot.KindConnect && !v.Connectable:
		return "revoked"
	}
	return v.Status
}

// Submission returns one version of an account's bot, with its log.
func (c *Contest) Submission(ctx context.Context, account leaderboard.Account, number int) (leaderboard.Submission, error) {
	_, t, err := c.Admin.ladder(ctx)
	if err != nil {
		return leaderboard.Submission{}, err
	}
	v, err := c.Ledger.Submission(ctx, account.ID, number)
	v.Status = statusOf(v, stateOf(t, account.Name))
	return v, err
}

// Entrant says how an account's bot stands.
func (c *Contest) Entrant(ctx context.Context, account leaderboard.Account) (e Entrant, err error) {
	e.Bot, e.Versions = account.Name, []Version{}
	submissions, err := c.Ledger.Submissions(ctx, account.ID, listedVersions)
	if err != nil || len(submissions) == 0 {
		return e, err
	}
	_, t, err := c.Admin.ladder(ctx)
	if err != nil {
		return e, err
	}
	table, pool, err := c.ratings.get(ctx, c.Ledger, t)
	if err != nil {
		return e, err
	}
	state := stateOf(t, e.Bot)
	if state != leaderboard.Active {
		e.Stopped = stateName(state)
	}
	_, plays := playingVersion(submissions, e.Bot)
	mayPractise := plays && c.mayEnter(ctx, e.Bot) == nil
	for _, row := range table {
		if row.Rank > 0 {
			e.Of++
		}
		if row.Name == e.Bot && row.Rated() {
			e.Line = &row
		} else if mayPractise && row.Name != e.Bot && !row.Person {
			e.Opponents = append(e.Opponents, row.Name)
		}
	}
	rated := ratedVersions(t, pool, e.Bot, e.Line)
	for _, v := range submissions {
		v.Status = statusOf(v, state)
		row := rated[versionLabel(v)]
		e.Versions = append(e.Versions, Version{v, row.Played, row.Elo})
	}
	if e.Line != nil {
		e.Losses, err = c.latestLosses(ctx, t, e.Bot)
	}
	return e, err
}

// ratedVersions returns a bot's rows by the labels of their versions. Only the pool rates old
// versions beside new ones, so the rows are the pool's, moved to agree with the bot's line in the table.
func ratedVersions(t *leaderboard.Tournament, pool []leaderboard.Row, bot string, line *leaderboard.Row) map[string]leaderboard.Row {
	byVersion := map[string]leaderboard.Row{}
	for _, row := range pool {
		if row.Name == bot && row.Rated() {
			byVersion[row.Version] = row
		}
	}
	var shift float64
	if line != nil && byVersion[line.Version].Played > 0 {
		shift = line.Elo - byVersion[line.Version].Elo
	}
	byLabel := map[string]leaderboard.Row{}
	for _, e := range t.Entrants {
		var manifest struct{ Label string }
		if row, ok := byVersion[e.Version]; ok && e.Name == bot {
			_ = json.Unmarshal(e.Manifest, &manifest) // without a label, it is shown as unrated
			row.Elo = math.Round(10*(row.Elo+shift)) / 10
			byLabel[manifest.Label] = row
		}
	}
	return byLabel
}

func (c *Contest) latestLosses(ctx context.Context, t *leaderboard.Tournament, bot string) (losses []Loss, err error) {
	for match, err := range c.Ledger.Matches(ctx, t, leaderboard.Filter{Bot: bot, Result: "loss", Newest: true, Limit: listedLosses}) {
		if err != nil {
			return nil, err
		}
		loss := Loss{Match: match.Number}
		for _, seat := range match.Seats {
			if seat.Bot == bot {
				loss.Fault = seat.Fault
			} else if seat.Rank == 1 {
				loss.Winners = append(loss.Winners, seat.Bot)
			}
		}
		losses = append(losses, loss)
	}
	return losses, nil
}

// Leaders returns the entrants whose bots head the table. In a contest with no playoff, they are its champions.
func (c *Contest) Leaders(ctx context.Context) (names []string, err error) {
	_, t, err := c.Admin.ladder(ctx)
	if err != nil {
		return nil, err
	}
	table, _, err := c.ratings.get(ctx, c.Ledger, t)
	if err != nil {
		return nil, err
	}
	current, err := c.Ledger.CurrentSubmissions(ctx)
	best := 0
	for _, row := range table {
		_, entered := playingVersion(current, row.Name)
		if entered && row.Rated() && stateOf(t, row.Name) == leaderboard.Active && (best == 0 || row.Rank == best) {
			best, names = row.Rank, append(names, row.Name)
		}
	}
	return names, err
}

func playingVersion(current []leaderboard.Submission, bot string) (leaderboard.Submission, bool) {
	for _, v := range current {
		if v.Bot == bot && v.Status == leaderboard.StatusPlaying {
			return v, true
		}
	}
	return leaderboard.Submission{}, false
}

// ratingsCache shares one fit between all entrants' pages.
type ratingsCache struct {
	mu          sync.Mutex
	table, pool []leaderboard.Row
	// played and states say what was fitted. A fit that is behind is used until freshUntil.
	played     int64
	states     string
	freshUntil time.Time
}

// get returns the ladder's table, and that of its pool, which has a row for each version.
func (r *ratingsCache) get(ctx context.Context, ledger *leaderboard.Ledger, t *leaderboard.Tournament) (table, pool []leaderboard.Row, err error) {
	states, err := ledger.States(ctx, t.ID, 0)
	if err != nil {
		return nil, nil, err
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	began := time.Now()
	if states == r.states && (t.Played == r.played || t.Finished.IsZero() && began.Before(r.freshUntil)) {
		return r.table, r.pool, nil
	}
	own, err := ledger.Standings(ctx, t)
	if err != nil {
		return nil, nil, err
	}
	all, err := ledger.PoolStandings(ctx, t.Pool)
	if err != nil {
		return nil, nil, err
	}
	// Waiting ten times as long as a fit takes keeps these pages to a tenth of a core.
	r.table, r.pool, r.played, r.states, r.freshUntil = own.Rows, all.Rows, t.Played, states, time.Now().Add(10*time.Since(began))
	return r.table, r.pool, nil
}
