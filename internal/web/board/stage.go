package board

import (
	"cmp"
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
	// Lead charts who is ahead in a sequential test, and Evidence how near its verdict is.
	Lead, Evidence *chart
	Search         *tuningView
}

// groupView is a table of places. Its Number is 0 if the stage has no groups.
type groupView struct {
	Number int
	Places []placeView
}

type placeView struct {
	format.Place
	Shown    rank
	Href     string
	Advances bool
}

type bracketView struct {
	Side   string
	Rounds []roundView
}

type roundView struct {
	Name string
	Byes []string
	Ties []tieView
	// Merges says that each tie is fed by two of the column before.
	Merges bool
}

type tieView struct {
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
func (v pageRequest) stages(pages []pageLink) (views []stageView) {
	structure := v.Tournament.Structure
	for i, stage := range slices.Backward(structure.Stages) {
		if len(stage.Places) == 0 && stage.Test == nil && stage.Tuning == nil {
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

func (v pageRequest) stage(stage format.Stage) stageView {
	view := stageView{Stage: stage}
	if stage.Test != nil {
		view.Lead, view.Evidence = testCharts(stage.Test)
	}
	if stage.Tuning != nil {
		view.Search = v.tuning(stage.Tuning)
	}
	first := 0
	if len(stage.Places) > rowsPerPage {
		first = min(int(max(v.Address.page, 1)-1)*rowsPerPage, len(stage.Places))
	}
	onPage := map[string]bool{}
	var places []placeView
	for i := first; i < min(first+rowsPerPage, len(stage.Places)); i++ {
		place := stage.Places[i]
		onPage[place.Bot] = true
		shared := slices.ContainsFunc(stage.Places, func(p format.Place) bool { return p.Rank == place.Rank && p.Group == place.Group && p.Bot != place.Bot })
		places = append(places, placeView{place, rank{Number: place.Rank, Shared: shared}, v.Links.Bot(place.Bot), i < stage.Advance})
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
		i = len(s.Brackets)
		if side == "winners" {
			i = 0
		}
		s.Brackets = slices.Insert(s.Brackets, i, bracketView{Side: side})
	}
	bracket := &s.Brackets[i]
	if n := len(bracket.Rounds); n > 0 {
		round.Merges = len(bracket.Rounds[n-1].Ties) > len(round.Ties)
	}
	bracket.Rounds = append(bracket.Rounds, round)
}

// chosenRound returns the round that the address asks for, or else the latest that has begun.
func (v pageRequest) chosenRound(rounds []format.Round, onPage map[string]bool) (tabs []pageLink, chosen *roundView) {
	current := 0
	for i, round := range rounds {
		if slices.ContainsFunc(round.Tables, func(t format.Series) bool { return len(t.Matches) > 0 }) {
			current = i
		}
	}
	if asked := int(v.Address.round); asked > 0 && asked <= len(rounds) {
		current = asked - 1
	}
	for i, round := range rounds {
		tabs = append(tabs, pageLink{round.Name, v.Links.to(address{page: v.Address.page, round: int64(i + 1)}) + "#rounds", i == current})
	}
	return tabs, new(v.round(rounds[current], onPage))
}

// round returns a round with the tables that seat one of some bots, or with all if that is nil.
func (v pageRequest) round(round format.Round, bots map[string]bool) roundView {
	view := roundView{Name: round.Name, Byes: round.Byes}
	for _, series := range round.Tables {
		if bots == nil || slices.ContainsFunc(series.Bots, func(bot string) bool { return bots[bot] }) {
			view.Ties = append(view.Ties, v.tie(series))
		}
	}
	return view
}

func (v pageRequest) tie(series format.Series) tieView {
	view := tieView{Series: series}
	best := slices.Max(series.Points)
	alone := !slices.Contains(series.Points[slices.Index(series.Points, best)+1:], best)
	for i, bot := range series.Bots {
		won := series.Done && bot != "" && (bot == series.Winner || series.Winner == "" && alone && series.Points[i] == best)
		view.Sides = append(view.Sides, sideView{bot, series.Points[i], won})
	}
	if n := len(series.Matches); n > 0 {
		view.Href = v.Links.to(address{view: matchList, Bot: series.Bots[0], Opponent: series.Bots[1], From: series.Matches[0].First, To: series.Matches[n-1].Last})
	}
	return view
}

func testCharts(test *format.Test) (lead, evidence *chart) {
	var elo []point
	llr := []point{{0, 0}}
	for _, p := range test.Path {
		elo, llr = append(elo, point{float64(p.Matches), p.Elo}), append(llr, point{float64(p.Matches), p.LLR})
	}
	// A test that an earlier release stored has neither names nor Elo.
	if test.Candidate != "" {
		// The first few matches give wild estimates, which would flatten the rest.
		lead = newChart("The candidate's lead in Elo by matches played", elo[len(elo)/20:], level{0, "level"})
	}
	return lead, newChart("Log-likelihood ratio by matches played", llr,
		level{test.Upper, cmp.Or(test.UpperMeans, "upper bound")}, level{test.Lower, cmp.Or(test.LowerMeans, "lower bound")})
}

// Champion returns the sole winner of a finished tournament whose format ranks bots, or "".
func (t *tournament) Champion() string {
	if !t.Finished {
		return ""
	}
	return t.Structure.Champion()
}
