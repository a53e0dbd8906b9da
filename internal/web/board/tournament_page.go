package board

import (
	"context"
	"net/http"
	"slices"
	"strings"

	"github.com/botarena/botarena/internal/web/layout"
	"github.com/botarena/botarena/leaderboard"
)

// pageRequest asks for one of a tournament's pages, from a browser or for an export.
type pageRequest struct {
	ledger     *leaderboard.Ledger
	Tournament *tournament
	Address    address
	Links      links
	Listed     listed
}

func (b *board) tournamentPage(kind view) handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		t, a, err := b.requested(r, kind)
		if err != nil {
			return err
		}
		entry, err := b.listed(r.Context(), t.Summary)
		if err != nil {
			return err
		}
		v := pageRequest{b.ledger, t, a, links{root: layout.Root(r), ref: t.Ref}, entry}
		// The rows are part of the ETag, since pruning changes nothing else.
		list, err := v.matches(r.Context())
		if err != nil || b.unchanged(w, r, t.progress, entry, list.Rows) {
			return err
		}
		page, err := v.page(r.Context(), list)
		if err != nil {
			return err
		}
		if list.Problem != nil {
			page.Status = http.StatusBadRequest
		}
		b.render(w, r, page, !t.Finished && list.Problem == nil)
		return nil
	}
}

func (v pageRequest) page(ctx context.Context, list *matchesView) (layout.Page, error) {
	switch v.Address.view {
	case botView:
		return v.botPage(ctx, list)
	case matchList:
		return newPage("matches", "Matches · "+v.Tournament.Name, list), nil
	}
	return v.overviewPage(list.Rows)
}

func (v pageRequest) overviewPage(recent []matchRow) (layout.Page, error) {
	t := v.Tournament
	ratings, err := newStandingsView(t.standings, v.Address.page, tournamentLinks{v.Links, t.standings.Rows})
	if err != nil {
		return layout.Page{}, err
	}
	ratings.Downloads = v.Links.downloads(address{})
	// The status has its own place at the top of the page.
	ratings.Notes = slices.DeleteFunc(slices.Clone(ratings.Notes), func(note string) bool {
		return t.Structure.Status != "" && strings.Contains(note, t.Structure.Status)
	})
	return newPage("tournament", t.Name, struct {
		pageRequest
		Standings *standingsView
		Stages    []stageView
		Recent    []matchRow
		Options   []option
	}{v, ratings, v.stages(ratings.Pages), recent, poolOptions(t.stored.Pool)}), nil
}

// tournamentLinks leads from a tournament's table to its other pages.
type tournamentLinks struct {
	links
	rows []leaderboard.Row
}

func (l tournamentLinks) row(i int, result, fault string) string {
	return l.to(address{view: botView, Bot: l.rows[i].Name, Result: result, Fault: fault})
}

func (l tournamentLinks) pair(i, j int) string { return l.Matches(l.rows[i].Name, l.rows[j].Name) }

func (l tournamentLinks) page(n int64) string {
	if n == 1 {
		n = 0
	}
	return l.to(address{page: n})
}
