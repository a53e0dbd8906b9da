package runner

import (
	"context"
	"sync"
	"time"

	"github.com/botarena/botarena/internal/socket"
	"github.com/botarena/botarena/runner/bot"
)

// personWait is the least time that a match waits for an absent person.
const personWait = 10 * time.Minute

// invite opens the run on its host, and lets in the bots that connect to us and the people.
// Even after an error, dismiss must be called when the run ends.
func (f *field) invite(secret []byte) (invitations []Invited, dismiss func(finished bool), err error) {
	var guests []Guest
	dismiss = func(finished bool) {
		var leaving sync.WaitGroup
		for _, guest := range guests {
			leaving.Go(func() { guest.Dismiss(socket.EndOfRun(finished)) })
		}
		leaving.Wait()
		if f.host != nil {
			f.host.Close(f.plan, finished)
		}
	}
	f.host = f.options.Host
	if f.host != nil {
		if err := f.host.Open(f.plan); err != nil {
			return nil, dismiss, err
		}
	}
	for _, b := range f.members() {
		if !b.Invited() {
			continue
		}
		if f.host == nil {
			if f.host, err = listenForBots(f.options.Listen); err != nil {
				return nil, dismiss, err
			}
		}
		wait := f.plan.Limits.Connect
		if b.Human {
			wait = max(wait, personWait)
		}
		url, guest, err := f.host.Invite(Invitation{
			Plan: f.plan, Bot: b.Spec, Token: token(secret, f.plan.Name, b.Name), Wait: wait,
			OnChange: func(connected bool) { f.options.Notify(Presence{Bot: b.Name, Connected: connected}) },
		})
		if err != nil {
			return nil, dismiss, err
		}
		b.Invitation, guests, invitations = guest, append(guests, guest), append(invitations, Invited{Bot: b.Name, URL: url, Wait: wait})
	}
	return invitations, dismiss, nil
}

// showFinishedRooms opens and ends the rooms of a run that was finished before, so that their links still show how it ended.
func (s *session) showFinishedRooms(ctx context.Context, plan *frozenPlan) error {
	if s.options.Host == nil {
		return nil
	}
	secret, err := s.ledger.Secret(ctx)
	if err != nil {
		return err
	}
	f := &field{session: s, plan: plan.Plan}
	for _, entrant := range plan.bots {
		for _, version := range entrant.Members() {
			if version.Human {
				f.bots = append(f.bots, &bot.Bot{Frozen: version})
			}
		}
	}
	_, dismiss, err := f.invite(secret)
	dismiss(true)
	return err
}
