package contest

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/botarena/botarena/internal/refusal"
	"github.com/botarena/botarena/leaderboard"
)

// Admin runs a contest's accounts and rulings. It needs only the database, so it works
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
	// Playoff names the tournament that follows the ladder, once it has begun.
	Playoff string `json:"playoff,omitempty"`
}

func deadlineOf(c leaderboard.Contest) time.Time {
	if c.Deadline.IsZero() || !c.Closed.IsZero() && c.Closed.Before(c.Deadline) {
		return c.Closed
	}
	return c.Deadline
}

// Status says how the contest stands now.
func (o *Admin) Status(ctx context.Context) (Status, error) {
	c, err := o.Ledger.Contest(ctx)
	if err != nil {
		return Status{}, err
	}
	summary, err := o.Ledger.Summary(ctx, c.Name)
	status := Status{Name: c.Name, Phase: Open, Deadline: deadlineOf(c), Paused: c.Paused}
	if summary.Finished {
		status.Phase = Final
		if playoff, err := o.Ledger.Summary(ctx, c.Playoff()); playoff.ID > summary.ID {
			status.Playoff = playoff.Name
		} else if err != nil && !errors.Is(err, leaderboard.ErrNotFound) {
			return status, err
		}
	} else if !status.Deadline.IsZero() && !time.Now().Before(status.Deadline) {
		status.Phase = Closed
	}
	return status, err
}

// Pause stops the ladder from planning matches, or with false lets it go on.
func (o *Admin) Pause(ctx context.Context, paused bool) error {
	if err := o.refuseFinal(ctx); err != nil {
		return err
	}
	return o.enforce(ctx, o.Ledger.PauseContest(ctx, paused))
}

// Close ends submissions ahead of the deadline. With false it undoes that, until the table is final.
func (o *Admin) Close(ctx context.Context, closed bool) error {
	if err := o.refuseFinal(ctx); err != nil {
		return err
	}
	var at time.Time
	if closed {
		at = time.Now()
	}
	return o.enforce(ctx, o.Ledger.CloseContest(ctx, at))
}

func (o *Admin) refuseFinal(ctx context.Context) error {
	status, err := o.Status(ctx)
	if status.Phase == Final {
		return refusal.New(http.StatusConflict, "Only rulings on its bots can still change it.", "The table of %s is final", status.Name)
	}
	return err
}

// SetBotState disables, disqualifies or reinstates a bot, in all its versions, and has the ratings
// fitted again. It works on a final table too.
func (o *Admin) SetBotState(ctx context.Context, bot string, state leaderboard.State) error {
	_, t, err := o.ladder(ctx)
	if err == nil {
		_, err = t.Entrant(bot)
	}
	if err != nil {
		return err
	}
	return o.enforce(ctx, o.Ledger.SetBotState(ctx, leaderboard.BotState{Bot: bot, State: state}))
}

func (o *Admin) ladder(ctx context.Context) (leaderboard.Contest, *leaderboard.Tournament, error) {
	c, err := o.Ledger.Contest(ctx)
	if err != nil {
		return c, nil, err
	}
	t, err := o.Ledger.Tournament(ctx, c.Name)
	return c, t, err
}

// overdue returns the rulings that a ladder does not show yet.
func (o *Admin) overdue(ctx context.Context, t *leaderboard.Tournament) ([]leaderboard.BotState, error) {
	rulings, err := o.Ledger.BotStates(ctx)
	return slices.DeleteFunc(rulings, func(r leaderboard.BotState) bool {
		i, err := t.Entrant(r.Bot)
		return err != nil || t.Entrants[i].State == r.State
	}), err
}

// enforce returns once the ladder shows a change that was stored without error. Whoever
// plays the ladder makes it so; if nobody does, we do.
func (o *Admin) enforce(ctx context.Context, err error) error {
	if o.changed != nil {
		o.changed()
	}
	for err == nil {
		if err = o.amend(ctx); !errors.Is(err, leaderboard.ErrClaimed) {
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

func (o *Admin) amend(ctx context.Context) error {
	c, err := o.Ledger.Contest(ctx)
	if err != nil {
		return err
	}
	release, claimErr := o.Ledger.Claim(c.Name)
	if claimErr == nil {
		defer release()
	}
	c, t, err := o.ladder(ctx)
	if err != nil {
		return err
	}
	rulings, err := o.overdue(ctx, t)
	if err != nil || len(rulings) == 0 && t.Paused == c.Paused {
		return err
	} else if claimErr != nil {
		return claimErr
	}
	recorder, err := o.Ledger.Recorder(ctx, t)
	if err != nil {
		return err
	}
	entrants := slices.Clone(t.Entrants)
	for _, r := range rulings {
		i, _ := t.Entrant(r.Bot) // overdue has found it
		entrants[i].State = r.State
	}
	if err := recorder.Amend(ctx, entrants, c.Paused); err != nil {
		return err
	}
	return recorder.Rate(ctx)
}

// Line is an account, a bot on the ladder, or both under one name.
type Line struct {
	Name    string `json:"name"`
	Account bool   `json:"account"`
	Admin   bool   `json:"admin"`
	// Kind and State are empty without a bot. State is "active", "disabled" or "disqualified".
	Kind  string `json:"kind,omitempty"`
	State string `json:"state,omitempty"`
	// Latest tells of the account's newest version if that is not the one playing, as in "version 2: refused".
	Latest string `json:"latest,omitempty"`
}

// Members lists the accounts, and then the bots that have none.
func (o *Admin) Members(ctx context.Context) (lines []Line, err error) {
	_, t, err := o.ladder(ctx)
	if err != nil {
		return nil, err
	}
	accounts, err := o.Ledger.Accounts(ctx)
	index := map[string]int{}
	for i, a := range accounts {
		line := Line{Name: a.Name, Account: true, Admin: a.Admin}
		latest, err := o.Ledger.Submissions(ctx, a.ID, 1)
		if err != nil {
			return nil, err
		} else if len(latest) > 0 && latest[0].Status != leaderboard.StatusPlaying {
			line.Latest = fmt.Sprintf("version %d: %s", latest[0].Number, latest[0].Status)
		}
		lines, index[a.Name] = append(lines, line), i
	}
	for _, e := range t.Entrants {
		if e.State == leaderboard.Replaced {
			continue
		}
		i, known := index[e.Name]
		if !known {
			i, lines = len(lines), append(lines, Line{Name: e.Name})
		}
		lines[i].Kind, lines[i].State = e.Kind, [...]string{"active", "disabled", "disqualified"}[e.State]
	}
	return lines, err
}
