package contest

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"time"

	"github.com/botarena/botarena/internal/refusal"
	"github.com/botarena/botarena/leaderboard"
)

// Admin manages a contest's accounts, bots and phases. It needs only the database, so it works
// from any process, whether or not the contest is being served.
type Admin struct {
	Ledger *leaderboard.Ledger
	// changed, if set, tells the contest in this process to look at the database now.
	changed func()
}

// The phases of a contest.
const (
	Open = "open"
	// Closed takes no more submissions, and plays until the ratings are settled.
	Closed = "closed"
	Final  = "final"
)

// Status is how a contest stands.
type Status struct {
	Name  string `json:"name"`
	Phase string `json:"phase"`
	// Deadline is when submissions close or closed. It is zero if that is not decided.
	Deadline time.Time `json:"deadline,omitzero"`
	Paused   bool      `json:"paused"`
	// DeadlinePassed says that the config's deadline has come, which no command undoes.
	DeadlinePassed bool `json:"-"`
	// PlayoffState is empty until the playoff is started.
	PlayoffState string `json:"playoff_state,omitempty"`
	// PlayoffFailure is for admins, since it may name the server's files.
	PlayoffFailure string `json:"-"`
	// Playoff names the playoff's tournament, once that is public.
	Playoff string `json:"playoff,omitempty"`
	// Champions holds the playoff's winner once it is revealed, or all who share first place.
	Champions []string `json:"champions,omitempty"`
}

func deadlineOf(c leaderboard.Contest) time.Time {
	if c.Deadline.IsZero() || !c.Closed.IsZero() && c.Closed.Before(c.Deadline) {
		return c.Closed
	}
	return c.Deadline
}

// Status says how the contest stands now.
func (a *Admin) Status(ctx context.Context) (Status, error) {
	c, err := a.Ledger.Contest(ctx)
	if err != nil {
		return Status{}, err
	}
	summary, err := a.Ledger.Summary(ctx, c.Name)
	status := Status{Name: c.Name, Phase: Open, Deadline: deadlineOf(c), Paused: c.Paused}
	status.DeadlinePassed = hasCome(c.Deadline)
	if !summary.Finished {
		if hasCome(status.Deadline) {
			status.Phase = Closed
		}
		return status, err
	}
	p, err := a.playoff(ctx)
	if err != nil {
		return status, err
	}
	status.Phase, status.PlayoffState, status.PlayoffFailure, status.Champions = Final, p.publicState(), p.Failure, p.champions()
	if p.State == leaderboard.PlayoffPublished {
		status.Playoff = c.Playoff()
	}
	return status, nil
}

func hasCome(t time.Time) bool { return !t.IsZero() && !time.Now().Before(t) }

// Pause stops the ladder from planning matches, or with false lets it go on.
func (a *Admin) Pause(ctx context.Context, paused bool) error {
	if err := a.refuseFinal(ctx); err != nil {
		return err
	}
	return a.apply(ctx, a.Ledger.PauseContest(ctx, paused))
}

// Close ends submissions ahead of the deadline.
func (a *Admin) Close(ctx context.Context) error {
	if err := a.refuseFinal(ctx); err != nil {
		return err
	}
	return a.apply(ctx, a.Ledger.CloseContest(ctx, time.Now()))
}

// Reopen undoes Close, until the deadline comes or the table is final.
func (a *Admin) Reopen(ctx context.Context) error {
	status, err := a.Status(ctx)
	if err != nil {
		return err
	} else if status.DeadlinePassed && status.PlayoffState == "" {
		return refusal.New(http.StatusConflict, "To take more submissions, give the config a later deadline and restart the server.", "The deadline has passed")
	}
	if err := a.refuseFinal(ctx); err != nil {
		return err
	}
	return a.apply(ctx, a.Ledger.CloseContest(ctx, time.Time{}))
}

func (a *Admin) refuseFinal(ctx context.Context) error {
	status, err := a.Status(ctx)
	if status.Phase == Final {
		return refusal.New(http.StatusConflict, "Only disqualifying or enabling a bot can still change them.", "The standings of %s are final", status.Name)
	}
	return err
}

// SetBotState disables, disqualifies or reinstates a bot, in all its versions, and has the ratings
// fitted again. It works on a final table too.
func (a *Admin) SetBotState(ctx context.Context, bot string, state leaderboard.State) error {
	_, t, err := a.ladder(ctx)
	if err == nil {
		_, err = t.Entrant(bot)
	}
	if err != nil {
		return err
	}
	return a.apply(ctx, a.Ledger.SetBotState(ctx, leaderboard.BotState{Bot: bot, State: state}))
}

func (a *Admin) ladder(ctx context.Context) (leaderboard.Contest, *leaderboard.Tournament, error) {
	c, err := a.Ledger.Contest(ctx)
	if err != nil {
		return c, nil, err
	}
	t, err := a.Ledger.Tournament(ctx, c.Name)
	return c, t, err
}

// unapplied returns the bots' states that a ladder does not show yet.
func (a *Admin) unapplied(ctx context.Context, t *leaderboard.Tournament) ([]leaderboard.BotState, error) {
	states, err := a.Ledger.BotStates(ctx)
	return slices.DeleteFunc(states, func(r leaderboard.BotState) bool {
		i, err := t.Entrant(r.Bot)
		return err != nil || t.Entrants[i].State == r.State
	}), err
}

// apply takes the error from storing a change, and waits until the ladder shows the change.
// A server that is playing the ladder applies it. Without one, apply does so itself.
func (a *Admin) apply(ctx context.Context, err error) error {
	if a.changed != nil {
		a.changed()
	}
	for err == nil {
		err = a.amend(ctx)
		if !errors.Is(err, leaderboard.ErrClaimed) {
			return err
		}
		select {
		case <-time.After(50 * time.Millisecond):
			err = nil
		case <-ctx.Done():
			err = ctx.Err()
		}
	}
	return err
}

// amend applies the stored changes to the ladder. It returns [leaderboard.ErrClaimed] if that is for a server to do.
func (a *Admin) amend(ctx context.Context) error {
	c, t, err := a.ladder(ctx)
	if err != nil {
		return err
	}
	states, err := a.unapplied(ctx, t)
	if err != nil || len(states) == 0 && t.Paused == c.Paused {
		return err
	}
	release, err := a.Ledger.Claim(c.Name)
	if err != nil {
		return err
	}
	defer release()
	// Whoever had the claim may have changed the ladder since it was read.
	c, t, err = a.ladder(ctx)
	if err != nil {
		return err
	}
	states, err = a.unapplied(ctx, t)
	if err != nil {
		return err
	}
	recorder, err := a.Ledger.Recorder(ctx, t)
	if err != nil {
		return err
	}
	entrants := slices.Clone(t.Entrants)
	for _, r := range states {
		i, _ := t.Entrant(r.Bot) // unapplied has found it
		entrants[i].State = r.State
	}
	if err := recorder.Amend(ctx, entrants, c.Paused); err != nil {
		return err
	}
	return recorder.Rate(ctx)
}

// stateOf returns the state of a bot's line, or Active if it has none yet.
func stateOf(t *leaderboard.Tournament, bot string) leaderboard.State {
	i, err := t.Entrant(bot)
	if err != nil {
		return leaderboard.Active
	}
	return t.Entrants[i].State
}

func stateName(state leaderboard.State) string {
	return [...]string{"active", "disabled", "disqualified"}[state]
}
