package process

import (
	"sync"
	"time"
)

const (
	// pauseDelay is the longest that a program runs on after its turn.
	pauseDelay = 10 * time.Millisecond
	// A program is paused at once, without that delay, one time for each slowRest that it has
	// lately spent waiting for its turn. So the signals take a small share of a slow match's
	// time, and a match of instant bots sends none.
	slowRest = time.Millisecond
	// maxPromptPauses bounds "lately".
	maxPromptPauses = 20
)

// pauser keeps a program, and all that it has started, from running between its turns.
type pauser struct {
	group *group

	mu sync.Mutex
	// restingSince is zero during the program's turn, and pausedSince while it can run.
	restingSince, pausedSince time.Time
	betweenMatches, throttled bool
	promptPauses              int
	// timer is not stopped when a turn comes, so that quick turns need not touch it.
	timer    *time.Timer
	timerSet bool
	killed   bool
}

// Rest says that the program's turn is over. It is paused until it is woken or written to.
func (p *pauser) Rest() { p.rest(false) }

func (p *pauser) rest(betweenMatches bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.betweenMatches = betweenMatches
	if !p.restingSince.IsZero() {
		return
	}
	p.restingSince = time.Now()
	switch {
	case p.promptPauses > 0 && !betweenMatches:
		p.promptPauses--
		p.pause()
	case p.timer == nil:
		p.timer, p.timerSet = time.AfterFunc(pauseDelay, p.pauseIfDue), true
	case !p.timerSet:
		p.timer.Reset(pauseDelay)
		p.timerSet = true
	}
}

func (p *pauser) pauseIfDue() {
	p.mu.Lock()
	defer p.mu.Unlock()
	left := pauseDelay - time.Since(p.restingSince)
	switch {
	case p.restingSince.IsZero() || !p.pausedSince.IsZero():
		p.timerSet = false
	case left > 0:
		p.timer.Reset(left)
	default:
		p.timerSet = false
		p.pause()
	}
}

// Wake ends a rest.
func (p *pauser) Wake() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.restingSince.IsZero() {
		return
	}
	if !p.betweenMatches {
		p.promptPauses = min(p.promptPauses+int(time.Since(p.restingSince)/slowRest), maxPromptPauses)
	}
	p.restingSince = time.Time{}
	p.resumeIfDue()
}

// Throttle says whether the program must wait even during its turn. A program that is
// paused is signalled again, in case it has woken itself.
func (p *pauser) Throttle(throttled bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.throttled = throttled
	p.resumeIfDue()
	if throttled || !p.pausedSince.IsZero() {
		p.pause()
	}
}

// PausedSince returns when the program was paused, or zero if it can run.
func (p *pauser) PausedSince() time.Time {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.pausedSince
}

// pause and resumeIfDue are called with p.mu held.
func (p *pauser) pause() {
	if p.killed {
		return
	}
	p.group.pause()
	if p.pausedSince.IsZero() {
		p.pausedSince = time.Now()
	}
}

func (p *pauser) resumeIfDue() {
	if !p.pausedSince.IsZero() && p.restingSince.IsZero() && !p.throttled && !p.killed {
		p.pausedSince = time.Time{}
		p.group.resume()
	}
}

// kill ends the program. No signal follows it, since the system may give its ids to others.
func (p *pauser) kill() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if !p.killed {
		p.killed = true
		p.group.kill()
	}
}
