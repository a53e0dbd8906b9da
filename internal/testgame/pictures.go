package testgame

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/botarena/botarena/rules"
)

// Pick is the action of the games of turns: a column, or a card.
type Pick struct {
	Pick int `json:"pick"`
}

// Columns holds the seats of the discs in each of 7 columns, from the bottom.
type Columns struct {
	Discs [7][]int `json:"discs"`
	Last  int      `json:"last"`
}

// FullColumn is why [Drop] rejects a move. It would run as a script if it were taken for markup.
const FullColumn = "that column is full <img src=x onerror=x()>"

// Drop looks like Connect Four, but is won by four in a column. Its bot "left" plays the first free column.
var Drop = &rules.Game[struct{}, Columns, Pick]{
	Name:    "drop",
	Resolve: func(*struct{}) (rules.Spec, error) { return rules.Spec{MinSeats: 2, MaxSeats: 2, MaxTicks: 42}, nil },
	New:     func(*struct{}, int, rules.Seats, *rules.Env) rules.State[Columns, Pick] { return &drop{winner: -1} },
	Bots: map[string]rules.Bot{"left": rules.BotFunc(func(view *Columns, action *Pick) {
		action.Pick = slices.IndexFunc(view.Discs[:], func(column []int) bool { return len(column) < 6 })
	})},
	Picture: func(view *Columns, _ int) *rules.Picture {
		p := rules.NewPicture(7, 6)
		for x, column := range view.Discs {
			p.Cell(x, 0, 1, 6, "blue").Plays(Pick{x}, strconv.Itoa(x+1))
			for y := range 6 {
				if y < len(column) {
					p.Disc(x, 5-y, rules.SeatColour(column[y])).Marked = x == view.Last && y == len(column)-1
				} else {
					p.Disc(x, 5-y, "board")
				}
			}
		}
		return p
	},
}

type drop struct {
	Columns
	mover, winner int
}

func (d *drop) Acting() rules.Seats { return rules.Seats(0).With(d.mover) }
func (d *drop) Over() bool          { return d.winner >= 0 }

func (d *drop) Observe(_ int, view *Columns) {
	view.Last = d.Last
	for x, column := range d.Discs {
		view.Discs[x] = append([]int{}, column...)
	}
}

func (d *drop) Validate(_ int, action *Pick) error {
	if action.Pick < 0 || action.Pick > 6 || len(d.Discs[action.Pick]) == 6 {
		return errors.New(FullColumn)
	}
	return nil
}

func (d *drop) Step(inputs []rules.Input[Pick], _ *rules.Env) {
	if input := inputs[d.mover]; input.Status == rules.Acted {
		d.Last = input.Action.Pick
		d.Discs[d.Last] = append(d.Discs[d.Last], d.mover)
		column := d.Discs[d.Last]
		if len(column) >= 4 && !slices.Contains(column[len(column)-4:], 1-d.mover) {
			d.winner = d.mover
		}
	}
	for seat, input := range inputs {
		if input.Status == rules.Left {
			d.winner = 1 - seat
		}
	}
	d.mover = 1 - d.mover
}

func (d *drop) Outcome(standings []rules.Standing) {
	rules.Rank(standings, func(a, b int) int {
		if a == d.winner && a != b {
			return 1
		}
		return 0
	})
}

// Table is what an observer sees of [Cards]. A card that is hidden is -1.
type Table struct {
	Hands  [2][]int `json:"hands"`
	Played []int    `json:"played"`
	Points [2]int   `json:"points"`
}

// Cards has hidden hands of five. Each card scores its rank, and the bot "first" plays its first.
var Cards = &rules.Game[struct{}, Table, Pick]{
	Name: "cards",
	Resolve: func(*struct{}) (rules.Spec, error) {
		return rules.Spec{MinSeats: 2, MaxSeats: 2, MaxTicks: 6, Hidden: true}, nil
	},
	New: func(_ *struct{}, _ int, _ rules.Seats, env *rules.Env) rules.State[Table, Pick] {
		deck := make([]int, 32)
		for card := range deck {
			deck[card] = card
		}
		rules.Shuffle(&env.Rand, deck)
		return &cards{Table: Table{Hands: [2][]int{deck[:5], deck[5:10]}}}
	},
	Bots: map[string]rules.Bot{"first": rules.BotFunc(func(*Table, *Pick) {})},
	Picture: func(view *Table, seat int) *rules.Picture {
		p, me := rules.NewPicture(12, 11), max(seat, 0)
		p.Cell(0, 0, 12, 11, "green")
		for i, card := range view.Hands[1-me] {
			addCard(p, 3+i, 0, card)
		}
		for i, card := range view.Played {
			addCard(p, 3+i, 4, card)
		}
		for i, card := range view.Hands[me] {
			addCard(p, 1+2*i, 8, card).Plays(Pick{i}, strconv.Itoa(i+1))
		}
		p.Button("Play the first <b>").Plays(Pick{0}, "f")
		p.Caption = fmt.Sprintf("%d points to %d \x1b[2J", view.Points[me], view.Points[1-me])
		return p
	},
}

func addCard(p *rules.Picture, x, y, card int) *rules.Shape {
	if card < 0 {
		return p.Card(x, y, "", "")
	}
	return p.Card(x, y, fmt.Sprint(2+card/4, []string{"♠", "♥", "♣", "♦"}[card%4]), []string{"black", "red"}[card%2])
}

type cards struct {
	Table
	mover int
}

func (c *cards) Acting() rules.Seats { return rules.Seats(0).With(c.mover) }
func (c *cards) Over() bool          { return false }

func (c *cards) Observe(seat int, view *Table) {
	*view = Table{Played: append([]int{}, c.Played...), Points: c.Points}
	for owner, hand := range c.Hands {
		view.Hands[owner] = slices.Repeat([]int{-1}, len(hand))
		if seat == owner || seat == rules.Omniscient {
			copy(view.Hands[owner], hand)
		}
	}
}

func (c *cards) Step(inputs []rules.Input[Pick], _ *rules.Env) {
	hand := c.Hands[c.mover]
	i := min(max(inputs[c.mover].Action.Pick, 0), len(hand)-1)
	c.Played, c.Points[c.mover] = append(c.Played, hand[i]), c.Points[c.mover]+2+hand[i]/4
	c.Hands[c.mover], c.mover = slices.Delete(hand, i, i+1), 1-c.mover
}

func (c *cards) Outcome(standings []rules.Standing) {
	rules.Rank(standings, func(a, b int) int { return cmp.Compare(c.Points[a], c.Points[b]) })
}
