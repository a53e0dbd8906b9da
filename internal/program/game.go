package program

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"sync"

	"github.com/botarena/botarena/rules"
)

// RandomBot is the built-in bot of every game that is a program.
const RandomBot = "random"

type game = rules.Game[config, view, action]

// Game is the [rules.Ruleset] of one version of a program.
type Game struct {
	*game
	ask     Ask
	version string
	// described is for the default options.
	described *description

	mu sync.Mutex
	// descriptions are by their options as JSON, so that a config is checked again without the program.
	descriptions map[string]*description
}

// New asks a program to describe itself.
func New(ask Ask, version string) (*Game, error) {
	g := &Game{ask: ask, version: version, descriptions: map[string]*description{}}
	var err error
	if g.described, err = g.describe(options{}); err != nil {
		return nil, err
	}
	d := g.described
	defaults := d.Options.with(nil)
	g.descriptions[string(rules.JSON.Append(nil, &defaults))] = d
	g.assemble(d.Name)
	g.Assets.Manual = d.Manual
	for _, example := range d.Actions {
		g.Assets.Actions = append(g.Assets.Actions, example.AppendJSON(nil))
	}
	for _, preset := range d.Presets {
		g.Presets = append(g.Presets, rules.Preset[config]{Name: preset.Name, Config: config{options: defaults.with(preset.Options)}})
	}
	if g.Presets == nil {
		g.Presets = []rules.Preset[config]{{Config: config{options: defaults}}}
	}
	return g, nil
}

// Absent returns a game without its program. Its matches can only follow their transcripts.
func Absent(name string) rules.Ruleset {
	g := &Game{described: new(description), ask: func([]byte, func([]byte) error) error {
		return &rules.Failure{Reason: "is not run when a stored match is read"}
	}}
	g.assemble(name)
	return g
}

func (g *Game) assemble(name string) {
	g.game = &game{Name: name, Version: 1, Resolve: g.resolve, Picture: (*view).picture, Training: describeTraining}
	g.Bots = map[string]rules.Bot{RandomBot: rules.NewBot(seatRandom)}
	g.New = func(c *config, seats int, _ rules.Seats, env *rules.Env) rules.State[view, action] {
		return g.newState(c, seats, env)
	}
}

// Info implements [rules.Ruleset].
func (g *Game) Info() rules.Info {
	info := g.game.Info()
	info.Options, info.View, info.Action = slices.Sorted(maps.Keys(g.described.Options)), nil, nil
	info.OptionTypes = map[string]reflect.Type{}
	for key, encoded := range g.described.Options {
		var value any
		_ = json.Unmarshal(encoded, &value) // it came as JSON
		info.OptionTypes[key] = typeOfDefault(value)
	}
	if len(g.described.Presets) == 0 {
		info.Presets = nil
	}
	return info
}

// typeOfDefault returns the type that an option's default shows. Null and an empty list leave it open.
func typeOfDefault(value any) reflect.Type {
	if items, _ := value.([]any); len(items) > 0 {
		return reflect.SliceOf(typeOfDefault(items[0]))
	}
	return cmp.Or(reflect.TypeOf(value), reflect.TypeFor[any]())
}

// Configure implements [rules.Ruleset]. The options are no fields of a struct, so it sets them itself.
func (g *Game) Configure(settings rules.Settings) (*rules.Variant, error) {
	choices := maps.Clone(settings.Options)
	settings.Options = nil
	if teams, asked := choices["teams"]; asked {
		settings.Options = map[string]any{"teams": teams}
		if g.described.Options["teams"] == nil {
			delete(choices, "teams")
		}
	}
	changes, err := g.described.Options.encode(choices)
	if err != nil {
		return nil, err
	}
	chosen := *g.game
	chosen.Presets = slices.Clone(g.Presets)
	for i := range chosen.Presets {
		preset := &chosen.Presets[i].Config
		preset.options = preset.options.with(changes)
	}
	return chosen.Configure(settings)
}

func (g *Game) resolve(c *config) (rules.Spec, error) {
	if c.resolved == nil {
		d, err := g.describe(c.options)
		if err != nil {
			return rules.Spec{}, err
		}
		c.resolved = &resolution{g.version, d.spec}
	}
	return c.resolved.forRules(), c.resolved.check()
}

// describe asks the program once for each choice of options.
func (g *Game) describe(chosen options) (*description, error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	key := string(rules.JSON.Append(nil, &chosen))
	if d := g.descriptions[key]; d != nil {
		return d, nil
	}
	d := new(description)
	if err := g.exchange("describe", rules.JSON.Append(nil, &describeMessage{"describe", chosen}), d.read); err != nil {
		return nil, err
	}
	if d.Error != "" {
		return nil, errors.New(d.Error)
	}
	g.descriptions[key] = d
	return d, nil
}

// exchange sends a message of a type, and quotes a reply that read refuses.
func (g *Game) exchange(messageType string, message []byte, read func(reply []byte) error) error {
	return g.ask(message, func(reply []byte) error {
		if err := read(reply); err != nil {
			return fmt.Errorf("gave a bad reply to %s: %w. The reply was: %.200s", messageType, err, reply)
		}
		return nil
	})
}
