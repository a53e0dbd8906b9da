package contest

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/botarena/botarena/runner/format"
)

// Bracket is the part of a playoff that anyone may see. It is built field by field from the
// result, so whatever a format adds to its structure stays secret.
type Bracket struct {
	Rounds []Round `json:"rounds"`
	// Latest is the tie that was revealed last, and Next the one to come. Either may be nil.
	Latest *Tie `json:"-"`
	Next   *Tie `json:"-"`

	complete bool
}

// Round is a column of a [Bracket].
type Round struct {
	Name string `json:"name"`
	Ties []*Tie `json:"ties"`
}

// Tie is one step of the reveal: a knockout tie, a Swiss table, or the table of a group.
type Tie struct {
	Round string `json:"-"`
	// Step counts from 1 in the order of the reveal. It is 0 until the tie is revealed, and for a bye.
	Step  int    `json:"step,omitempty"`
	Sides []Side `json:"sides"`
	Bye   bool   `json:"bye,omitempty"`
	// BySeed says that the tie ended level, and went to the better seed.
	BySeed bool `json:"by_seed,omitempty"`

	matches []int64
}

// Matches returns how many matches a revealed tie had.
func (t *Tie) Matches() int { return len(t.matches) }

// Side is one bot in a tie. Bot is empty while naming it would give an earlier tie away.
type Side struct {
	Bot    string  `json:"bot"`
	Points float64 `json:"points"`
	Won    bool    `json:"won,omitempty"`
}

func (b *Bracket) tie(step int) *Tie {
	for _, round := range b.Rounds {
		for _, tie := range round.Ties {
			if step > 0 && tie.Step == step {
				return tie
			}
		}
	}
	return nil
}

// reveal returns a result's bracket with only its first ties decided.
func reveal(result *format.Structure, ties int) Bracket {
	r := revealer{Bracket: Bracket{Rounds: []Round{}}, ties: ties, undecided: map[string]bool{}}
	for _, stage := range result.Stages {
		// Who is in a stage depends on all of the stage before.
		if r.Next != nil {
			break
		}
		r.addStage(stage)
	}
	r.complete = r.Next == nil
	return r.Bracket
}

type revealer struct {
	Bracket
	// ties is how many to reveal, and step how many have been.
	ties, step int
	// undecided holds the bots that are in a tie that is still secret.
	undecided map[string]bool
}

func (r *revealer) addStage(stage format.Stage) {
	for i, round := range stage.Rounds {
		// A Swiss round's pairings, and whether a grand final is replayed, depend on all that went before.
		dependent := round.Bracket == "" || round.Bracket == "final" && stage.Rounds[i-1].Bracket == "final"
		if dependent && r.Next != nil {
			return
		}
		r.Rounds = append(r.Rounds, Round{Name: round.Name})
		for _, table := range round.Tables {
			tie := Tie{Bye: table.Bye, BySeed: table.BySeed}
			for seat, bot := range table.Bots {
				side := Side{Bot: bot, Won: bot != "" && bot == table.Winner}
				if seat < len(table.Points) {
					side.Points = table.Points[seat]
				}
				tie.Sides = append(tie.Sides, side)
			}
			for _, span := range table.Matches {
				for number := span.First; number <= span.Last; number++ {
					tie.matches = append(tie.matches, number)
				}
			}
			r.add(tie)
		}
	}
	if len(stage.Rounds) == 0 || stage.Rounds[0].Bracket == "" && r.Next == nil {
		r.addTables(stage)
	}
}

// addTables adds a stage's ranking, as one tie for each group.
func (r *revealer) addTables(stage format.Stage) {
	groups := map[int][]Side{}
	for i, place := range stage.Places {
		groups[place.Group] = append(groups[place.Group], Side{Bot: place.Bot, Points: place.Points, Won: i < stage.Advance || stage.Advance == 0 && place.Rank == 1})
	}
	clear(r.undecided)
	for _, group := range slices.Sorted(maps.Keys(groups)) {
		name, sides := "Table", groups[group]
		if len(groups) > 1 {
			name = fmt.Sprint("Group ", group)
		}
		if r.step >= r.ties {
			// Their order is the result.
			slices.SortFunc(sides, func(a, b Side) int { return strings.Compare(a.Bot, b.Bot) })
		}
		r.Rounds = append(r.Rounds, Round{Name: name})
		r.add(Tie{Sides: sides})
	}
}

// add puts a tie in the last round: whole if it is revealed, and otherwise with only the
// bots whose way to it is public.
func (r *revealer) add(whole Tie) {
	round := &r.Rounds[len(r.Rounds)-1]
	whole.Round = round.Name
	if !whole.Bye && r.step < r.ties {
		r.step++
		whole.Step, r.Latest = r.step, &whole
		round.Ties = append(round.Ties, &whole)
		return
	}
	tie := &Tie{Round: round.Name, Bye: whole.Bye, Sides: make([]Side, len(whole.Sides))}
	for i, side := range whole.Sides {
		if !r.undecided[side.Bot] {
			tie.Sides[i].Bot, r.undecided[side.Bot] = side.Bot, !whole.Bye
		}
	}
	if !whole.Bye && r.Next == nil {
		r.Next = tie
	}
	round.Ties = append(round.Ties, tie)
}
