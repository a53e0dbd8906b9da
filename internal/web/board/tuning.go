package board

import (
	"fmt"
	"strconv"

	"github.com/botarena/botarena/runner/format"
)

// tuningView is a search for the best values of a bot's parameters.
type tuningView struct {
	*format.Tuning
	Paths []pathView
	// TestHref lists the matches of the final test.
	TestHref string
}

// pathView is the course of one parameter. Its numbers are written out in full.
type pathView struct {
	Name, Value, Start, Min, Max string
	Chart                        *chart
}

func (v pageRequest) tuning(tuning *format.Tuning) *tuningView {
	view := &tuningView{Tuning: tuning}
	if test := tuning.Test; test != nil {
		view.TestHref = v.Links.to(address{view: matchList, From: test.Matches.First, To: test.Matches.Last})
	}
	plain := func(value float64) string { return strconv.FormatFloat(value, 'f', -1, 64) }
	for _, p := range tuning.Params {
		points := make([]point, len(p.Path))
		for i, value := range p.Path {
			points[i] = point{float64(tuning.PathMatches[i]), value}
		}
		title := fmt.Sprintf("The best value of %s by matches played", p.Name)
		path := newChartWithin(title, scale{p.Min, p.Max}, points, level{p.Start, "start"})
		view.Paths = append(view.Paths, pathView{p.Name, plain(p.Value), plain(p.Start), plain(p.Min), plain(p.Max), path})
	}
	return view
}

// IsTuning reports whether the tournament's matches are between candidates, so that its standings mean nothing.
func (t *tournament) IsTuning() bool { return t.Settings.Format.Kind == format.KindTune }
