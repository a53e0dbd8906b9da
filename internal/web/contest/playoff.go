package contest

import (
	"strconv"

	"github.com/botarena/botarena/internal/contest"
	"github.com/botarena/botarena/internal/web/layout"
)

// playoff shows the bracket as far as it has been revealed, on a page for a projector.
func (v *visit) playoff() (err error) {
	var page struct {
		contest.Status
		contest.Bracket
	}
	page.Status, err = v.contest.Status(v.r.Context())
	if err != nil {
		return err
	}
	page.Bracket, err = v.contest.Bracket(v.r.Context())
	if err != nil {
		return err
	}
	v.live = true
	if v.refused != nil {
		// A refusal has the form's address, where the page cannot keep itself current.
		v.w.Header().Set("Refresh", "3; url="+layout.Root(v.r)+"contest/playoff")
	}
	return v.show("playoff", v.contest.Rules.Title+": playoff", &page)
}

func (v *visit) playoffCommand() error { return v.command("contest/playoff") }

func (v *visit) tieReplay() error {
	// Zero, which is what a bad number gives, is no tie's or match's.
	step, _ := strconv.Atoi(v.r.PathValue("step"))
	index, _ := strconv.Atoi(v.r.PathValue("match"))
	match, err := v.contest.TieReplay(v.r.Context(), step, index)
	if err != nil {
		return err
	}
	return v.showReplay(*match)
}
