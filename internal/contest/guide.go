package contest

import (
	"maps"
	"slices"
	"sync"

	"github.com/botarena/botarena/examples/starters"
	"github.com/botarena/botarena/internal/manual"
	"github.com/botarena/botarena/internal/schema"
	"github.com/botarena/botarena/rules"
)

// guide is what an entrant needs to write a bot. Each part may take trial matches, so it is made once.
type guide struct {
	// RulesPage is the game's page of the manual.
	RulesPage func() (manual.Page, error)
	// Schema is the JSON Schema of the game's view and action.
	Schema func() ([]byte, error)
	// allStarters are by language.
	allStarters func() (map[string]*starters.Starter, error)
}

func (c *Contest) newGuide() guide {
	return guide{
		RulesPage: onceFromGame(c, func(game rules.Ruleset, variant *rules.Variant) (manual.Page, error) {
			return manual.OpenGame(game.Info(), variant)
		}),
		Schema: onceFromGame(c, func(game rules.Ruleset, variant *rules.Variant) ([]byte, error) {
			return schema.OfGame(game.Info(), variant)
		}),
		allStarters: onceFromGame(c, func(game rules.Ruleset, _ *rules.Variant) (map[string]*starters.Starter, error) {
			found := map[string]*starters.Starter{}
			for _, language := range starters.Languages() {
				if starter, err := starters.New(game, language); err == nil {
					found[language] = starter
				}
			}
			return found, nil
		}),
	}
}

// onceFromGame returns a function that makes a part of the guide at its first call, from the ladder's version of the game.
func onceFromGame[T any](c *Contest, part func(rules.Ruleset, *rules.Variant) (T, error)) func() (T, error) {
	return sync.OnceValues(func() (none T, err error) {
		game, release, err := c.openGame()
		if err != nil {
			return none, err
		}
		defer release()
		variant, err := game.Load(c.Plan.Variant.Config, c.Plan.Variant.Players)
		if err != nil {
			return none, err
		}
		return part(game, variant)
	})
}

// Starters returns the game's starter bots in the languages that this machine can run.
func (c *Contest) Starters() map[string]*starters.Starter {
	all, _ := c.allStarters() // a game that cannot be opened has none
	found := maps.Clone(all)
	maps.DeleteFunc(found, func(language string, _ *starters.Starter) bool { return !slices.Contains(c.Languages(), language) })
	return found
}

// libraries returns what the starters import, by language, so that a bot of one file can import it too.
func (c *Contest) libraries() map[string]map[string][]byte {
	libraries := map[string]map[string][]byte{}
	all, _ := c.allStarters() // the trial match reports a game that cannot be opened
	for language, starter := range all {
		libraries[language] = starter.Library
	}
	return libraries
}
