package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/botarena/botarena/internal/table"
	"github.com/botarena/botarena/internal/traits"
	"github.com/botarena/botarena/leaderboard"
)

const byHelp = `With --by, it splits each bot's results by a trait: seat, opponent, cause (of death), an option
that has a list, a number that the bots or the referee report, or all. It points out only
differences that chance does not explain. "matches --bot NAME --where TRAIT=VALUE" lists a row's matches.`

const allTraits = "all"

// botSplit is one bot's results by one trait.
type botSplit struct {
	bot string
	traits.Split
}

// readSplits returns the splits of one bot, or of all from the best down, by one trait or by all.
func readSplits(ctx context.Context, ledger *leaderboard.Ledger, t *leaderboard.Tournament, rows []leaderboard.Row, bot, by string) (splits []botSplit, err error) {
	sample := traits.NewSample(t, rows)
	if err := ledger.Scan(ctx, t, leaderboard.Filter{Bot: bot}, func(m *leaderboard.Match) bool { sample.Add(m); return true }); err != nil {
		return nil, err
	}
	var known []string
	for _, row := range rows {
		entrant, err := t.Entrant(row.Name)
		if err != nil || bot != "" && bot != row.Name {
			continue
		}
		for _, split := range sample.Splits(entrant) {
			if !slices.Contains(known, split.Trait) {
				known = append(known, split.Trait)
			}
			if strings.EqualFold(by, split.Trait) || strings.EqualFold(by, allTraits) {
				splits = append(splits, botSplit{row.Name, split})
			}
		}
	}
	if len(known) == 0 {
		return nil, fmt.Errorf("%s has no results to split yet", t.Ref())
	} else if len(splits) == 0 {
		return nil, usagef("%s has no trait %.40q; use %s or one of: %s", t.Ref(), by, allTraits, strings.Join(known, ", "))
	}
	slices.SortStableFunc(splits, func(a, b botSplit) int {
		return cmp.Compare(slices.Index(known, a.Trait), slices.Index(known, b.Trait))
	})
	return splits, nil
}

func writeSplits(cmd *cobra.Command, t *leaderboard.Tournament, splits []botSplit, format table.Format) error {
	out := cmd.OutOrStdout()
	if format == table.CSV || format == table.JSON {
		data := traits.NewData()
		for _, split := range splits {
			split.AddData(data, split.bot)
		}
		return data.Write(out, format)
	}
	var findings []string
	for len(splits) > 0 {
		trait := splits[0].Trait
		share, expected := traits.Titles(trait)
		shown := table.New("Bot", trait, "Matches", "W", "D", "L", share, "95% interval", expected, "Note")
		for ; len(splits) > 0 && splits[0].Trait == trait; splits = splits[1:] {
			bot := splits[0].bot
			for _, r := range splits[0].Rows {
				shown.Add(bot, r.Value, r.Matches, r.Wins, r.Draws, r.Losses, traits.Percent(r.Share), r.Interval(), traits.Percent(r.Expected), r.Note)
				if r.Note == traits.Weaker || r.Note == traits.MoreOften {
					findings = append(findings, bot+": "+r.Sentence(trait), "  "+commandOn(cmd, "matches", t.Ref(), "--bot", bot, "--where", trait+"="+r.Value))
				}
			}
		}
		if err := shown.Write(out, format); err != nil {
			return err
		}
		fmt.Fprintln(out)
	}
	if format == table.Markdown {
		return nil
	}
	if findings == nil {
		findings = []string{"No weakness here is more than chance could explain."}
	}
	say(cmd, "%s", strings.Join(findings, "\n"))
	return nil
}
