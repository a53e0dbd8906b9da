package contest

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/botarena/botarena/leaderboard"
	"github.com/botarena/botarena/runner"
	"github.com/botarena/botarena/runner/config"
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

// checkPlayoff finds now, with stand-ins, what would stop the playoff when the contest ends.
func (c *Contest) checkPlayoff() error {
	problem := func(key, format string, args ...any) error {
		return &config.Error{File: c.Plan.File, Problems: []config.Problem{{Key: "contest.playoff." + key, Message: fmt.Sprintf(format, args...)}}}
	}
	// Groups alone would leave several winners.
	kinds := []string{"knockout", "round-robin", "swiss", "stages"}
	switch playoff, seats := c.Rules.Playoff, c.Plan.Variant.Players; {
	case playoff == nil:
		return nil
	case c.Rules.Finalists < seats || c.Rules.Finalists > MaxAccounts:
		return problem("entrants", "say how many go through, from %d to %d", seats, MaxAccounts)
	case playoff.Kind != "" && !slices.Contains(kinds, strings.ToLower(playoff.Kind)):
		return problem("kind", "a playoff cannot be %q; use one of %s", playoff.Kind, strings.Join(kinds, ", "))
	case playoff.Seeding != nil:
		return problem("seeding", "the table gives the seeds; remove it")
	}
	standIns := make([]config.Bot, c.Rules.Finalists)
	for i := range standIns {
		standIns[i] = config.Bot{Name: fmt.Sprint("finalist ", i+1), Connect: true}
	}
	_, err := c.playoffOf(standIns).Check()
	if bad, ok := errors.AsType[*config.Error](err); ok {
		for i, p := range bad.Problems {
			if rest, found := strings.CutPrefix(p.Key, "format"); found {
				bad.Problems[i].Key = "contest.playoff" + rest
			}
		}
	}
	return err
}

// playOff plays or resumes the playoff, once the table is final.
func (c *Contest) playOff() error {
	stored, table, err := c.Admin.ladder(c.ctx)
	if err != nil {
		return err
	}
	last, err := c.Ledger.Tournament(c.ctx, stored.Playoff())
	if err != nil && !errors.Is(err, leaderboard.ErrNotFound) {
		return err
	}
	// One that is older than the table followed another.
	begun := err == nil && last.ID > table.ID
	if begun && stands(last, table) {
		return nil
	}
	bots, err := c.finalists(table)
	if err != nil {
		return err
	} else if seats := c.Plan.Variant.Players; len(bots) < seats {
		return fmt.Errorf("it needs %d entrants whose bots can play, and there are %d", seats, len(bots))
	}
	playoff, options := c.playoffOf(bots), c.options.Options
	playoff.Format, options.Fresh = playoff.Format.Shrunk(len(bots), c.Plan.Variant.Players), !begun
	_, err = runner.Run(c.ctx, playoff, options)
	if _, changed := errors.AsType[*runner.ChangedError](err); changed {
		options.Fresh = true
		_, err = runner.Run(c.ctx, playoff, options)
	}
	if err == nil {
		c.options.Log.Info("the playoff is finished", "tournament", playoff.Name)
	}
	return err
}

// stands says whether a playoff is finished, and nobody in it has since been disqualified.
// Nothing else may take a champion's title away.
func stands(playoff, table *leaderboard.Tournament) bool {
	return !playoff.Finished.IsZero() && !slices.ContainsFunc(playoff.Entrants, func(e leaderboard.Entrant) bool {
		return stateOf(table, e.Name) == leaderboard.Disqualified
	})
}

func stateOf(table *leaderboard.Tournament, bot string) leaderboard.State {
	if i, err := table.Entrant(bot); err == nil {
		return table.Entrants[i].State
	}
	return leaderboard.Disabled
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
		i := slices.IndexFunc(current, func(v leaderboard.Submission) bool { return v.Bot == row.Name && v.Status == leaderboard.StatusPlaying })
		switch {
		case len(bots) == c.Rules.Finalists:
			return bots, nil
		case i < 0 || stateOf(table, row.Name) != leaderboard.Active:
		case current[i].Kind == config.KindConnect:
			c.options.Log.Warn("a bot that connects is passed over for the playoff", "bot", row.Name)
		default:
			bot, err := c.bot(current[i])
			if err != nil {
				return nil, fmt.Errorf("loading %s: %w", row.Name, err)
			}
			bot.MayBeDown = true
			bots = append(bots, bot)
		}
	}
	return bots, nil
}
