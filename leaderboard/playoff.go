package leaderboard

import (
	"context"
	"math"
)

// The stored states of a [Playoff].
const (
	PlayoffPlaying = "playing"
	PlayoffFailed  = "failed"
	// PlayoffPlayed has a result, which is in no tournament of this database yet.
	PlayoffPlayed    = "played"
	PlayoffPublished = "published"
)

// AllTies is a count of revealed ties that covers any playoff.
const AllTies = math.MaxInt32

// Playoff is how far the playoff after a ladder has come. Its State is empty until it is started.
type Playoff struct {
	State, Failure string
	// Structure is the JSON of the whole result, which is secret beyond the first Revealed ties.
	Structure []byte
	Revealed  int
}

// Playoff returns the playoff that follows a ladder.
func (l *Ledger) Playoff(ctx context.Context, ladder int64) (p Playoff, err error) {
	err = l.get(ctx, "the playoff", nil, `SELECT state, failure, structure, revealed FROM playoffs WHERE ladder = ?`,
		[]any{ladder}, &p.State, &p.Failure, &p.Structure, &p.Revealed)
	return p, err
}

// StartPlayoff asks for the playoff to be played, with nothing revealed.
func (l *Ledger) StartPlayoff(ctx context.Context, ladder int64) error {
	return l.revise(ctx, `REPLACE INTO playoffs (ladder, state) VALUES (?, ?)`, ladder, PlayoffPlaying)
}

// AdvancePlayoff stores a playoff's state, failure and structure, if its state is still from.
func (l *Ledger) AdvancePlayoff(ctx context.Context, ladder int64, from string, p Playoff) error {
	return l.revise(ctx, `UPDATE playoffs SET state = ?, failure = ?, structure = ? WHERE ladder = ? AND state = ?`,
		p.State, p.Failure, string(p.Structure), ladder, from)
}

// RevealPlayoff makes at least so many of a playoff's ties public.
func (l *Ledger) RevealPlayoff(ctx context.Context, ladder int64, ties int) error {
	return l.revise(ctx, `UPDATE playoffs SET revealed = max(revealed, ?) WHERE ladder = ?`, ties, ladder)
}
