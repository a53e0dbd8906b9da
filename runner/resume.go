package runner

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/botarena/botarena/leaderboard"
	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/runner/config"
	"github.com/botarena/botarena/runner/format"
	"github.com/botarena/botarena/runner/version"
)

// ChangedError refuses to resume a run with another config or other bots than it began with.
type ChangedError struct {
	Tournament *leaderboard.Tournament
	Changes    []string
}

func (e *ChangedError) Error() string {
	return fmt.Sprintf("%s is unfinished, and cannot go on because:\n  %s\n"+
		"Undo that to resume it, or use --fresh to start a new run. The old results are kept either way.",
		e.Tournament.Ref(), strings.Join(e.Changes, "\n  "))
}

// description is a plan as the ledger would store it.
type description struct {
	plan       *config.Plan
	manifests  []version.Manifest
	tournament *leaderboard.Tournament
}

// settings are what bears on results, apart from the game, the bots and the seed.
type settings struct {
	Format format.Config `json:"format"`
	Limits struct {
		Move      string `json:"move"`
		FirstMove string `json:"first_move"`
		Start     string `json:"start"`
		Strikes   any    `json:"strikes"`
	} `json:"limits"`
}

func describe(plan *config.Plan) (*description, error) {
	if err := labelGoBots(plan.Bots); err != nil {
		return nil, err
	}
	manifests, err := version.Of(plan)
	if err == nil {
		err = pinReferee(plan, manifests)
	}
	if err != nil {
		return nil, err
	}
	stored, limits, variant := settings{Format: plan.Format}, plan.Limits, plan.Variant
	stored.Limits.Move, stored.Limits.FirstMove = limits.Move.String(), limits.FirstMove.String()
	stored.Limits.Start, stored.Limits.Strikes = limits.Start.String(), limits.Strikes
	if limits.Strikes == rules.NeverForfeit {
		stored.Limits.Strikes = "never"
	}
	t := &leaderboard.Tournament{
		Name: plan.Name, Seed: seedOrDrawn(plan.Seed), Planned: plan.Schedule.Matches(), Settings: rules.JSON.Append(nil, &stored),
		Pool: leaderboard.Pool{Game: variant.Game, Version: variant.Version, Config: variant.Config, Players: variant.Players, Limits: rules.JSON.Append(nil, &stored.Limits)},
	}
	for i, bot := range plan.Bots {
		t.Entrants = append(t.Entrants, leaderboard.Entrant{
			Name: bot.Name, Kind: bot.Kind(), Version: manifests[i].Hash(), Manifest: rules.JSON.Append(nil, &manifests[i]),
		})
	}
	return &description{plan: plan, manifests: manifests, tournament: t}, nil
}

// labelGoBots versions unlabelled Go bots by the program that they are part of.
// Otherwise an edited bot would be shown its old standings.
func labelGoBots(bots []config.Bot) error {
	label := ""
	for i, bot := range bots {
		if bot.Kind() != config.KindGo || bot.Version != "" {
			continue
		}
		if label == "" {
			sum, err := hashExecutable()
			if err != nil {
				return fmt.Errorf("telling the version of %s (or set its Version): %w", bot.Name, err)
			}
			label = fmt.Sprintf("build %.6x", sum)
		}
		bots[i].Version = label
	}
	return nil
}

func hashExecutable() ([]byte, error) {
	path, err := os.Executable()
	if err != nil {
		return nil, err
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	hash := sha256.New()
	_, err = io.Copy(hash, file)
	return hash.Sum(nil), err
}

// choose picks the run to play: the latest of this name, or a new one that is not yet stored.
func (d *description) choose(ctx context.Context, ledger *leaderboard.Ledger, fresh bool) (Began, error) {
	latest, err := ledger.Tournament(ctx, d.plan.Name)
	if errors.Is(err, leaderboard.ErrNotFound) || err == nil && fresh {
		return Began{Tournament: d.tournament}, nil
	} else if err != nil {
		return Began{}, err
	}
	changes, err := d.changes(latest)
	if err == nil && len(changes) == 0 {
		changes, err = d.ruleChanges(ctx, ledger, latest)
	}
	switch {
	case err != nil:
		return Began{}, fmt.Errorf("reading %s: %w", latest.Ref(), err)
	case len(changes) == 0:
		return Began{Tournament: latest}, nil
	case latest.Played > 0 && latest.Finished.IsZero():
		return Began{}, &ChangedError{Tournament: latest, Changes: changes}
	}
	return Began{Tournament: d.tournament, Changes: changes}, nil
}

func (d *description) changes(old *leaderboard.Tournament) ([]string, error) {
	before, err := keys(old)
	if err != nil {
		return nil, err
	}
	now, err := keys(d.tournament)
	if err != nil {
		return nil, err
	}
	if d.plan.Seed == nil {
		now["seed"] = before["seed"]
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
	if d.plan.Format.Kind == format.KindLadder {
		return changes, nil
	}
	ofBots, err := d.botChanges(old.Entrants)
	return append(changes, ofBots...), err
}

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
	values := map[string]string{"seed": fmt.Sprint(t.Seed), "game.name": t.Pool.Game, "game.players": fmt.Sprint(t.Pool.Players)}
	values["the version of the rules"] = fmt.Sprint(t.Pool.Version)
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

func (d *description) botChanges(old []leaderboard.Entrant) ([]string, error) {
	before := map[string]leaderboard.Entrant{}
	for _, entrant := range old {
		before[entrant.Name] = entrant
	}
	var changes []string
	for i, entrant := range d.tournament.Entrants {
		was, entered := before[entrant.Name]
		delete(before, entrant.Name)
		if !entered {
			changes = append(changes, "bot "+entrant.Name+" was added")
		} else if was.Version != entrant.Version {
			var manifest version.Manifest
			if err := json.Unmarshal(was.Manifest, &manifest); err != nil {
				return nil, err
			}
			changes = append(changes, describeEdit("bot "+entrant.Name, d.manifests[i].Changes(manifest)))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(before)) {
		changes = append(changes, "bot "+name+" was removed")
	}
	return changes, nil
}

func describeEdit(whose string, changes []string) string {
	const shown = 5
	if len(changes) > shown {
		changes = append(changes[:shown:shown], fmt.Sprintf("and %d more", len(changes)-shown))
	}
	return whose + ": " + strings.Join(changes, ", ")
}
