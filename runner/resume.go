package runner

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/botarena/botarena/arena"
	"github.com/botarena/botarena/leaderboard"
	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/runner/bot"
	"github.com/botarena/botarena/runner/config"
	"github.com/botarena/botarena/runner/format"
)

// ChangedError refuses to resume a run with another config or other bots than it began with.
type ChangedError struct {
	Tournament *leaderboard.Tournament
	Changes    []string
	// Resumable says that only programs' files have changed, so [Options.Resume] can finish the run.
	Resumable bool
}

func (e *ChangedError) Error() string {
	wayOn := "Undo that to resume it"
	if e.Resumable {
		wayOn = "Use --resume to finish it with the files that it began with"
	}
	return fmt.Sprintf("%s is unfinished, and cannot go on because:\n  %s\n%s, or use --fresh to start a new run. The old results are kept either way.",
		e.Tournament.Ref(), strings.Join(e.Changes, "\n  "), wayOn)
}

// settings are what bears on results, apart from the game, the bots and the seed.
type settings struct {
	Format format.Config `json:"format"`
	Limits struct {
		Move      string `json:"move"`
		FirstMove string `json:"first_move"`
		Start     string `json:"start"`
		Strikes   any    `json:"strikes"`
		Bank      string `json:"bank,omitempty"`
	} `json:"limits"`
	Tuning tuningSettings `json:"tuning"`
}

// Format returns the format that a stored tournament is played by.
func Format(t *leaderboard.Tournament) format.Config {
	var stored settings
	_ = json.Unmarshal(t.Settings, &stored) // resuming reports settings that cannot be read
	return stored.Format
}

// describe returns a plan as the ledger would store it. A ladder's bots are entered later.
func describe(plan *frozenPlan) *leaderboard.Tournament {
	stored, limits, variant := settings{Format: plan.Format}, plan.Limits, plan.Variant
	stored.Limits.Move, stored.Limits.FirstMove = limits.Move.String(), limits.FirstMove.String()
	stored.Limits.Start, stored.Limits.Strikes = limits.Start.String(), limits.Strikes
	if limits.Strikes == rules.NeverForfeit {
		stored.Limits.Strikes = "never"
	}
	if limits.Bank > 0 {
		stored.Limits.Bank = limits.Bank.String()
	}
	stored.Tuning = tuningOf(plan.Plan)
	t := &leaderboard.Tournament{
		Name: plan.Name, Seed: seedOrDrawn(plan.Seed), Planned: plan.Schedule.Matches(), Settings: rules.JSON.Append(nil, &stored),
		Pool: leaderboard.Pool{Game: variant.Game, Version: variant.Version, Config: variant.Config, Players: variant.Sides(), Limits: rules.JSON.Append(nil, &stored.Limits)},
	}
	for _, v := range plan.Variants {
		t.Pool.Variants = append(t.Pool.Variants, leaderboard.Variant{Choices: v.Choices, Players: v.Sides(), Config: v.Config})
	}
	if variant.Spec.Teams > 0 {
		t.Pool.TeamSize = variant.TeamSize()
	}
	for i := 0; i < len(plan.bots) && !plan.IsLadder(); i++ {
		t.Entrants = append(t.Entrants, entrantOf(plan.bots[i]))
	}
	return t
}

func entrantOf(version *bot.Frozen) leaderboard.Entrant {
	return leaderboard.Entrant{Name: version.Name, Kind: version.Kind, Version: version.ID, Manifest: version.Manifest(), Origin: version.Origin}
}

// begin freezes a plan, and picks the run to play: the latest of its name, or a new one that is not yet stored.
func (s *session) begin(ctx context.Context, plan *config.Plan) (*frozenPlan, Began, error) {
	last, err := s.lastRun(ctx, plan.Name)
	if err != nil {
		return nil, Began{}, err
	}
	frozen, err := s.freeze(ctx, plan, last)
	if err != nil {
		return nil, Began{}, err
	}
	wanted := describe(frozen)
	if frozen.program == nil {
		if wanted.Pool.Edit, err = editOfRules(ctx, s.ledger, plan, wanted.Pool); err != nil {
			return nil, Began{}, err
		}
	}
	if last == nil {
		return frozen, Began{Tournament: wanted}, nil
	}
	changes, settingsErr := settingChanges(frozen, wanted, last)
	ofBots, onlyFiles, botsErr := s.botChanges(ctx, frozen, last)
	resumable := onlyFiles && len(changes) == 0
	if len(frozen.programChanges) > 0 {
		changes = append(changes, frozen.programName()+": "+bot.Summary(frozen.programChanges))
	}
	changes, err = append(changes, ofBots...), errors.Join(settingsErr, botsErr)
	if err == nil && len(changes) == 0 && frozen.program == nil {
		changes, err = ruleChanges(ctx, s.ledger, plan, last)
		resumable = false
	}
	switch {
	case err != nil:
		return nil, Began{}, fmt.Errorf("reading %s: %w", last.Ref(), err)
	case len(changes) == 0:
		return frozen, Began{Tournament: last}, s.goOn(ctx, frozen, last)
	case last.Played > last.Void && last.Finished.IsZero():
		return nil, Began{}, &ChangedError{Tournament: last, Changes: changes, Resumable: resumable && !s.options.Resume}
	}
	return frozen, Began{Tournament: wanted, Changes: changes}, nil
}

// goOn fits a plan and a stored run to each other. They may differ only in their budgets.
func (s *session) goOn(ctx context.Context, plan *frozenPlan, last *leaderboard.Tournament) error {
	plan.EarlierBudgets = earlierBudgets(plan.Plan, last)
	if Format(last).Budget == plan.Format.Budget {
		return nil
	}
	wanted := describe(plan)
	return s.ledger.Extend(ctx, last, wanted.Settings, wanted.Planned)
}

func settingChanges(plan *frozenPlan, wanted, old *leaderboard.Tournament) ([]string, error) {
	before, err := keys(old)
	if err != nil {
		return nil, err
	}
	now, err := keys(wanted)
	if err != nil {
		return nil, err
	}
	if plan.Seed == nil {
		now["seed"] = before["seed"]
	}
	// A budget only says when to stop, so a run goes on under any that it has not passed. Only a search
	// cannot take a lower one, since its final test may not fall on matches that were trials.
	if budget := plan.Format.Budget; plan.IsLadder() || budget > Format(old).Budget || int64(budget) >= old.Played && !plan.IsTuning() {
		now["format.budget"] = before["format.budget"]
	}
	delete(before, "tuning.earlier_budgets")
	if len(plan.programChanges) > 0 {
		now["game.referee"], now["game.program"] = before["game.referee"], before["game.program"]
		now[listsKey] = before[listsKey]
	}
	if now["game.name"] != before["game.name"] {
		return []string{describeChange("game.name", before["game.name"], now["game.name"])}, nil
	}
	all := maps.Clone(before)
	maps.Copy(all, now)
	var changes []string
	for _, key := range slices.Sorted(maps.Keys(all)) {
		if before[key] != now[key] {
			changes = append(changes, describeChange(key, before[key], now[key]))
		}
	}
	return changes, nil
}

const listsKey = "the lists under [game], or a file that they name,"

// keys returns a tournament's values as JSON, under the keys that a config gives them.
func keys(t *leaderboard.Tournament) (map[string]string, error) {
	tables := map[string]map[string]json.RawMessage{}
	if err := json.Unmarshal(t.Settings, &tables); err != nil {
		return nil, err
	}
	var game map[string]json.RawMessage
	if err := json.Unmarshal(t.Pool.Config, &game); err != nil {
		return nil, err
	}
	tables["game"] = game
	values := map[string]string{"seed": fmt.Sprint(t.Seed), "game.name": t.Pool.Game, "game.players": fmt.Sprint(t.Pool.Seats())}
	values["the version of the rules"], values[listsKey] = fmt.Sprint(t.Pool.Version), t.Pool.Variants.String()
	for name, table := range tables {
		for key, value := range table {
			values[name+"."+key] = string(value)
		}
	}
	return values, nil
}

func describeChange(key, before, now string) string {
	const longest = 40
	if before == "" || now == "" || max(len(before), len(now)) > longest {
		return key + " changed"
	}
	return fmt.Sprintf("%s changed from %s to %s", key, before, now)
}

// botChanges also says whether the bots differ in nothing but stored files. A ladder takes any change.
func (s *session) botChanges(ctx context.Context, plan *frozenPlan, last *leaderboard.Tournament) (changes []string, onlyFiles bool, err error) {
	if plan.IsLadder() {
		return nil, false, nil
	}
	before := map[string]leaderboard.Entrant{}
	for _, entrant := range last.Entrants {
		before[entrant.Name] = entrant
	}
	onlyFiles = true
	for _, version := range plan.bots {
		was, entered := before[version.Name]
		delete(before, version.Name)
		if !entered {
			changes, onlyFiles = append(changes, "bot "+version.Name+" was added"), false
			continue
		}
		members, stored := version.Members(), bot.StoredMembers(was)
		if len(members) != len(stored) {
			members, stored = []*bot.Frozen{version}, []leaderboard.Entrant{was}
		}
		for i, member := range members {
			if stored[i].Version == member.ID {
				continue
			}
			old, err := bot.LoadEntrant(ctx, s.ledger, stored[i])
			if err != nil {
				return nil, false, err
			}
			// A bot may be in several teams.
			if change := "bot " + member.Name + ": " + bot.Summary(member.Changes(old)); !slices.Contains(changes, change) {
				changes = append(changes, change)
			}
			onlyFiles = onlyFiles && member.DiffersOnlyInCopy(old)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(before)) {
		changes = append(changes, "bot "+name+" was removed")
	}
	return changes, onlyFiles && len(before) == 0, nil
}

// Seating returns what a stored match's bots were given and its replay does not hold: a seed for
// each seat, and their clocks.
func Seating(tournament *leaderboard.Tournament, match int64) (seeds []uint64, limits arena.Limits, err error) {
	var stored settings
	var problems [5]error
	problems[0] = json.Unmarshal(tournament.Settings, &stored)
	limits.Move, problems[1] = time.ParseDuration(stored.Limits.Move)
	limits.FirstMove, problems[2] = time.ParseDuration(stored.Limits.FirstMove)
	limits.Start, problems[3] = time.ParseDuration(stored.Limits.Start)
	limits.Bank, problems[4] = time.ParseDuration(cmp.Or(stored.Limits.Bank, "0"))
	if err := errors.Join(problems[:]...); err != nil {
		return nil, limits, fmt.Errorf("reading the limits of %s: %w", tournament.Ref(), err)
	}
	limits.Strikes = rules.NeverForfeit
	if strikes, counted := stored.Limits.Strikes.(float64); counted {
		limits.Strikes = int(strikes)
	}
	for seat := range tournament.Pool.Seats() {
		seeds = append(seeds, botSeed(tournament.Seed, match, seat))
	}
	return seeds, limits, nil
}
