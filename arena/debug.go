package arena

import (
	"context"
	"io"
	"time"

	"github.com/botarena/botarena/arena/protocol"
)

// Debug is for matches whose limits have been lifted, so that a bot can stop at a
// breakpoint. It applies to the bots that speak our own protocol.
type Debug struct {
	// Move is the time that they are told they have, or one that uses it all would never answer.
	Move time.Duration
	// Log is sent what they log, as it comes. Several may write to it at once.
	Log io.Writer
}

type debugKey struct{}

// WithDebug returns a context under which matches are played with debug.
func WithDebug(ctx context.Context, debug Debug) context.Context {
	return context.WithValue(ctx, debugKey{}, debug)
}

// applyDebug follows the context's [Debug], if it has one.
func (s *Seat) applyDebug(ctx context.Context, start *protocol.Start) {
	debug, ok := ctx.Value(debugKey{}).(Debug)
	if !ok {
		return
	}
	start.MoveMS = debug.Move.Milliseconds()
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.log.echo == nil {
		// A program may have written before it is greeted, as a debugger does to give its address.
		_, _ = io.WriteString(debug.Log, LogText(s.log.export()))
		s.log.echo = debug.Log
	}
}
