package board

import (
	"cmp"
	"net/http"

	"github.com/botarena/botarena/internal/table"
	"github.com/botarena/botarena/internal/web/layout"
	"github.com/botarena/botarena/leaderboard"
)

// poolMatches is where the matches behind a number in a pool's standings were played.
type poolMatches struct {
	Pool    *poolResults `json:"-"`
	Address address      `json:"-"`
	Total   int64        `json:"total"`
	// Tournaments links each tournament that has any of them to its list.
	Tournaments *table.Table `json:"tournaments"`
	// lastLink is that of the last row.
	lastLink string
}

func (b *board) poolMatches(r *http.Request, p *poolResults) (*poolMatches, error) {
	a, err := parseAddress(r, matchList)
	if err := cmp.Or(err, checkFilter(a)); err != nil {
		return nil, err
	}
	if a.Where != "" {
		return nil, badValue("parameter where", a.Where, "It filters the matches of one run.")
	}
	refs, known := p.entered[botVersion{a.Bot, a.Version}]
	if !known {
		return nil, missing("Follow a link on the leaderboard.", "%s has no version %.80q of %.80q", p.Game, a.Version, a.Bot)
	}
	found := &poolMatches{Pool: p, Address: a, Tournaments: table.New("tournament", "matches")}
	for _, ref := range refs {
		t, err := b.ledger.Tournament(r.Context(), ref)
		if err != nil {
			return nil, err
		}
		within, counted := a.within(t)
		if !counted {
			continue
		}
		count, err := b.ledger.Count(r.Context(), t, within.filter())
		if err != nil {
			return nil, err
		}
		if count > 0 {
			found.Total, found.lastLink = found.Total+count, layout.Root(r)+within.path(ref, nil)
			found.Tournaments.Add(table.Link{Value: ref, Href: found.lastLink}, count)
		}
	}
	return found, nil
}

// within returns the page of a tournament that lists the same matches. It returns false if
// the tournament lacks one of the bots, or has disqualified it, so that the pool counts none.
func (a address) within(t *leaderboard.Tournament) (_ address, counted bool) {
	find := func(name, version *string) bool {
		for _, e := range t.Entrants {
			if cmp.Or(e.Origin, e.Name) == *name && e.Version == *version {
				*name = e.Name
				if e.State.Listed() {
					*version = ""
				}
				return e.State != leaderboard.Disqualified
			}
		}
		return *name == ""
	}
	counted = find(&a.Bot, &a.Version) && find(&a.Opponent, &a.OpponentVersion)
	// Only a current version has a page of its own.
	if a.Version == "" && a.Opponent == "" {
		a.view = botView
	}
	return a, counted
}

func (b *board) poolMatchesPage(w http.ResponseWriter, r *http.Request, p *poolResults, _ *listing) error {
	found, err := b.poolMatches(r, p)
	if err != nil {
		return err
	}
	if len(found.Tournaments.Rows) != 1 {
		b.site.Render(w, r, newPage("pool-matches", found.Address.Bot+" · "+p.Game, found))
		return nil
	}
	layout.Redirect(w, found.lastLink, http.StatusFound)
	return nil
}

func (b *board) poolMatchesData(w http.ResponseWriter, r *http.Request, p *poolResults, _ *listing) error {
	found, err := b.poolMatches(r, p)
	if err != nil {
		return err
	}
	return b.data(w, r, p.Game+"-matches", found, found.Tournaments)
}
