package referee

import "github.com/botarena/botarena/rules"

// maxPlayers is the most seats that any of the conventions has.
const maxPlayers = 8

// identity is the resolved config of a referee's game: results are pooled by it.
type identity struct {
	Version string `json:"referee"`
}

// Game describes a referee's game to the rest of botarena, which knows only its name,
// its seats and the referee's version. Its matches have no ticks.
func Game(name, version string) rules.Ruleset {
	return &rules.Game[identity, struct{}, struct{}]{
		Name: name, Version: 1, Presets: []rules.Preset[identity]{{Config: identity{version}}},
		Resolve: func(*identity) (rules.Spec, error) { return rules.Spec{MinSeats: 2, MaxSeats: maxPlayers}, nil },
		New:     func(*identity, int, rules.Seats, *rules.Env) rules.State[struct{}, struct{}] { return unseen{} },
		Draw:    func(*struct{}) string { return "A referee played this match, so there is no position to draw.\n" },
	}
}

// Played says whether a resolved config is that of a [Game].
func Played(config []byte) bool {
	var id identity
	return rules.JSON.Decode(config, &id) == nil && id.Version != ""
}

// unseen is the state of a match that was played elsewhere.
type unseen struct{}

func (unseen) Acting() rules.Seats                      { return 0 }
func (unseen) Step([]rules.Input[struct{}], *rules.Env) {}
func (unseen) Observe(int, *struct{})                   {}
func (unseen) Over() bool                               { return true }
func (unseen) Outcome([]rules.Standing)                 {}
