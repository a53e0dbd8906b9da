package board

import (
	"slices"

	"github.com/botarena/botarena/runner/format"
)

// maxBracketTies is the most ties in a column of a bracket. Larger rounds are listed like Swiss ones.
const maxBracketTies = 16

// stageView is one stage of a format, cut down to the bots of one page.
type stageView struct {
	format.Stage
	// Number counts from 1, and is 0 if the tournament has no other stage.
	Number int
	Groups []groupView
	Pages  []pageLink
	// Round is the one chosen from Tabs.
	Tabs     []pageLink
	Round    *roundView
	Brackets []bracketView
	Chart    *chart
}

// groupView is a table of places. Its Number is 0 if the stage has no groups.
type groupView struct {
	Number int
	Places []placeView
}

type placeView struct {
	format.Place
	Href     string
	Advances bool
}

type bracketView struct {
	Side   string
	Rounds []roundView
}

type roundView struct {
	Name   string
	Byes   []string
	Tables []tableView
	// Merges says that each tie is fed by two of the column before.
	Merges bool
}

type tableView struct {
	format.Series
	Sides []sideView
	Href  string
}

type sideView struct {
	Bot    string
	Points float64
	Won    bool
}

// stages returns the stages that have something to show, the latest first.
func (v visit) stages(pages []pageLink) (views []stageView) {
	structure := v.Tournament.Structure
	for i, stage := range slices.Backward(structure.Stages) {
		if len(stage.Places) == 0 && stage.Test == nil {
			continue
		}
		view := v.stage(stage)
		if len(structure.Stages) > 1 || v.Tournament.Settings.Format.Kind == "stages" {
			view.Number = i + 1
		}
		if len(stage.Places) > rowsPerPage {
			view.Pages = pages
		}
		views = append(views, view)
	}
	return views
}

func (v visit) stage(stage format.Stage) stageView {
	view := stageView{Stage: stage, Chart: testChart(stage.Test)}
	first := 0
	if len(stage.Places) > rowsPerPage {
		first = min(int(max(v.Place.page, 1)-1)*rowsPerPage, len(stage.Places))
	}
	onPage := map[string]bool{}
	var places []placeView
	for i := first; i < min(first+rowsPerPage, len(stage.Places)); i++ {
		place := stage.Places[i]
		onPage[place.Bot] = true
		places = append(places, placeView{place, v.Links.Bot(place.Bot), i < stage.Advance})
	}
	var listed []format.Round
	for _, round := range stage.Rounds {
		if round.Bracket == "" || len(round.Tables) > maxBracketTies {
			listed = append(listed, round)
		} else {
			view.addColumn(round.Bracket, v.round(round, nil))
		}
	}
	if len(view.Brackets) == 0 {
		view.Groups = groupsOf(places)
	}
	if len(listed) > 0 {
		view.Tabs, view.Round = v.chosenRound(listed, onPage)
	}
	return view
}

func groupsOf(places []placeView) (groups []groupView) {
	slices.SortStableFunc(places, func(a, b placeView) int { return a.Group - b.Group })
	for i, place := range places {
		if i == 0 || place.Group != places[i-1].Group {
			groups = append(groups, groupView{Number: place.Group})
		}
		last := &groups[len(groups)-1]
		last.Places = append(last.Places, place)
	}
	return groups
}

// addColumn adds a round to its bracket. The brackets end up in the order winners, losers, final or third.
func (s *stageView) addColumn(side string, round roundView) {
	i := slices.IndexFunc(s.Brackets, func(b bracketView) bool { return b.Side == side })
	if i < 0 {
		if i = len(s.Brackets); side == "winners" {
			i = 0
		}
		s.Brackets = slices.Insert(s.Brackets, i, bracketView{Side: side})
	}
	bracket := &s.Brackets[i]
	if n := len(bracket.Rounds); n > 0 {
		round.Merges = len(bracket.Rounds[n-1].Tables) > len(round.Tables)
	}
	bracket.Rounds = append(bracket.Rounds, round)
}

// chosenRound returns the round that the address asks for, or else the latest that has begun.
func (v visit) chosenRound(rounds []format.Round, onPage map[string]bool) (tabs []pageLink, chosen *roundView) {
	current := 0
	for i, round := range rounds {
		if slices.ContainsFunc(round.Tables, func(t format.Series) bool { return len(t.Matches) > 0 }) {
			current = i
		}
	}
	if asked := int(v.Place.round); asked > 0 && asked <= len(rounds) {
		current = asked - 1
	}
	for i, round := range rounds {
		tabs = append(tabs, pageLink{round.Name, v.Links.to(place{page: v.Place.page, round: int64(i + 1)}) + "#rounds", i == current})
	}
	return tabs, new(v.round(rounds[current], onPage))
}

// round returns a round with the tables that seat one of some bots, or with all if that is nil.
func (v visit) round(round format.Round, bots map[string]bool) roundView {
	view := roundView{Name: round.Name, Byes: round.Byes}
	for _, table := range round.Tables {
		if bots == nil || slices.ContainsFunc(table.Bots, func(bot string) bool { return bots[bot] }) {
			view.Tables = append(view.Tables, v.table(table))
		}
	}
	return view
}

func (v visit) table(table format.Series) tableView {
	view := tableView{Series: table}
	best := slices.Max(table.Points)
	alone := !slices.Contains(table.Points[slices.Index(table.Points, best)+1:], best)
	for i, bot := range table.Bots {
		won := table.Done && bot != "" && (bot == table.Winner || table.Winner == "" && alone && table.Points[i] == best)
		view.Sides = append(view.Sides, sideView{bot, table.Points[i], won})
	}
	if n := len(table.Matches); n > 0 {
		view.Href = v.Links.to(place{view: matchList, Bot: table.Bots[0], Opponent: table.Bots[1], before: table.Matches[n-1].Last + 1})
	}
	return view
}

func testChart(test *format.Test) *chart {
	if test == nil {
		return nil
	}
	points := []point{{0, 0}}
	for _, p := range test.Path {
		points = append(points, point{float64(p.Matches), p.LLR})
	}
	return newChart("Log-likelihood ratio by matches played", points,
		level{test.Upper, "upper bound", "good"}, level{test.Lower, "lower bound", "bad"})
}

// Champion returns the sole winner of a finished tournament whose format ranks bots, or "".
func (t *tournament) Champion() string {
	places := t.Structure.Places
	if !t.Finished || len(places) < 2 || places[0].Rank == places[1].Rank {
		return ""
	}
	return places[0].Bot
}
