package arena

import "time"

// settlePerson plays a person's next input in a match that does not wait for them. Having none, or a bad one, is no fault.
func (p *participant) settlePerson() {
	away, err := p.person.play(p.seat.run.sim, p.seat.index)
	if err != nil {
		p.person.refuse(invalidAction(err, nil).Reason)
	}
	if p.awayTooLong(away) {
		// It is not a no-show, since a ladder does not rate those.
		p.missAndForfeit(*Faultf(Timeout, "stayed away for more than the %v allowed", p.seat.run.Limits.Reconnect))
	}
}

// settlePersonsTurn says whether a person whom the match waits for has acted, left or run out of time.
func (p *participant) settlePersonsTurn(now time.Time) bool {
	r, seat := p.seat.run, p.seat.index
	switch moved := p.tryInputs(); {
	case moved:
		p.charge(r.sim.Tick(), now.Sub(p.promptedAt))
		p.strikes = 0
	case r.Changes.has(seat):
		r.vacate(seat)
	case now.Before(p.clock.due):
		return false
	case p.person.isAway():
		p.missAndForfeit(*Faultf(Timeout, "stayed away until the clock ran out"))
	default:
		p.timeOut(Faultf(Timeout, "made no move within %v", p.moveLimit().Round(time.Millisecond)))
	}
	if r.Wait != nil {
		r.Wait(seat, time.Time{})
	}
	return true
}

// tryInputs plays the first legal move that a person has sent for this turn, and says whether there was one.
func (p *participant) tryInputs() bool {
	for {
		sent, err := p.person.playTurn(p.seat.run.sim, p.seat.index)
		if err == nil {
			return sent
		}
		p.person.refuse(invalidAction(err, nil).Reason)
	}
}
