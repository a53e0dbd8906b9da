package contest

import (
	"maps"
	"slices"
	"sync"

	"github.com/botarena/botarena/examples/starters"
	"github.com/botarena/botarena/internal/manual"
	"github.com/botarena/botarena/internal/schema"
	"github.com/botarena/botarena/runner/config"
)

// guide is what an entrant needs to write a bot. Each part may take trial matches, so it is made once.
type guide struct {
	// RulesPage is the game's page of the manual.
	RulesPage func() (manual.Page, error)
	// Schema is the JSON Schema of the game's view and action.
	Schema func() ([]byte, error)
	// allStarters are by language.
	allStarters func() map[string]*starters.Starter
}

func newGuide(plan *config.Plan) guide {
	return guide{
		RulesPage: sync.OnceValues(func() (manual.Page, error) { return manual.OpenGame(plan.Info(), plan.Variant) }),
		Schema:    sync.OnceValues(func() ([]byte, error) { return schema.OfGame(plan.Info(), plan.Variant) }),
		allStarters: sync.OnceValue(func() map[string]*starters.Starter {
			found := map[string]*starters.Starter{}
			for _, language := range starters.Languages() {
				if starter, err := starters.New(plan.Game.Rules, language); err == nil {
					found[language] = starter
				}
			}
			return found
		}),
	}
}

// Starters returns the game's starter bots in the languages that this machine can run.
func (c *Contest) Starters() map[string]*starters.Starter {
	found := maps.Clone(c.allStarters())
	for language := range found {
		if !slices.Contains(c.Languages(), language) {
			delete(found, language)
		}
	}
	return found
}

// libraries returns what the starters import, by language, so that a bot of one file can import it too.
func (c *Contest) libraries() map[string]map[string][]byte {
	libraries := map[string]map[string][]byte{}
	for language, starter := range c.allStarters() {
		libraries[language] = starter.Library
	}
	return libraries
}
