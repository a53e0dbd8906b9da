package program

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"time"

	"github.com/botarena/botarena/rules"
)

// configKey is where a resolved config keeps all that is no option.
const configKey = "program"

// Limits of a description.
const (
	defaultTicks, maxTicks = 1000, 1_000_000
	maxTickMS              = 60_000
)

var (
	validName = regexp.MustCompile(`^[a-z][a-z0-9_-]{0,39}$`)
	// reserved are the keys that [game] has for itself.
	reserved = []string{configKey, "referee", "name", "dir", "build", "files", "preset", "players"}
)

// CheckName returns an error unless a game may have the name.
func CheckName(name string) error {
	if !validName.MatchString(name) {
		return fmt.Errorf("a game's name is a small letter and then up to 39 small letters, digits, - and _, not %.60q", name)
	}
	return nil
}

// options are values by key.
type options map[string]json.RawMessage

// description is the reply to describe.
type description struct {
	Name string `json:"name"`
	spec
	Options options `json:"options"`
	Presets []struct {
		Name    string  `json:"name"`
		Options options `json:"options"`
	} `json:"presets"`
	Actions []action `json:"actions"`
	Manual  string   `json:"manual"`
	// Secrets says who may know some keys of the state. Only [Game.CheckSecrets] reads it.
	Secrets map[string]string `json:"secrets"`
	// Error refuses the options that were sent.
	Error string `json:"error"`
}

// spec is the part of a description that may depend on the options.
type spec struct {
	MinPlayers int       `json:"min_players"`
	MaxPlayers int       `json:"max_players"`
	MaxTicks   int       `json:"max_ticks"`
	TickMS     int       `json:"tick_ms,omitempty"`
	Teams      int       `json:"teams,omitempty"`
	Hidden     bool      `json:"hidden,omitempty"`
	Training   *training `json:"training,omitempty"`
}

func (d *description) read(reply []byte) error {
	if err := decode(reply, d); err != nil || d.Error != "" {
		return err
	}
	d.MinPlayers, d.MaxTicks = cmp.Or(d.MinPlayers, min(2, cmp.Or(d.MaxPlayers, 2))), cmp.Or(d.MaxTicks, defaultTicks)
	d.MaxPlayers = cmp.Or(d.MaxPlayers, max(2, d.MinPlayers))
	for _, key := range reserved {
		if d.Options[key] != nil {
			return fmt.Errorf("an option may not be called %q", key)
		}
	}
	for key, who := range d.Secrets {
		if err := rules.OneOf("secrets."+key, who, owner, nobody); err != nil {
			return err
		}
	}
	for _, preset := range d.Presets {
		if !validName.MatchString(preset.Name) {
			return fmt.Errorf("a preset needs a name in small letters, not %.60q", preset.Name)
		}
		for key := range preset.Options {
			if d.Options[key] == nil {
				return fmt.Errorf(`preset %s sets %.60q, which is not among the "options"`, preset.Name, key)
			}
		}
	}
	return cmp.Or(CheckName(d.Name), d.check())
}

func (s spec) check() error {
	return cmp.Or(
		rules.InRange("min_players", s.MinPlayers, 1, rules.MaxSeats), rules.InRange("max_players", s.MaxPlayers, s.MinPlayers, rules.MaxSeats),
		rules.InRange("max_ticks", s.MaxTicks, 1, maxTicks), rules.InRange("tick_ms", s.TickMS, 0, maxTickMS),
		rules.InRange("teams", s.Teams, 0, s.MaxPlayers), s.Training.check())
}

func (s spec) forRules() rules.Spec {
	return rules.Spec{
		MinSeats: s.MinPlayers, MaxSeats: s.MaxPlayers, MaxTicks: s.MaxTicks,
		Tick: time.Duration(s.TickMS) * time.Millisecond, Teams: rules.Teams(s.Teams), Hidden: s.Hidden,
	}
}

// config is the options, and once resolved also what they came to. As JSON it is the options, and
// the rest under [configKey]. So the version is part of the pool, and a replay needs no program.
type config struct {
	options  options
	resolved *resolution
}

type resolution struct {
	Version string `json:"version"`
	spec
}

// MarshalJSON implements [json.Marshaler].
func (c config) MarshalJSON() ([]byte, error) {
	all := options{}
	maps.Copy(all, c.options)
	if c.resolved != nil {
		all[configKey] = rules.JSON.Append(nil, c.resolved)
	}
	return json.Marshal(all)
}

// UnmarshalJSON implements [json.Unmarshaler].
func (c *config) UnmarshalJSON(text []byte) error {
	if err := json.Unmarshal(text, &c.options); err != nil || c.options[configKey] == nil {
		return err
	}
	defer delete(c.options, configKey)
	return json.Unmarshal(c.options[configKey], &c.resolved)
}

// VersionOf returns the version of the program that a resolved config names, or "".
func VersionOf(encoded []byte) string {
	var c config
	if !bytes.Contains(encoded, []byte(configKey)) || json.Unmarshal(encoded, &c) != nil || c.resolved == nil {
		return ""
	}
	return c.resolved.Version
}

// with returns the options with some changed.
func (o options) with(changes options) options {
	changed := options{}
	maps.Copy(changed, o)
	maps.Copy(changed, changes)
	return changed
}

// encode checks a user's choices against the defaults, whose types they must have.
func (o options) encode(choices map[string]any) (options, error) {
	encoded := options{}
	var problems []error
	for _, key := range slices.Sorted(maps.Keys(choices)) {
		value, err := json.Marshal(choices[key])
		switch {
		case o[key] == nil:
			problems = append(problems, rules.Invalid(key, "no such option; the options are %v", slices.Sorted(maps.Keys(o))))
		case err != nil || !absent(o[key]) && typeOf(value) != typeOf(o[key]):
			problems = append(problems, rules.Invalid(key, "must be %s, not %v", typeOf(o[key]), choices[key]))
		}
		encoded[key] = value
	}
	return encoded, errors.Join(problems...)
}

func typeOf(value json.RawMessage) string {
	types := map[byte]string{'"': "text in quotes", '[': "a list", '{': "a table", 't': "true or false", 'f': "true or false", 'n': "a value"}
	return cmp.Or(types[value[0]], "a number")
}
