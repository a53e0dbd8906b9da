package contest

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/botarena/botarena/leaderboard"
	"github.com/botarena/botarena/runner"
	"github.com/botarena/botarena/runner/bot"
	"github.com/botarena/botarena/runner/config"
	"github.com/botarena/botarena/runner/format"
)

// playoffOf returns the playoff between bots, which are given best first.
func (c *Contest) playoffOf(bots []config.Bot) config.Tournament {
	t := c.tournament
	t.Name, t.Bots, t.Format = leaderboard.Contest{Name: c.Plan.Name}.Playoff(), bots, *c.Rules.Playoff
	if t.Format.Kind == "" && len(t.Format.Stages) == 0 {
		t.Format.Kind = "knockout"
	}
	if !strings.EqualFold(t.Format.Kind, "round-robin") {
		for _, bot := range bots {
			t.Format.Seeding = append(t.Format.Seeding, bot.Name)
		}
	}
	return t
}

// checkPlayoff checks the playoff's config at the start, with placeholders for the finalists.
func (c *Contest) checkPlayoff() error {
	problem := func(key, format string, args ...any) error {
		return &config.Error{File: c.Plan.File, Problems: []config.Problem{{Key: "contest.playoff." + key, Message: fmt.Sprintf(format, args...)}}}
	}
	// Groups alone would leave several winners.
	kinds := []string{"knockout", "round-robin", "swiss", "stages"}
	switch playoff, seats := c.Rules.Playoff, c.Plan.Variant.Sides(); {
	case playoff == nil:
		return nil
	case c.Rules.Finalists < seats || c.Rules.Finalists > MaxAccounts:
		return problem("entrants", "say how many go through, from %d to %d", seats, MaxAccounts)
	case playoff.Kind != "" && !slices.Contains(kinds, strings.ToLower(playoff.Kind)):
		return problem("kind", "a playoff cannot be %q; use one of %s", playoff.Kind, strings.Join(kinds, ", "))
	case playoff.Seeding != nil:
		return problem("seeding", "the ladder's standings give the seeding; remove it")
	}
	placeholders := make([]config.Bot, c.Rules.Finalists)
	for i := range placeholders {
		placeholders[i] = config.Bot{Name: fmt.Sprint("finalist ", i+1), Builtin: c.filler()}
	}
	_, err := c.playoffOf(placeholders).Check()
	if bad, ok := errors.AsType[*config.Error](err); ok {
		for i, p := range bad.Problems {
			if rest, found := strings.CutPrefix(p.Key, "format"); found {
				bad.Problems[i].Key = "contest.playoff" + rest
			}
		}
	}
	return err
}

// PlayoffSuffix follows the database's path to name the one in which the playoff is played. No
// page, API, live room, rating or export reads that file, so none of them can give a result away.
const PlayoffSuffix = "-playoff"

func (c *Contest) playoffPath() string { return c.options.Database + PlayoffSuffix }

// supervisePlayoff plays and publishes the playoff when an admin asks, until the contest stops.
func (c *Contest) supervisePlayoff() {
	revision := int64(-1)
	for tick := time.Tick(syncEvery); c.ctx.Err() == nil; {
		stored, err := c.Ledger.Contest(c.ctx)
		if err == nil && stored.Revision != revision {
			revision, err = stored.Revision, c.advancePlayoff()
		}
		c.report("the playoff", err)
		select {
		case <-tick:
		case <-c.wake:
		case <-c.ctx.Done():
		}
	}
}

func (c *Contest) advancePlayoff() error {
	p, err := c.playoff(c.ctx)
	if err != nil {
		return err
	}
	next := p.Playoff
	switch {
	case p.State == leaderboard.PlayoffPlaying:
		next.State = leaderboard.PlayoffPlayed
		next.Structure, err = c.playInSecret(p.table)
	case p.State == leaderboard.PlayoffPlayed && p.publicState() == playoffFinished:
		next.State = leaderboard.PlayoffPublished
		// The result is public, so it stands even if its matches cannot be copied. The next start tries again.
		if err := c.publish(p.contest.Playoff(), p.table.Pool); err != nil {
			return err
		}
	default:
		return nil
	}
	if err != nil {
		next = leaderboard.Playoff{State: leaderboard.PlayoffFailed, Failure: err.Error(), Structure: []byte("{}")}
	}
	// If the contest is stopping, this stores nothing, and the next start carries on.
	defer c.wakeUp()
	err = errors.Join(err, c.Ledger.AdvancePlayoff(c.ctx, p.table.ID, p.State, next))
	if err == nil && next.State == leaderboard.PlayoffPublished {
		c.options.Log.Info("the playoff is public", "tournament", p.contest.Playoff())
		return c.removePlayoffFile()
	}
	return err
}

// playInSecret plays or resumes the playoff, and returns its structure.
func (c *Contest) playInSecret(table *leaderboard.Tournament) ([]byte, error) {
	if c.Rules.Playoff == nil {
		return nil, errors.New("the config has no [contest.playoff] table; add one, and restart")
	}
	bots, err := c.finalists(table)
	if err != nil {
		return nil, err
	} else if seats := c.Plan.Variant.Sides(); len(bots) < seats {
		return nil, fmt.Errorf("it needs %d entrants whose bots can play, and there are %d", seats, len(bots))
	}
	playoff, options := c.playoffOf(bots), c.options.Options
	game, release, err := c.openGame()
	if err != nil {
		return nil, err
	}
	defer release()
	playoff.Game.Rules = game
	playoff.Format = playoff.Format.Shrunk(len(bots), c.Plan.Variant.Sides())
	options.Database, options.Host, options.Notify, options.Fresh = c.playoffPath(), nil, nil, false
	standings, err := runner.Run(c.ctx, playoff, options)
	if _, changed := errors.AsType[*runner.ChangedError](err); changed {
		options.Fresh = true
		standings, err = runner.Run(c.ctx, playoff, options)
	}
	if err != nil {
		return nil, err
	}
	secret, t, err := c.openPlayoff(c.ctx, playoff.Name)
	if err != nil {
		return nil, err
	}
	defer secret.Close()
	result, err := runner.Structure(c.ctx, secret, t)
	if err != nil {
		return nil, err
	}
	// A format with no ranking of its own goes by Elo.
	if len(result.Places) == 0 {
		for _, row := range standings.Rows {
			result.Places = append(result.Places, format.Place{Rank: row.Rank, Bot: row.Name, Points: row.Points})
		}
		result.Stages = []format.Stage{{Places: result.Places}}
	}
	return json.Marshal(result)
}

func (c *Contest) openPlayoff(ctx context.Context, name string) (*leaderboard.Ledger, *leaderboard.Tournament, error) {
	secret, err := leaderboard.OpenExisting(ctx, c.playoffPath())
	if err != nil {
		return nil, nil, err
	}
	t, err := secret.Tournament(ctx, name)
	if err != nil {
		return nil, nil, errors.Join(err, secret.Close())
	}
	return secret, t, nil
}

func (c *Contest) removePlayoffFile() (err error) {
	for _, suffix := range []string{"", "-wal", "-shm"} {
		err = errors.Join(err, os.RemoveAll(c.playoffPath()+suffix))
	}
	return err
}

// publish copies the playoff into the contest's database, or finishes a copy that was interrupted.
func (c *Contest) publish(name string, pool leaderboard.Pool) error {
	secret, played, err := c.openPlayoff(c.ctx, name)
	if err != nil {
		return err
	}
	defer secret.Close()
	public, err := c.Ledger.Tournament(c.ctx, played.Name)
	if errors.Is(err, leaderboard.ErrNotFound) || err == nil && public.Seed != played.Seed {
		public = new(*played)
		public.Pool = pool
		err = c.Ledger.Create(c.ctx, public)
	}
	if err != nil {
		return err
	}
	recorder, err := c.Ledger.Recorder(c.ctx, public)
	if err != nil {
		return err
	}
	const batchSize = 64
	var batch []leaderboard.Match
	for match, err := range secret.Matches(c.ctx, played, leaderboard.Filter{After: recorder.Settled(), WithReplay: true}) {
		batch = append(batch, match)
		if err == nil && len(batch) == batchSize {
			batch, err = nil, recorder.Commit(c.ctx, batch)
		}
		if err != nil {
			return err
		}
	}
	outline := leaderboard.Outline{Planned: played.Planned, Ranks: map[string]int{}}
	var structure format.Structure
	outline.Structure, err = secret.Structure(c.ctx, played)
	if err := errors.Join(err, json.Unmarshal(outline.Structure, &structure)); err != nil {
		return err
	}
	for _, place := range structure.Places {
		outline.Ranks[place.Bot] = place.Rank
	}
	if err := errors.Join(recorder.Commit(c.ctx, batch), recorder.Describe(c.ctx, outline)); err != nil {
		return err
	}
	return recorder.Finish(c.ctx)
}

// finalists returns the best of the accounts' bots, in the order of the table.
func (c *Contest) finalists(table *leaderboard.Tournament) (bots []config.Bot, err error) {
	standings, err := c.Ledger.Standings(c.ctx, table)
	if err != nil {
		return nil, err
	}
	current, err := c.Ledger.CurrentSubmissions(c.ctx)
	if err != nil {
		return nil, err
	}
	for _, row := range standings.Rows {
		v, entered := playingVersion(current, row.Name)
		switch {
		case len(bots) == c.Rules.Finalists:
			return bots, nil
		case !entered || stateOf(table, row.Name) != leaderboard.Active:
		case v.Kind == bot.KindConnect:
			c.options.Log.Warn("a bot that connects is passed over for the playoff", "bot", row.Name)
		default:
			bot, err := c.bot(v)
			if err != nil {
				return nil, fmt.Errorf("loading %s: %w", row.Name, err)
			}
			bot.MayBeDown = true
			bots = append(bots, bot)
		}
	}
	return bots, nil
}
