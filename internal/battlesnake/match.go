package battlesnake

import (
	"sync"
	"time"

	"github.com/google/uuid"

	"github.com/botarena/botarena/arena"
	"github.com/botarena/botarena/rules"
)

// sharedMatch is what the Battlesnake bots of one match share.
type sharedMatch struct {
	match arena.Match
	names []string
	bots  []*Bot

	mu         sync.Mutex
	translator *translator
	infos      []seatInfo
	view       []byte
}

func newSharedMatch(match arena.Match, names []string, bots []*Bot) *sharedMatch {
	return &sharedMatch{match: match, names: names, bots: bots, infos: make([]seatInfo, len(bots))}
}

// open loads the opening position. It sets one up from the seed, since a seat has no view until it is prompted.
func (m *sharedMatch) open(timeout time.Duration) (err error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.translator != nil {
		return nil
	}
	variant := m.match.Variant
	m.translator, err = newTranslator(variant, uuid.New(), m.names, timeout)
	if err == nil {
		m.load(variant.New(m.match.Seed, rules.FirstSeats(variant.Players)).AppendView(nil, rules.Public, rules.JSON))
	}
	return err
}

func (m *sharedMatch) load(view []byte) {
	for seat, bot := range m.bots {
		m.infos[seat].look = bot.appearance()
	}
	m.translator.load(view, m.infos)
}

// appendBody appends a seat's request for a tick. The first seat to ask fixes the turn's state
// for all, so that a seat that had to wait for a core hears no shout from the same turn.
func (m *sharedMatch) appendBody(dst []byte, p *player, tick int) []byte {
	m.mu.Lock()
	defer m.mu.Unlock()
	if tick != int(m.translator.request.Turn) {
		m.view = p.seat.AppendView(m.view[:0], rules.JSON)
		m.load(m.view)
	}
	return m.translator.appendBody(dst, p.index)
}

func (m *sharedMatch) note(seat int, latency time.Duration, shout string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.infos[seat].latency, m.infos[seat].shout = latency, shout
}
