package results

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// role is what a column holds.
type role string

const (
	// These have a column for each side.
	rolePlayer role = "player"
	roleScore  role = "score"
	roleRank   role = "rank"
	roleFault  role = "fault"
	// roleWins has a column for each side, or one for the first side beside roleLosses.
	roleWins role = "wins"

	roleLosses role = "losses"
	roleDraws  role = "draws"
	roleGames  role = "games"
	roleResult role = "result"
	roleWinner role = "winner"
	roleLoser  role = "loser"
	roleVoid   role = "void"
)

var roles = []role{rolePlayer, roleScore, roleRank, roleFault, roleWins, roleLosses, roleDraws, roleGames, roleResult, roleWinner, roleLoser, roleVoid}

// layout gives each role's columns, in the order of the sides.
type layout map[role][]int

// namedLayout returns the layout that columns given as "ROLE=TITLE" have under some titles.
func namedLayout(columns, titles []string) (layout, error) {
	l := layout{}
	for _, column := range columns {
		name, title, _ := strings.Cut(column, "=")
		kind, index := role(plainTitle(name)), findColumn(titles, title)
		switch {
		case !slices.Contains(roles, kind) || plainTitle(title) == "":
			return nil, fmt.Errorf("%.40q is not ROLE=TITLE", column)
		case index < 0:
			return nil, fmt.Errorf("no column is called %.40q", title)
		case slices.Contains(l.columns(), index):
			return nil, fmt.Errorf("the column %.40q is named twice", title)
		}
		l[kind] = append(l[kind], index)
	}
	return l, l.check()
}

func (l layout) columns() []int { return slices.Concat(slices.Collect(maps.Values(l))...) }

// names returns the columns that hold the bots' names.
func (l layout) names() []int {
	if l[rolePlayer] != nil {
		return l[rolePlayer]
	}
	return slices.Concat(l[roleWinner], l[roleLoser])
}

// check makes sure that the columns say who played, and how each side did.
func (l layout) check() error {
	sides := len(l.names())
	if sides < 2 {
		return errors.New("no two columns name the players")
	}
	for _, kind := range roles[1:] {
		want := 1
		if slices.Contains([]role{roleScore, roleRank, roleFault}, kind) {
			want = sides
		} else if kind == roleWins {
			want = 2 - min(len(l[roleLosses]), 1)
		}
		if got := len(l[kind]); got != 0 && got != want {
			return fmt.Errorf("%q needs %d columns here, not %d", kind, want, got)
		}
	}
	ordered := l[roleScore] != nil || l[roleRank] != nil
	switch {
	case sides > 2 && (!ordered || l[roleWins] != nil || l[roleResult] != nil):
		return fmt.Errorf("a match of %d players needs a rank or a score for each, in place of wins or a result", sides)
	case l[roleWins] == nil && (l[roleLosses] != nil || l[roleDraws] != nil):
		return errors.New("a column of losses or draws needs one of wins")
	case !ordered && l[roleWins] == nil && l[roleResult] == nil && l[roleWinner] == nil:
		return errors.New("no column says who won")
	}
	return nil
}

// describe writes the layout as the value of --columns.
func (l layout) describe(titles []string) string {
	var columns []string
	for _, kind := range roles {
		for _, title := range pick(titles, l[kind]) {
			columns = append(columns, string(kind)+"="+plainTitle(title))
		}
	}
	return strings.Join(columns, ",")
}

// columnsAdvice tells how to name the columns of a table.
func columnsAdvice(titles []string) string {
	const how = "It is not PGN, nor one JSON match a line. If it is a table, name its columns:\n" +
		"  --columns player=TITLE,player=TITLE,score=TITLE,score=TITLE\n" +
		"The roles are player, score, rank and wins (once for each player), and result, winner, loser, losses, draws and games."
	if len(titles) < 2 {
		return how
	}
	return fmt.Sprintf("%s\nIts titles are %.30q.", how, titles[:min(len(titles), 30)])
}
