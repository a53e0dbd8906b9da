package rules

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
)

// Ruleset is a [Game] with its types erased. Every *Game is one.
type Ruleset interface {
	Info() Info
	// Configure resolves a preset and the options that change it. What is wrong
	// with them is returned as [OptionError] values, joined.
	Configure(Settings) (*Variant, error)
	// Load rebuilds a variant from its resolved config.
	Load(config []byte, players int) (*Variant, error)
}

// Info says what a game offers.
type Info struct {
	Name    string
	Version int
	// Presets are the names of the presets, the default first.
	Presets []string
	// Options are the keys of the config.
	Options []string
	// OptionTypes tells an option whose value is a list from a list of values. It may lack a key.
	OptionTypes map[string]reflect.Type
	Bots        map[string]Bot
	Assets      Assets
	// View and Action are the game's Go types, or nil if it has none.
	View, Action reflect.Type
}

// BotNames returns the names of the built-in bots. The usual three come first, from the easiest,
// since the first is what a newcomer is offered.
func (i Info) BotNames() []string {
	names := append([]string{}, slices.Sorted(maps.Keys(i.Bots))...)
	hardestFirst := []string{"strong", "greedy", "random"}
	slices.SortStableFunc(names, func(a, b string) int { return slices.Index(hardestFirst, b) - slices.Index(hardestFirst, a) })
	return names
}

// Settings are a user's choices for a game.
type Settings struct {
	// Preset defaults to the game's first.
	Preset string
	// Players defaults to two, or two for each team, or to the nearest number that the game can seat.
	Players int
	// Options are values by key, as a TOML or JSON decoder gives them.
	Options map[string]any
	// ReadFile fetches the text of the file that an option of type [File] names.
	// Without it, such an option is taken to be the text itself.
	ReadFile func(name string) (string, error)
}

// Variant is a game with a resolved config and a number of seats: all that a match
// needs but its seed and players. It is read-only, and safe to share.
type Variant struct {
	Game    string
	Version int
	// Config is the resolved config as JSON. Equal configs have equal bytes.
	Config  []byte
	Players int
	Spec    Spec
	// Limits come from the preset, so a loaded variant has none.
	Limits Limits
	// Proto says whether views and actions have a protobuf form.
	Proto bool
	// Assets are the game's, for pages that have only a match.
	Assets Assets
	// Training has its actions as JSON. It is empty if the game has none.
	Training Training[json.RawMessage]

	// choices are Training's actions in the game's own type.
	choices any
	newSim  func(seed uint64, seated Seats) Sim
	accepts func(Bot) bool
}

// New starts a match. Only a drop-in game may leave seats empty.
func (v *Variant) New(seed uint64, seated Seats) Sim { return v.newSim(seed, seated) }

// Accepts says whether a bot was written for this game.
func (v *Variant) Accepts(bot Bot) bool { return v.accepts(bot) }

// Info implements [Ruleset].
func (g *Game[C, V, A]) Info() Info {
	info := Info{Name: g.Name, Version: g.Version, Bots: g.Bots, Assets: g.Assets, View: reflect.TypeFor[V](), Action: reflect.TypeFor[A]()}
	for _, preset := range g.Presets {
		info.Presets = append(info.Presets, preset.Name)
	}
	info.OptionTypes = map[string]reflect.Type{}
	for key, field := range jsonFields(reflect.TypeFor[C]()) {
		info.Options, info.OptionTypes[key] = append(info.Options, key), field.Type
	}
	slices.Sort(info.Options)
	return info
}

// Configure implements [Ruleset].
func (g *Game[C, V, A]) Configure(settings Settings) (*Variant, error) {
	preset, err := g.preset(settings.Preset)
	if err != nil {
		return nil, err
	}
	// Through JSON, so that options cannot write into the preset's slices.
	encoded, err := json.Marshal(&preset.Config)
	if err != nil {
		return nil, fmt.Errorf("preset %s of %s: %w", preset.Name, g.Name, err)
	}
	config, err := g.decodeConfig(encoded)
	if err != nil {
		return nil, err
	}
	if err := setOptions(config, settings); err != nil {
		return nil, err
	}
	variant, err := g.variant(config, settings.Players)
	if err != nil {
		return nil, err
	}
	if asked, ok := settings.Options[teamsOption]; ok {
		if err := variant.checkTeams(asked); err != nil {
			return nil, err
		}
	}
	variant.Limits = preset.Limits
	return variant, nil
}

// Load implements [Ruleset].
func (g *Game[C, V, A]) Load(encoded []byte, players int) (*Variant, error) {
	config, err := g.decodeConfig(encoded)
	if err != nil {
		return nil, err
	}
	return g.variant(config, players)
}

func (g *Game[C, V, A]) preset(name string) (Preset[C], error) {
	if name == "" && len(g.Presets) == 0 {
		return Preset[C]{}, nil
	}
	for _, preset := range g.Presets {
		if name == "" || preset.Name == name {
			return preset, nil
		}
	}
	return Preset[C]{}, Invalid("preset", "%s has no preset %q; use one of: %s",
		g.Name, name, strings.Join(g.Info().Presets, ", "))
}

func (g *Game[C, V, A]) decodeConfig(encoded []byte) (*C, error) {
	config := new(C)
	if err := decodeStrictly(encoded, config); err != nil {
		return nil, fmt.Errorf("reading a config of %s: %w", g.Name, err)
	}
	return config, nil
}

func (g *Game[C, V, A]) variant(config *C, players int) (*Variant, error) {
	spec, err := g.Resolve(config)
	if err != nil {
		return nil, err
	}
	spec.MaxSeats = min(spec.MaxSeats, MaxSeats)
	players, err = spec.seat(g.Name, players)
	if err != nil {
		return nil, err
	}
	encoded, err := json.Marshal(config)
	if err != nil {
		return nil, fmt.Errorf("config of %s: %w", g.Name, err)
	}
	variant := &Variant{
		Game: g.Name, Version: g.Version, Config: encoded, Players: players, Spec: spec, Assets: g.Assets,
		Proto:   hasProtoTags(reflect.TypeFor[V]()) && hasProtoTags(reflect.TypeFor[A]()),
		accepts: func(bot Bot) bool { return seater[C, V, A](bot) != nil },
	}
	g.describeTraining(config, variant)
	variant.newSim = func(seed uint64, seated Seats) Sim { return newSim(g, config, variant, seed, seated) }
	return variant, nil
}
