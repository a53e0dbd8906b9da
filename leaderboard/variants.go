package leaderboard

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
)

// Variant is one of the games that a tournament with lists is spread over.
type Variant struct {
	// Choices has the item that it takes from each list, by key.
	Choices map[string]string `json:"choices"`
	// Players and Config are as in [Pool].
	Players int             `json:"players"`
	Config  json.RawMessage `json:"config"`
}

// Variants is empty, or has at least two.
type Variants []Variant

// Keys returns the options that have lists.
func (v Variants) Keys() []string {
	if len(v) == 0 {
		return nil
	}
	return slices.Sorted(maps.Keys(v[0].Choices))
}

// Items returns the list of an option.
func (v Variants) Items(key string) (items []string) {
	for _, variant := range v {
		if !slices.Contains(items, variant.Choices[key]) {
			items = append(items, variant.Choices[key])
		}
	}
	return items
}

// String returns the variants as they are stored.
func (v Variants) String() string {
	if len(v) == 0 {
		return ""
	}
	encoded, _ := json.Marshal(v) // the configs are the game's own JSON
	return string(encoded)
}

// Scan implements [database/sql.Scanner].
func (v *Variants) Scan(stored any) error {
	if *v = nil; stored == "" {
		return nil
	}
	return json.Unmarshal(fmt.Append(nil, stored), v)
}

const (
	// MaxMixedPlayers is the most players in a pool whose matches differ in their number.
	MaxMixedPlayers = 16
	// mixedOpponents is a multiple of every number of opponents in such a match. The view "standings" has it too.
	mixedOpponents = 360360
)

// Variant returns the game of the matches that have an index in [Match.Variant].
func (p Pool) Variant(index int) Variant {
	if len(p.Variants) == 0 {
		return Variant{Players: p.Players, Config: p.Config}
	}
	return p.Variants[index]
}

// opponents returns how many opponents each match counts as having, so that all are worth the same points.
func (p Pool) opponents() int {
	if len(p.Variants) > 0 && p.Players <= MaxMixedPlayers {
		return mixedOpponents
	}
	return p.Players - 1
}

// findChoices fills in Choices from Variant.
func (m *Match) findChoices(t *Tournament) error {
	if m.Variant < 0 || m.Variant >= max(1, len(t.Pool.Variants)) {
		return fmt.Errorf("match %d has the unknown variant %d", m.Number, m.Variant)
	}
	m.Choices = t.Pool.Variant(m.Variant).Choices
	return nil
}
