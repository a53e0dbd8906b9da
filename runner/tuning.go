package runner

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/botarena/botarena/internal/tuner"
	"github.com/botarena/botarena/leaderboard"
	"github.com/botarena/botarena/runner/bot"
	"github.com/botarena/botarena/runner/config"
	"github.com/botarena/botarena/runner/format"
)

// tuningSettings are what a search for parameters stores beside its format.
type tuningSettings struct {
	Version        int                  `json:"version,omitempty"`
	Bot            string               `json:"bot,omitempty"`
	Ranges         map[string]bot.Range `json:"ranges,omitempty"`
	EarlierBudgets []int                `json:"earlier_budgets,omitempty"`
}

func tuningOf(plan *config.Plan) tuningSettings {
	i := slices.IndexFunc(plan.Bots, plan.Tunes)
	if i < 0 {
		return tuningSettings{}
	}
	return tuningSettings{tuner.Version, plan.Bots[i].Name, plan.Bots[i].Params.Ranges(), plan.EarlierBudgets}
}

// earlierBudgets returns those that a plan needs to go on with a stored run.
func earlierBudgets(plan *config.Plan, last *leaderboard.Tournament) []int {
	stored := settingsOf(last)
	if !plan.IsTuning() || stored.Format.Budget == plan.Format.Budget {
		return stored.Tuning.EarlierBudgets
	}
	return format.KeepFinalTest(stored.Tuning.EarlierBudgets, stored.Format.Budget, last.Settled)
}

// SeatParams returns the parameters that replaced a bot's own in each seat of a stored match, or nil
// where none did. Only tuning replaces any. They are not stored, but follow from the matches before.
func SeatParams(ctx context.Context, ledger *leaderboard.Ledger, t *leaderboard.Tournament, match *leaderboard.Match) ([]json.RawMessage, error) {
	params := make([]json.RawMessage, len(match.Seats)*max(t.Pool.TeamSize, 1))
	stored := settingsOf(t)
	if stored.Format.Kind != format.KindTune {
		return params, nil
	}
	if stored.Tuning.Version != tuner.Version {
		return nil, fmt.Errorf("only the version of botarena that played %s can work out its parameters", t.Ref())
	}
	field := format.Field{Seats: t.Pool.Players, Seed: formatSeed(t.Seed), EarlierBudgets: stored.Tuning.EarlierBudgets}
	for _, variant := range t.Pool.Variants {
		field.Variants = append(field.Variants, variant.Players)
	}
	for _, entrant := range t.Entrants {
		var values map[string]any
		if entrant.Name == stored.Tuning.Bot {
			version, err := bot.LoadEntrant(ctx, ledger, entrant)
			if err != nil {
				return nil, err
			}
			values = bot.ParamsOf(version.Values)
			for name, r := range stored.Tuning.Ranges {
				values[name] = r
			}
		}
		field.Names, field.Params = append(field.Names, entrant.Name), append(field.Params, values)
	}
	unplayed, err := format.New(stored.Format, field)
	if err != nil {
		return nil, err
	}
	planner := format.NewPlanner(unplayed)
	for earlier, err := range ledger.Matches(ctx, t, leaderboard.Filter{}) {
		if err != nil {
			return nil, err
		} else if earlier.Number >= match.Number {
			break
		}
		feed(planner, &earlier)
	}
	pairing, planned := planner.Pairing(match.Number)
	if !planned {
		return nil, fmt.Errorf("the parameters of %s cannot be worked out from the matches before it", matchID(t, match.Number))
	}
	for seat := range params {
		params[seat] = pairing.Params(seat % len(pairing.Seats))
	}
	return params, nil
}
