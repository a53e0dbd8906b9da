package board

import (
	"context"
	"net/http"
	"slices"
	"strings"

	"github.com/botarena/botarena/internal/refusal"
	"github.com/botarena/botarena/internal/table"
	"github.com/botarena/botarena/internal/traits"
	"github.com/botarena/botarena/leaderboard"
)

// maxSplitMatches is how many of a bot's latest matches its page splits, so that it costs the same at any size.
const maxSplitMatches = 20_000

// botSplits is a bot's results by each trait. Visitors share it, so it never changes.
type botSplits struct {
	splits []traits.Split
	// from is the first match that they hold, or 0 if they hold all.
	from int64
}

func (s *botSplits) weight() (rows int) {
	for _, split := range s.splits {
		rows += 3 * len(split.Rows)
	}
	return rows
}

// splitsOf leaves out the metrics where logs are private.
func (t *tournament) splitsOf(ctx context.Context, ledger *leaderboard.Ledger, name string) (*botSplits, error) {
	entrant, err := t.stored.Entrant(name)
	if err != nil {
		return &botSplits{}, nil //nolint:nilerr // it has entered a ladder since the tournament was read
	}
	return t.splits.get(t.ID<<32|int64(entrant), t.progress, t.Finished, func() (*botSplits, error) {
		found, sample, count := &botSplits{}, traits.NewSample(t.stored, t.standings.Rows), 0
		err := ledger.Scan(context.WithoutCancel(ctx), t.stored, leaderboard.Filter{Bot: name, Newest: true}, func(m *leaderboard.Match) bool {
			sample.Add(m)
			if count++; count == maxSplitMatches {
				found.from = m.Number
			}
			return count < maxSplitMatches
		})
		found.splits = slices.DeleteFunc(sample.Splits(entrant), func(s traits.Split) bool { return t.hidesLogs && t.stored.IsMetric(s.Trait) })
		return found, err
	})
}

func (t *tournament) checkWhere(where string) error {
	if where == "" {
		return nil
	}
	if trait, _, _ := strings.Cut(where, "="); t.hidesLogs && t.stored.IsMetric(strings.TrimSpace(trait)) {
		return refusal.New(http.StatusForbidden, "", "The numbers that bots report here are private, as their logs are")
	}
	if err := t.stored.CheckWhere(where); err != nil {
		return refusal.New(http.StatusBadRequest, "", "This filter cannot be used: %v", err)
	}
	return nil
}

// traitsView is the part of a bot's page that splits its results.
type traitsView struct {
	// Latest is the number of matches that are split, or 0 if all are.
	Latest   int
	Findings []finding
	Tables   []traitTable
}

type finding struct {
	Text, Href string
	Bad        bool
}

type traitTable struct {
	Trait, Share, Expected string
	Rows                   []traitRow
}

type traitRow struct {
	traits.Row
	finding
	Label          string
	Percent, Usual table.Figure
	// The interval starts at Left, and the marks for Share and Expected are At and Mark.
	Left, Width, At, Mark percent
}

func (v pageRequest) traits(ctx context.Context, bot string) (view traitsView, err error) {
	found, err := v.Tournament.splitsOf(ctx, v.ledger, bot)
	if err != nil {
		return view, err
	}
	if found.from > 0 {
		view.Latest = maxSplitMatches
	}
	for _, split := range found.splits {
		shown := traitTable{Trait: split.Trait}
		shown.Share, shown.Expected = traits.Titles(split.Trait)
		for i, r := range split.Rows {
			f := finding{Bad: r.Note == traits.Weaker || r.Note == traits.MoreOften}
			// An export has a file for each list, so it has none of these.
			if !v.Links.Static() {
				f.Href = v.Links.to(address{view: matchList, Bot: bot, Where: split.Trait + "=" + r.Value, From: found.from})
			} else if split.Trait == leaderboard.TraitOpponent && i < maxOpponents {
				f.Href = v.Links.Matches(bot, r.Value)
			}
			label := r.Value
			if v.Tournament.stored.IsMetric(split.Trait) {
				label = strings.Replace(label, "..", " to ", 1)
			}
			if r.Note != "" {
				f.Text = r.Sentence(split.Trait)
				view.Findings = append(view.Findings, f)
			}
			if i < maxOpponents || split.Trait != leaderboard.TraitOpponent {
				shown.Rows = append(shown.Rows, traitRow{
					r, f, label, traits.Percent(r.Share), traits.Percent(r.Expected),
					percent(100 * r.Low), percent(100 * (r.High - r.Low)), percent(100 * r.Share), percent(100 * r.Expected),
				})
			}
		}
		view.Tables = append(view.Tables, shown)
	}
	return view, nil
}

func (b *board) traitsData(w http.ResponseWriter, r *http.Request, t *tournament, p address) error {
	found, err := t.splitsOf(r.Context(), b.ledger, p.Bot)
	if err != nil {
		return err
	}
	rows := traits.NewData()
	for _, split := range found.splits {
		split.AddData(rows, p.Bot)
	}
	return b.data(w, r, t.Ref+"-"+p.Bot+"-traits", map[string]any{"from": max(found.from, 1), "traits": rows}, rows)
}
