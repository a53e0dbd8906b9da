package runner

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/botarena/botarena/leaderboard"
	"github.com/botarena/botarena/runner/bot"
	"github.com/botarena/botarena/runner/config"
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
		return frozen, Began{Tournament: last}, s.applyBudget(ctx, frozen, last)
	case last.Played > last.Void && last.Finished.IsZero():
		return nil, Began{}, &ChangedError{Tournament: last, Changes: changes, Resumable: resumable && !s.options.Resume}
	}
	return frozen, Began{Tournament: wanted, Changes: changes}, nil
}

// applyBudget gives a stored run the budget of a plan that is otherwise the same.
func (s *session) applyBudget(ctx context.Context, plan *frozenPlan, last *leaderboard.Tournament) error {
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

// MatchChanges lists the limits and game options in which a ladder's plan differs from its stored run.
func MatchChanges(plan *config.Plan, run *leaderboard.Tournament) ([]string, error) {
	unfrozen := &frozenPlan{Plan: plan}
	changes, err := settingChanges(unfrozen, describe(unfrozen), run)
	return slices.DeleteFunc(changes, func(change string) bool {
		// A program's options are known only once it is frozen.
		return !strings.HasPrefix(change, "limits.") && (!strings.HasPrefix(change, "game.") || plan.Game.Program != nil)
	}), err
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
