package bot

import (
	"context"
	"errors"

	"github.com/botarena/botarena/arena"
)

// KindConnect is a bot that joins over a WebSocket.
const KindConnect = "connect"

func init() {
	register(kind{
		name:     KindConnect,
		is:       func(s *Spec) bool { return s.Connect || s.Guest != nil },
		open:     openGuest,
		whyLocal: guestIsLocal,
	})
}

// Reserver is an entrant who comes to us, and plays one match at a time.
type Reserver interface {
	// Reserve waits until the entrant is in no match, and returns its player for one.
	Reserve(ctx context.Context) (player arena.Player, release func(), err error)
}

// Guest is a bot that comes and goes.
type Guest interface {
	Reserver
	Present() bool
}

// ErrAway is the error of a match that one of its guests was not there to begin.
var ErrAway = errors.New("a guest was away")

func openGuest(_ context.Context, _ *Runtime, b *Bot) error {
	b.seat = func(ctx context.Context, m *match, seat int) error {
		guest := b.Invitation
		if b.Guest != nil {
			guest = b.Guest
			if !b.Guest.Present() {
				return ErrAway
			}
		}
		player, release, err := guest.Reserve(ctx)
		if err == nil {
			m.Players[seat], m.releases = player, append(m.releases, release)
		}
		return err
	}
	return nil
}

func guestIsLocal(*Frozen) string { return "it joins through this server" }
