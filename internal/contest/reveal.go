package contest

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"

	"github.com/botarena/botarena/arena/replay"
	"github.com/botarena/botarena/internal/refusal"
	"github.com/botarena/botarena/leaderboard"
	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/runner"
	"github.com/botarena/botarena/runner/format"
)

// The states of a playoff that has been started, as anyone may see them.
const (
	PlayoffPlaying   = leaderboard.PlayoffPlaying
	PlayoffFailed    = leaderboard.PlayoffFailed
	PlayoffRevealing = "revealing"
	playoffFinished  = "finished"
	// playoffVoid must be played again, because a finalist has been disqualified.
	playoffVoid = "void"
)

// playoff is all that the database knows of the playoff, secrets included.
type playoff struct {
	leaderboard.Playoff
	contest leaderboard.Contest
	table   *leaderboard.Tournament
	result  format.Structure
	// bracket is the part of result that has been revealed.
	bracket Bracket
}

func (a *Admin) playoff(ctx context.Context) (*playoff, error) {
	c, table, err := a.ladder(ctx)
	if err != nil {
		return nil, err
	}
	p := &playoff{contest: c, table: table}
	p.Playoff, err = a.Ledger.Playoff(ctx, table.ID)
	if err == nil && p.State != "" {
		err = json.Unmarshal(p.Structure, &p.result)
		p.bracket = reveal(&p.result, p.Revealed)
	}
	return p, err
}

func (p *playoff) publicState() string {
	out := map[string]bool{}
	for _, e := range p.table.Entrants {
		if e.State == leaderboard.Disqualified {
			out[e.Name] = true
		}
	}
	disqualified := func(place format.Place) bool { return out[place.Bot] }
	switch {
	case p.State != leaderboard.PlayoffPlayed && p.State != leaderboard.PlayoffPublished:
		return p.State
	case slices.ContainsFunc(p.result.Stages, func(s format.Stage) bool { return slices.ContainsFunc(s.Places, disqualified) }),
		slices.ContainsFunc(p.result.Places, disqualified):
		return playoffVoid
	case p.bracket.complete:
		return playoffFinished
	}
	return PlayoffRevealing
}

func (p *playoff) champions() (names []string) {
	if p.publicState() != playoffFinished {
		return nil
	}
	for _, place := range p.result.Places {
		if place.Rank == 1 {
			names = append(names, place.Bot)
		}
	}
	return names
}

// StartPlayoff has the server play the playoff in secret. A result that stands is never played again.
func (a *Admin) StartPlayoff(ctx context.Context) error {
	p, err := a.playoff(ctx)
	if err != nil {
		return err
	}
	switch state := p.publicState(); {
	case p.table.Finished.IsZero():
		return refusal.New(http.StatusConflict, "Close the contest, and wait for the last matches.", "The standings are not final yet")
	case state == PlayoffPlaying:
		return nil
	case state == PlayoffRevealing || state == playoffFinished:
		return refusal.New(http.StatusConflict, "It is played again only if a finalist is disqualified.", "The playoff has been played")
	}
	return a.apply(ctx, a.Ledger.StartPlayoff(ctx, p.table.ID))
}

// RevealTie makes the playoff's next tie public.
func (a *Admin) RevealTie(ctx context.Context) error {
	p, err := a.playoff(ctx)
	if err != nil {
		return err
	} else if p.publicState() != PlayoffRevealing {
		return nothingToReveal(p)
	}
	return a.apply(ctx, a.Ledger.RevealPlayoff(ctx, p.table.ID, p.Revealed+1))
}

// RevealAll makes the whole playoff public, now or as soon as it has been played.
func (a *Admin) RevealAll(ctx context.Context) error {
	p, err := a.playoff(ctx)
	if err != nil {
		return err
	} else if !slices.Contains([]string{PlayoffPlaying, PlayoffRevealing, playoffFinished}, p.publicState()) {
		return nothingToReveal(p)
	}
	return a.apply(ctx, a.Ledger.RevealPlayoff(ctx, p.table.ID, leaderboard.AllTies))
}

func nothingToReveal(p *playoff) error {
	switch p.publicState() {
	case PlayoffPlaying:
		return refusal.New(http.StatusConflict, "Try again when it has ended.", "The playoff is still being played")
	case playoffFinished:
		return refusal.New(http.StatusConflict, "Nothing was changed.", "Every tie has been revealed")
	}
	return refusal.New(http.StatusConflict, "Start it first.", "The playoff has no result to reveal")
}

// Bracket returns as much of the playoff as has been revealed.
func (a *Admin) Bracket(ctx context.Context) (Bracket, error) {
	p, err := a.playoff(ctx)
	if err != nil {
		return Bracket{}, err
	}
	return p.bracket, nil
}

// TieReplay returns a match of a tie that has been revealed. Both are counted from 1. The
// playoff's own numbers are not used, since gaps in them would show which ties were close.
func (c *Contest) TieReplay(ctx context.Context, step, index int) (*replay.Replay, error) {
	p, err := c.playoff(ctx)
	if err != nil {
		return nil, err
	}
	tie := p.bracket.tie(step)
	if tie == nil || index < 1 || index > len(tie.matches) {
		return nil, refusal.New(http.StatusNotFound, "It may not have been revealed yet.", "There is no such match")
	}
	ledger, name := c.Ledger, p.contest.Playoff()
	var t *leaderboard.Tournament
	if p.State == leaderboard.PlayoffPublished {
		t, err = ledger.Tournament(ctx, name)
	} else {
		ledger, t, err = c.openPlayoff(ctx, name)
		if err != nil {
			return nil, fmt.Errorf("opening the playoff: %s", err.Error()) // not to be shown as "not found", with its path
		}
		defer ledger.Close()
	}
	if err != nil {
		return nil, err
	}
	match, err := ledger.Match(ctx, t, tie.matches[index-1])
	if err != nil {
		return nil, err
	}
	replays, err := runner.NewReplays(t, []rules.Ruleset{c.tournament.Game.Rules})
	if err != nil {
		return nil, err
	}
	played, err := replays.Of(match)
	if err != nil {
		return nil, err
	}
	played.Match = fmt.Sprintf("%s, match %d", tie.Round, index)
	return played, nil
}
