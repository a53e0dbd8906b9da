package rules

// Bot is a bot that runs inside this process, with its types erased. It reads and
// writes the game's structs directly. It cannot be interrupted, so it has no clock
// and must be trusted to return; a panic forfeits its match.
type Bot struct {
	// act is a func(*V, *A), or a func(Seating[C]) func(*V, *A).
	act      any
	reporter Reporter
}

// Reporter is told what a bot gives to [Seating.Metric].
type Reporter interface {
	Metric(name string, value float64)
}

// ReportingTo returns the bot with a reporter for one match.
func (b Bot) ReportingTo(reporter Reporter) Bot { return Bot{b.act, reporter} }

// Seating is what a bot learns at the start of a match.
type Seating[C any] struct {
	// Config is shared, and read-only.
	Config  *C
	Seat    int
	Players int
	// Teams says who is on whose side.
	Teams Teams
	// Seed is for the bot's own randomness. It tells nothing of the match's seed.
	Seed uint64

	reporter Reporter
}

// Metric reports a number of the bot's own, such as its depth of search, that its results can be split by.
func (s Seating[C]) Metric(name string, value float64) {
	if s.reporter != nil {
		s.reporter.Metric(name, value)
	}
}

// BotFunc makes a bot that keeps no state. act fills in a zeroed action. Matches
// call it in parallel. The view is the bot's own until act returns.
func BotFunc[V, A any](act func(view *V, action *A)) Bot {
	return Bot{act: act}
}

// NewBot makes a bot with state: seat is called at the start of each match, and
// returns the function that plays that match, as in [BotFunc].
func NewBot[C, V, A any](seat func(Seating[C]) func(view *V, action *A)) Bot {
	return Bot{act: seat}
}

// seater returns the function that seats the bot, or nil if the bot is for another game.
func seater[C, V, A any](bot Bot) func(Seating[C]) func(*V, *A) {
	switch act := bot.act.(type) {
	case func(Seating[C]) func(*V, *A):
		return act
	case func(*V, *A):
		return func(Seating[C]) func(*V, *A) { return act }
	}
	return nil
}
