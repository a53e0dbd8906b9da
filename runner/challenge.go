package runner

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	mathrand "math/rand/v2"
	"slices"
	"time"

	"github.com/botarena/botarena/arena"
	"github.com/botarena/botarena/internal/socket"
	"github.com/botarena/botarena/leaderboard"
	"github.com/botarena/botarena/runner/bot"
	"github.com/botarena/botarena/runner/config"
	"github.com/botarena/botarena/runner/format"
)

// readyWait is how long a person has to come and get ready for a [Challenge].
const readyWait = 3 * time.Minute

// ErrNoMatch is wrapped by the error of a [Challenge] that cannot be had now.
var ErrNoMatch = errors.New("no match to be had")

// Challenge is one rated match between a person and bots of a ladder. It is played beside
// the ladder's own matches, which therefore never wait for a person, and is given its
// number once it has ended.
type Challenge struct {
	// URL is the person's room, and is their key to it.
	URL string

	ladder *Ladder
	// field has the match's own bots, in the order of their seats.
	field *field
	guest Guest
	// entrants are the ladder's, by seat. That of the person's seat is found later.
	entrants []int
	seat     int
}

// Challenge opens a room on the Host for a person, against bots drawn by lot. Play must be called.
func (l *Ladder) Challenge(name string) (*Challenge, error) {
	f := l.field.Load().clone()
	t, players := f.tournament, f.tournament.Pool.Players
	var opponents []int
	for i, e := range t.Entrants {
		// A guest would be kept from its other matches while the person gets ready.
		if b := f.plan.Bots[i]; e.State == leaderboard.Active && b.Name != "" && b.Guest == nil {
			opponents = append(opponents, i)
		}
	}
	switch i, err := t.Entrant(name); {
	case f.host == nil:
		return nil, fmt.Errorf("%w: a person needs the site to play on; set Options.Host", ErrNoMatch)
	case t.Paused:
		return nil, fmt.Errorf("%w: the ladder is paused", ErrNoMatch)
	case err == nil && t.Entrants[i].State != leaderboard.Active:
		return nil, fmt.Errorf("%w: an admin has stopped %s from playing", ErrNoMatch, name)
	case len(opponents) < players-1:
		return nil, fmt.Errorf("%w: the ladder has too few bots", ErrNoMatch)
	}
	mathrand.Shuffle(len(opponents), func(a, b int) { opponents[a], opponents[b] = opponents[b], opponents[a] })
	c := &Challenge{ladder: l, field: f, seat: mathrand.IntN(players)}
	c.entrants = slices.Insert(opponents[:players-1], c.seat, -1)

	spec := config.Bot{Name: name, Human: true}
	person, err := f.runtime.Open(context.Background(), &bot.Frozen{Spec: spec, Kind: spec.Kind()}, f.plan.Info())
	if err != nil {
		return nil, err
	}
	entered := f.bots
	// A host tells runs apart by their variant.
	f.plan.Name, f.plan.Variant, f.plan.Bots, f.bots = t.Name+": "+name, new(*f.plan.Variant), nil, nil
	f.game.Variant, f.matchID, t.Seed = f.plan.Variant, "challenge-"+rand.Text(), seedOrDrawn(nil)
	for seat, entrant := range c.entrants {
		if seat == c.seat {
			f.place(seat, person.Joining(entered[c.entrants[lender(seat)]], f.plan.Variant.TeamSize()))
		} else {
			f.place(seat, entered[entrant])
		}
	}
	c.URL, c.guest, err = f.host.Invite(Invitation{Plan: f.plan, Bot: spec, Token: rand.Text(), Wait: readyWait})
	if err != nil {
		f.host.Close(f.plan, false)
		return nil, err
	}
	person.Invitation = c.guest
	return c, nil
}

// Play plays the match and has the ladder store it. It returns [bot.ErrAway] if the person did
// not get ready in time. Once they have, the match counts even if they leave.
func (c *Challenge) Play(ctx context.Context) error {
	f, reason := c.field, "the match was called off, and is not rated"
	defer func() {
		c.guest.Dismiss(socket.CloseFinished, reason)
		f.host.Close(f.plan, true)
	}()
	f.host = readyTimeout{f.host}
	seats := make([]int, len(f.bots))
	for i := range seats {
		seats[i] = i
	}
	played, err := playJob(ctx, Job{Number: 1, Pairing: format.Pairing{Seats: seats, First: 1, Last: 1}, field: f})
	if err != nil {
		return err
	} else if played.Match.Seats[c.seat].Fault == string(arena.NoShow) {
		return bot.ErrAway
	}
	if err := c.store(ctx, played); err != nil {
		return err
	}
	if played.Match.Void == "" {
		reason = fmt.Sprintf("the match is over, and you took place %d of %d; you can start another on the contest's page", played.Match.Seats[c.seat].Rank, len(c.entrants))
	}
	return nil
}

// store returns once the match is on disk, where it goes after those that the ladder has planned.
func (c *Challenge) store(ctx context.Context, played Report) error {
	played.stored = make(chan struct{})
	if err := c.ladder.change(ctx, c.enter, func() { c.queue(played) }); err != nil {
		return err
	}
	select {
	case <-played.stored:
	case <-c.ladder.stopped:
	}
	// The ladder's last act may have been to store it.
	select {
	case <-played.stored:
		return nil
	default:
		return ErrStopped
	}
}

// enter is an [edit] that gives the person a line.
func (c *Challenge) enter(f *field) (err error) {
	t, name := f.tournament, c.field.bots[c.seat].Name
	c.entrants[c.seat], err = t.Entrant(name)
	if err == nil && t.Entrants[c.entrants[c.seat]].State != leaderboard.Active {
		return ErrStopped
	} else if err == nil {
		return nil
	}
	c.entrants[c.seat] = len(t.Entrants)
	t.Entrants = append(t.Entrants, leaderboard.Entrant{Name: name, Kind: bot.KindHuman, Version: "person", Manifest: []byte("{}")})
	f.place(c.entrants[c.seat], nil)
	return checkRoom(t)
}

// queue gives the played match a number, and has it stored after those that are already planned.
func (c *Challenge) queue(played Report) {
	number := c.ladder.format.Insert(c.entrants)
	played.Match.Number, played.Match.SeedSharedUntil, played.News = number, number, nil
	for seat, entrant := range c.entrants {
		played.Match.Seats[seat].Entrant = entrant
	}
	c.ladder.scheduler.held = append(c.ladder.scheduler.held, played)
}

// readyTimeout is a host that waits only so long for a person who has come to get ready.
type readyTimeout struct{ Host }

func (h readyTimeout) Stage(ctx context.Context, plan *config.Plan, bots []int, match *arena.Match) (func(*arena.Result), error) {
	waiting, cancel := context.WithTimeout(ctx, readyWait)
	defer cancel()
	done, err := h.Host.Stage(waiting, plan, bots, match)
	if errors.Is(err, context.DeadlineExceeded) {
		return nil, bot.ErrAway
	}
	return done, err
}
