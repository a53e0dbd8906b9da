package results

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// naming is one way in which titles tell the sides apart, as in home_team and away_team.
type naming struct {
	sides []string
	// counted says that the words only count the sides, so that score1 may belong to player_a.
	counted bool
	// seated says that the first side has the first seat. Other tables may well list the winner first.
	seated bool
}

var namings = []naming{
	{sides: numbers(0), counted: true},
	{sides: numbers(1), counted: true},
	{sides: strings.Split("abcdefgh", ""), counted: true},
	{sides: []string{"one", "two", "three", "four"}, counted: true},
	{sides: []string{"first", "second", "third", "fourth"}, counted: true},
	{sides: []string{"white", "black"}, seated: true},
	{sides: []string{"home", "away"}, seated: true},
	{sides: []string{"home", "visitor"}, seated: true},
	{sides: []string{"red", "blue", "green", "yellow"}},
	{sides: []string{"left", "right"}},
	{sides: []string{"x", "o"}},
	{sides: []string{"player", "opponent"}},
	{sides: []string{"bot", "opponent"}},
	{sides: []string{"agent", "opponent"}},
	{sides: []string{"team", "opponent"}},
	{sides: []string{"winner", "loser"}},
	{sides: []string{"winning", "losing"}},
}

// numbers goes one past the limit of seats, so that too many are refused and not dropped.
func numbers(from int) (words []string) {
	for seat := range maxSeats + 1 {
		words = append(words, strconv.Itoa(from+seat))
	}
	return words
}

// The words of plain titles.
var (
	playerWords = regexp.MustCompile(`^(player|bot|team|agent|engine|model|ai|side|p)?(name|id)?$`)
	sideRoles   = map[string]role{
		"score": roleScore, "scores": roleScore, "points": roleScore, "pts": roleScore, "goals": roleScore,
		"rank": roleRank, "place": roleRank, "wins": roleWins, "won": roleWins, "win": roleWins, "fault": roleFault,
	}
	singleRoles = map[string]role{
		"wins": roleWins, "won": roleWins, "losses": roleLosses, "lost": roleLosses,
		"draws": roleDraws, "drawn": roleDraws, "draw": roleDraws, "ties": roleDraws, "tie": roleDraws, "tied": roleDraws,
		"games": roleGames, "totalgames": roleGames, "numgames": roleGames, "ngames": roleGames, "played": roleGames,
		"result": roleResult, "outcome": roleResult, "void": roleVoid,
	}
)

// columnSet is columns whose titles differ only in the side that they name.
type columnSet struct {
	naming *naming
	// stem is the rest of each title.
	stem    string
	columns []int
}

func columnSets(titles []string) (sets []columnSet) {
	index := map[string]int{}
	for column, title := range slices.Backward(titles) {
		index[plainTitle(title)] = column
	}
	for i := range namings {
		n := &namings[i]
		for column, title := range titles {
			title = plainTitle(title)
			if index[title] != column || len(title) > maxNameBytes {
				continue
			}
			for at := range len(title) {
				after, found := strings.CutPrefix(title[at:], n.sides[0])
				// Where there is a bot0, bot1 is the second side and starts no set.
				_, fromZero := index[title[:at]+"0"+after]
				if !found || fromZero && n.sides[0] == "1" {
					continue
				}
				set := columnSet{naming: n, stem: title[:at] + after}
				for _, side := range n.sides {
					next, exists := index[title[:at]+side+after]
					if !exists {
						break
					}
					set.columns = append(set.columns, next)
				}
				if len(set.columns) > 1 {
					sets = append(sets, set)
				}
			}
		}
	}
	return sets
}

// role returns what a set holds if its stem says so, apart from a word for the players.
func (s columnSet) role(playerStem string) role {
	for word, kind := range sideRoles {
		before, after, found := strings.Cut(s.stem, word)
		if found && (before+after == playerStem || playerWords.MatchString(before+after)) {
			return kind
		}
	}
	return ""
}

func (s columnSet) listsWinnerFirst() bool { return strings.HasPrefix(s.naming.sides[0], "winn") }

// playerSets returns the sets that are likeliest to hold the bots' names.
func playerSets(sets []columnSet) []columnSet {
	named := func(s columnSet) bool { return playerWords.MatchString(s.stem) }
	for _, likely := range []func(columnSet) bool{
		func(s columnSet) bool { return named(s) && !s.listsWinnerFirst() && strings.HasSuffix(s.stem, "name") },
		func(s columnSet) bool { return named(s) && !s.listsWinnerFirst() && !strings.HasSuffix(s.stem, "id") },
		func(s columnSet) bool { return named(s) && strings.HasSuffix(s.stem, "name") },
		named,
		// Any other word will do if it is the only one, as in snake1, snake2, snake1_score, snake2_score.
		func(s columnSet) bool {
			return !slices.ContainsFunc(sets, func(other columnSet) bool { return other.role("") == "" && s.role(other.stem) != "" }) && s.role("") == ""
		},
	} {
		if found := slices.DeleteFunc(slices.Clone(sets), func(s columnSet) bool { return !likely(s) }); len(found) > 0 {
			return found
		}
	}
	return nil
}

// guessLayout returns the layout that a table's titles describe.
func guessLayout(titles []string) (layout, error) {
	l, sets := layout{}, columnSets(titles)
	candidates := playerSets(sets)
	if len(candidates) == 0 {
		return nil, l.check()
	}
	players := candidates[0]
	if len(candidates) > 1 {
		return nil, fmt.Errorf("either %.40q or %.40q could name the players", pick(titles, players.columns), pick(titles, candidates[1].columns))
	}
	if players.listsWinnerFirst() {
		l[roleWinner], l[roleLoser] = players.columns[:1], players.columns[1:]
	} else {
		l[rolePlayer] = players.columns
	}
	for _, set := range sets {
		kind := set.role(players.stem)
		if kind == "" || set.naming != players.naming && (!set.naming.counted || !players.naming.counted) {
			continue
		}
		if l[kind] != nil {
			return nil, fmt.Errorf("either %.40q or %.40q could give the %s", pick(titles, l[kind]), pick(titles, set.columns), kind)
		}
		l[kind] = set.columns
	}
	for column, title := range titles {
		if kind := singleRole(plainTitle(title)); kind != "" && l[kind] == nil {
			l[kind] = []int{column}
		}
	}
	// Beside a result, a lone column such as "won" is no total. Beside a winner and a loser it may mark draws.
	if l[rolePlayer] != nil && len(l[roleWins])+len(l[roleLosses]) < 2 {
		delete(l, roleWins)
		delete(l, roleLosses)
		delete(l, roleDraws)
	}
	// Ranks and wins say who won, whatever the scores were.
	if l[roleRank] != nil || l[roleWins] != nil {
		delete(l, roleScore)
	}
	if l[roleWins] == nil {
		delete(l, roleGames)
	}
	return l, l.check()
}

func singleRole(title string) role {
	for _, kind := range []role{roleWinner, roleLoser} {
		if rest, found := strings.CutPrefix(title, string(kind)); found && playerWords.MatchString(rest) {
			return kind
		}
	}
	return singleRoles[title]
}

// sideWords returns the seat that each word for a side stands for, such as "player2", "2" or
// "b", given the titles of the players. It also reports whether they are in the order of the seats.
func sideWords(titles []string) (seats map[string]int, seated bool) {
	seats = map[string]int{}
	for _, set := range columnSets(titles) {
		for side, column := range set.columns {
			word := set.naming.sides[side]
			for _, same := range []string{word, word[:1], "p" + word, "player" + word} {
				seats[same] = column
			}
			if set.naming.counted && set.naming.sides[0] != "0" {
				seats[strconv.Itoa(side+1)] = column
			}
		}
		seated = set.naming.seated && set.columns[0] == 0
	}
	for seat, title := range titles {
		seats[plainTitle(title)] = seat
	}
	return seats, seated
}
