package leaderboard

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Filter chooses matches. Its zero value chooses all, oldest first.
type Filter struct {
	// Bot and Opponent name bots that both took part.
	Bot, Opponent string
	// Version and OpponentVersion choose other versions of them than the current ones.
	Version, OpponentVersion string
	// Result is "win", "draw", "loss" or "void", and Fault a kind of fault or "any".
	// They are Bot's if one is named, and otherwise any seat's.
	Result, Fault string
	// Where is a trait and its value, such as "seat=0", "cause=wall", "map=a.txt" or "depth=2..4".
	// It is Bot's if one is named, and otherwise any seat's. No void match has a trait.
	Where string
	// From and To are the lowest and the highest number of a match. Zero sets no bound.
	From, To int64
	// After continues a listing from the match with this number, which is left out.
	// With Newest, that means the matches with lower numbers.
	After int64
	// Limit is the most matches to list. Zero means all.
	Limit int
	// Newest lists in reverse planning order.
	Newest bool
	// WithReplay also reads Replay and Journal.
	WithReplay bool
}

// Faults returns the values that [Filter.Fault] can have.
func Faults() []string { return slices.Concat(faultNames()[1:], []string{anyFault}) }

// Check refuses a filter that has an unknown value, or whose list would not be what it seems to ask for.
func (f Filter) Check() error {
	switch {
	case f.Fault != "" && !slices.Contains(Faults(), f.Fault):
		return fmt.Errorf("unknown fault %q; choose from %s", f.Fault, choices(Faults()))
	case f.Result != "" && !slices.Contains(Results(), f.Result):
		return fmt.Errorf("unknown result %q; choose from %s", f.Result, choices(Results()))
	case f.Opponent != "" && f.Bot == "" && (f.Fault != "" || f.Result != "" && f.Result != "void"):
		return errors.New("a result or a fault against an opponent needs a bot whose result or fault it is; name that bot too")
	case f.Opponent != "" && f.Opponent == f.Bot && f.Version == f.OpponentVersion:
		return errors.New("a bot is never its own opponent; name another opponent, or none")
	case f.From < 0 || f.To < 0 || f.To > 0 && f.From > f.To:
		return fmt.Errorf("no match can be numbered from %d to %d; give the lower number first", f.From, f.To)
	}
	return nil
}

func (f Filter) search(t *Tournament) (search, error) {
	q := search{tournament: t.ID, newest: f.Newest, first: f.From, last: cmp.Or(f.To, matchSpan-1)}
	bot, badBot := t.filtered(f.Bot, f.Version)
	opponent, badOpponent := t.filtered(f.Opponent, f.OpponentVersion)
	for _, name := range []string{f.Fault, f.Result} {
		if name != "" {
			q.tags = append(q.tags, tag{bot, name})
		}
	}
	if len(q.tags) == 0 {
		q.tags = append(q.tags, tag{bot, tagPlayed})
	}
	if opponent != anyEntrant {
		q.tags = append(q.tags, tag{opponent, tagPlayed})
	}
	var badWhere error
	if f.Where != "" {
		var has func(*Match, int) bool
		has, badWhere = t.parseWhere(f.Where)
		q.where = func(m *Match) bool {
			for seat := range m.Seats {
				if (bot == anyEntrant || m.Seats[seat].Entrant == bot) && has(m, seat) {
					return true
				}
			}
			return false
		}
	}
	return q, cmp.Or(badBot, badOpponent, badWhere, f.Check())
}

// CheckWhere refuses a [Filter.Where] that the tournament cannot answer.
func (t *Tournament) CheckWhere(where string) error {
	_, err := Filter{Where: where}.search(t)
	return err
}

// filtered returns the entrant that a filter names, which without a name is any.
func (t *Tournament) filtered(name, version string) (int, error) {
	if name == "" {
		return anyEntrant, nil
	} else if version == "" {
		return t.Entrant(name)
	}
	i := slices.IndexFunc(t.Entrants, func(e Entrant) bool { return e.Name == name && e.Version == version })
	if i < 0 {
		return 0, notFound("%s has no version %.80q of %.80q", t.Ref(), version, name)
	}
	return i, nil
}

// parseWhere returns the test of one seat that [Filter.Where] describes.
func (t *Tournament) parseWhere(where string) (func(m *Match, seat int) bool, error) {
	trait, value, found := strings.Cut(where, "=")
	trait, value = strings.TrimSpace(trait), strings.TrimSpace(value)
	switch {
	case !found || trait == "":
		return nil, fmt.Errorf("%.80q is no condition; write trait=value, as in seat=0 or depth=2..4", where)
	case slices.Contains(t.Pool.Variants.Keys(), trait):
		if items := t.Pool.Variants.Items(trait); !slices.Contains(items, value) {
			return nil, fmt.Errorf("%s was never %.80q; choose from %s", trait, value, choices(items))
		}
		return func(m *Match, _ int) bool { return m.Choices[trait] == value }, nil
	case trait == TraitCause:
		return func(m *Match, seat int) bool { return m.LostBy(seat) == value }, nil
	case trait == TraitOpponent:
		opponent, err := t.Entrant(value)
		return func(m *Match, seat int) bool {
			return m.Seats[seat].Entrant != opponent && slices.ContainsFunc(m.Seats, func(s Seat) bool { return s.Entrant == opponent })
		}, err
	}
	first, last, isRange := strings.Cut(value, "..")
	if !isRange {
		last = first
	}
	low, badLow := strconv.ParseFloat(first, 64)
	high, badHigh := strconv.ParseFloat(last, 64)
	if badLow != nil || badHigh != nil {
		return nil, fmt.Errorf("%.40s is no option with a list in %s, so it takes a number or a range such as 2..4, not %.40q", trait, t.Ref(), value)
	}
	return func(m *Match, seat int) bool {
		number, reported := m.Seats[seat].Metrics[trait]
		if trait == TraitSeat {
			number, reported = float64(seat), true
		}
		return reported && low <= number && number <= high
	}, nil
}
