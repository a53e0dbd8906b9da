package runner

import (
	"sync"
	"time"

	"github.com/botarena/botarena/internal/socket"
	"github.com/botarena/botarena/runner/config"
)

// personWait is the least time that a match waits for an absent person.
const personWait = 10 * time.Minute

func isInvited(bot config.Bot) bool { return bot.Connect || bot.Human }

// invite opens the run on its host, and lets in the bots that connect to us and the people.
func (r *roster) invite(secret []byte) (invitations []Invited, err error) {
	if r.options.Host != nil {
		if err := r.options.Host.Open(r.plan); err != nil {
			return nil, err
		}
	}
	for i, bot := range r.plan.Bots {
		if !isInvited(bot) {
			continue
		}
		if r.options.Host == nil {
			if r.options.Host, err = listenForBots(r.options.Listen); err != nil {
				return nil, err
			}
		}
		wait := r.plan.Limits.Connect
		if bot.Human {
			wait = max(wait, personWait)
		}
		url, guest, err := r.options.Host.Invite(Invitation{
			Plan: r.plan, Bot: bot, Token: token(secret, r.plan.Name, bot.Name), Wait: wait,
			OnChange: func(connected bool) { r.options.Notify(Presence{Bot: bot.Name, Connected: connected}) },
		})
		if err != nil {
			return nil, err
		}
		r.entries[i].invited, invitations = guest, append(invitations, Invited{Bot: bot.Name, URL: url, Wait: wait})
	}
	return invitations, nil
}

// Farewell returns the WebSocket close code and the reason for those who were at a run that has ended.
func Farewell(finished bool) (code int, reason string) {
	if finished {
		return socket.CloseFinished, "the tournament is over"
	}
	return socket.CloseStopping, "the tournament was stopped"
}

func (r *roster) dismissInvited(finished bool) {
	code, reason := Farewell(finished)
	var leaving sync.WaitGroup
	for _, e := range r.entries {
		if e.invited != nil {
			leaving.Go(func() { e.invited.Dismiss(code, reason) })
		}
	}
	leaving.Wait()
	if r.options.Host != nil {
		r.options.Host.Close(r.plan, finished)
	}
}
