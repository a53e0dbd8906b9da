package results

import (
	"bufio"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// rowReader counts the rows of a table.
type rowReader struct {
	results *Results
	titles  []string
	layout  layout
	// sides is from [sideWords].
	sides map[string]int
	// byName and bySide say how earlier rows gave the winner. A table must keep to one way,
	// since a bot may be called "2".
	byName, bySide bool
	// zero is a winner of 0 or -1 that was taken for a draw. That is safe only if
	// lastSideWon shows that the sides are numbered from 1.
	zero        string
	lastSideWon bool
}

func (r *Results) readTable(text *bufio.Reader, columns []string) error {
	layoutOf := guessLayout
	if len(columns) > 0 {
		layoutOf = func(titles []string) (layout, error) { return namedLayout(columns, titles) }
	}
	h, err := findHeader(text, func(titles []string) bool {
		_, err := layoutOf(titles)
		return err == nil
	})
	if h == nil {
		return err
	}
	l, err := layoutOf(h.titles)
	if err != nil {
		return fmt.Errorf("%w: %w.\n%s", errNoHeader, err, columnsAdvice(h.titles))
	}
	if len(columns) == 0 && l[roleVoid] == nil && len(l.columns()) < len(h.titles) {
		r.guessed = l.describe(h.titles)
	}
	rows := &rowReader{results: r, titles: h.titles, layout: l}
	rows.sides, r.options.FirstSeatIsA = sideWords(pick(h.titles, l.names()))
	// Only botarena's own export has this column.
	r.options.FirstSeatIsA = r.options.FirstSeatIsA || l[roleVoid] != nil
	if err := h.readRows(text, l.columns(), rows.add); err != nil {
		return err
	}
	if rows.zero != "" && !rows.lastSideWon {
		return fmt.Errorf("a winner of %s could mean a draw or a side; write the winner's name, or draw", rows.zero)
	}
	return nil
}

func (t *rowReader) cell(cells []string, kind role) string {
	if t.layout[kind] == nil {
		return ""
	}
	return cells[t.layout[kind][0]]
}

func (t *rowReader) add(cells []string) error {
	if t.cell(cells, roleVoid) != "" {
		t.results.addVoid()
		return nil
	}
	names := pick(cells, t.layout.names())
	for len(names) > 2 && names[len(names)-1] == "" {
		names = names[:len(names)-1]
	}
	for i, name := range names {
		names[i] = cleanName(name)
	}
	if t.layout[roleWins] != nil {
		return t.addTotals(cells, names)
	}
	ranks, err := t.ranks(cells, names, nil)
	switch {
	case err != nil:
		return err
	case ranks != nil:
		return t.results.addMatch(names, ranks, pick(cells, t.layout[roleFault]))
	case t.layout[roleScore] == nil && t.layout[roleRank] == nil && t.cell(cells, roleResult) != unfinished:
		return errors.New("it does not say who won; write draw for a draw, or remove a game that was not played")
	}
	t.results.addVoid()
	return nil
}

func (t *rowReader) addTotals(cells, names []string) error {
	// Whichever way the table has them, the second of these holds the first side's losses.
	columns := slices.Concat(t.layout[roleWins], t.layout[roleLosses], t.layout[roleDraws])
	var counts [3]int64
	for i, column := range columns {
		count, err := parseCount(t.titles[column], cells[column])
		if err != nil {
			return err
		}
		counts[i] = count
	}
	wins, losses, draws := counts[0], counts[1], counts[2]
	for _, column := range t.layout[roleGames] {
		games, err := parseCount(t.titles[column], cells[column])
		if err != nil {
			return err
		}
		if games != wins+draws+losses {
			return t.contradiction(cells, columns, t.layout[roleGames])
		}
	}
	if _, err := t.ranks(cells, names, ranksOf([]float64{-float64(wins), -float64(losses)})); err != nil {
		return err
	}
	return t.results.addDuels(names, wins, draws, losses)
}

// ranks returns the order that a row's columns agree on, or nil if all are empty. The order
// by wins is given if the table has them.
func (t *rowReader) ranks(cells, names []string, ranks []int) ([]int, error) {
	source := t.layout[roleWins]
	for _, kind := range []role{roleRank, roleScore, roleResult, roleWinner, roleLoser} {
		columns := t.layout[kind]
		columns = columns[:min(len(columns), len(names))]
		if !slices.ContainsFunc(columns, func(column int) bool { return !missing(cells[column], names) }) {
			continue
		}
		stated, err := t.statedRanks(kind, columns, cells, names)
		switch {
		case err != nil:
			return nil, err
		case ranks == nil && len(names) > 2 && len(columns) == 1:
			return nil, errors.New("its ranks or scores are missing")
		case ranks == nil:
			ranks, source = stated, columns
		case kind == roleLoser && agree(negated(ranks), negated(stated)), kind != roleLoser && agree(ranks, stated):
			// It confirms what is known.
		case len(names) == 2 && ranks[0] == ranks[1] && t.layout[rolePlayer] != nil &&
			slices.Equal(source, slices.Concat(t.layout[roleScore], t.layout[roleWins])):
			// A tie-break, such as penalties, settled a level score.
			ranks, source = stated, columns
		default:
			return nil, t.contradiction(cells, source, columns)
		}
	}
	return ranks, nil
}

// statedRanks returns the order according to the columns of one role.
func (t *rowReader) statedRanks(kind role, columns []int, cells, names []string) ([]int, error) {
	places, text := make([]float64, len(names)), cells[columns[0]]
	if len(columns) > 1 {
		for seat, column := range columns {
			number, ok := parseNumber(cells[column])
			if !ok {
				return nil, fmt.Errorf("%s is %.40q; write a number, with no separators of thousands", t.titles[column], cells[column])
			}
			places[seat] = number
			if kind == roleScore {
				places[seat] = -number
			}
		}
		return ranksOf(places), nil
	}
	if kind == roleResult {
		if ranks := parseResult(text); ranks != nil {
			return ranks, nil
		}
		// A result of 2 could be a side or a number of points.
		_, numeric := parseNumber(text)
		seat, ok := t.seat(text, names)
		if numeric || !ok {
			return nil, fmt.Errorf("the result is %.40q; write it from the first bot's side, as 1, 0.5 or 0, as win, draw or loss, or as 3-1", text)
		}
		places[seat] = -1
		return ranksOf(places), nil
	}
	seat, ok := t.seat(text, names)
	switch {
	case t.byName && t.bySide:
		return nil, fmt.Errorf("the %s is %.40q, and other rows give it another way; give it always by name or always by side", kind, text)
	case ok && kind == roleWinner:
		places[seat] = -1
	case ok:
		places[seat] = 1
	case text == "0" || text == "-1":
		// Other columns can confirm the draw.
		if t.layout[roleScore] == nil && t.layout[roleRank] == nil && t.layout[roleWins] == nil {
			t.zero = text
		}
	case !isDraw(text):
		return nil, fmt.Errorf("the %s is %.40q; write the name or the side of one of the row's bots, or draw", kind, text)
	}
	return ranksOf(places), nil
}

// seat returns the seat that a cell means, by its bot's name or by its side.
func (t *rowReader) seat(text string, names []string) (seat int, ok bool) {
	named := slices.Index(names, cleanName(text))
	side, isSide := t.sides[plainTitle(text)]
	isSide = isSide && side < len(names) && !strings.HasPrefix(text, "-")
	if isSide && (named < 0 || named == side || t.bySide) {
		t.bySide = t.bySide || named < 0
		t.lastSideWon = t.lastSideWon || side == len(t.layout.names())-1
		return side, true
	}
	t.byName = t.byName || named >= 0
	return named, named >= 0
}

func (t *rowReader) contradiction(cells []string, first, second []int) error {
	show := func(columns []int) string {
		var parts []string
		for _, column := range columns {
			parts = append(parts, fmt.Sprintf("%.40s is %.40q", strings.TrimSpace(t.titles[column]), cells[column]))
		}
		return strings.Join(parts, " and ")
	}
	return fmt.Errorf("its columns contradict each other: %s, but %s.\nCorrect the row, or leave the wrong columns out of --columns %s",
		show(first), show(second), t.layout.describe(t.titles))
}

// agree reports whether two orders have the same seats in first place. One that says that all
// of many seats are level, as a draw does, agrees with any shared first place.
func agree(ranks, stated []int) bool {
	firsts := func(ranks []int) (seats []int) {
		best := slices.Min(ranks)
		for seat, rank := range ranks {
			if rank == best {
				seats = append(seats, seat)
			}
		}
		return seats
	}
	a, b := firsts(ranks), firsts(stated)
	return slices.Equal(a, b) || len(a) > 1 && len(b) == len(stated)
}

func negated(ranks []int) []int {
	negated := make([]int, len(ranks))
	for seat, rank := range ranks {
		negated[seat] = -rank
	}
	return negated
}
