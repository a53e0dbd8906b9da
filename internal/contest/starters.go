package contest

import (
	"maps"
	"slices"

	"github.com/botarena/botarena/examples/starters"
)

// writeStarters returns the game's starter bots by language. That may take trial matches, so use allStarters.
func (c *Contest) writeStarters() map[string]*starters.Starter {
	found := map[string]*starters.Starter{}
	for _, language := range starters.Languages() {
		if starter, err := starters.New(c.Plan.Game.Rules, language); err == nil {
			found[language] = starter
		}
	}
	return found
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
