package format

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	"github.com/botarena/botarena/rules"
)

// Config is the [format] table of a tournament's config. Each field's key is its JSON
// name, also in an embedded struct, and a zero field takes its default.
type Config struct {
	// Kind defaults to "round-robin".
	Kind string `json:"kind"`
	// Games is the number of matches for each pairing.
	Games int `json:"games,omitempty"`
}

// kind is one value of [Config.Kind].
type kind struct {
	name string
	// keys are those that it takes, besides "kind".
	keys     []string
	defaults func(c *Config, entrants, seats int)
	build    func(Config, Field) (Format, error)
}

func kinds() []kind {
	return []kind{
		{"round-robin", []string{"games"}, tenRotations, newRoundRobin},
	}
}

func tenRotations(c *Config, _, seats int) { c.Games = cmp.Or(c.Games, 10*seats) }

func (c Config) kind() (kind, error) {
	var names []string
	for _, k := range kinds() {
		if k.name == c.Kind {
			return k, nil
		}
		names = append(names, k.name)
	}
	return kind{}, rules.OneOf("kind", c.Kind, names...)
}

// WithDefaults fills in what was left out.
func (c Config) WithDefaults(entrants, seats int) Config {
	c.Kind = strings.ToLower(cmp.Or(c.Kind, "round-robin"))
	if k, err := c.kind(); err == nil {
		k.defaults(&c, entrants, seats)
	}
	return c
}

// Key is one key of the [format] table.
type Key struct {
	Name string
	// Value points to the field.
	Value any
}

// Keys returns every key that some kind takes.
func (c *Config) Keys() []Key {
	var keys []Key
	value := reflect.ValueOf(c).Elem()
	for _, field := range reflect.VisibleFields(value.Type()) {
		if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); name != "" {
			keys = append(keys, Key{name, value.FieldByIndex(field.Index).Addr().Interface()})
		}
	}
	return keys
}

// New returns the format that a config describes. What is wrong with the config is
// returned as a [rules.OptionError].
func New(config Config, field Field) (Format, error) {
	config = config.WithDefaults(len(field.Names), field.Seats)
	k, err := config.kind()
	if err != nil {
		return nil, err
	}
	for _, key := range config.Keys() {
		if key.Name != "kind" && !slices.Contains(k.keys, key.Name) && !reflect.ValueOf(key.Value).Elem().IsZero() {
			return nil, rules.Invalid(key.Name, "it has no meaning when kind is %q, which takes %s; remove it, or change kind",
				k.name, strings.Join(k.keys, ", "))
		}
	}
	return k.build(config, field)
}
