package replay

import (
	"fmt"
	"strings"

	"github.com/botarena/botarena/arena"
	"github.com/botarena/botarena/rules"
)

// refereeConfig stands where a game's resolved config would, so that results are pooled by the referee's version.
type refereeConfig struct {
	Version string `json:"referee"`
}

// Refereed describes the matches of an outside referee. It has a name and seats, and no rules.
func Refereed(game, version string, players int) *rules.Variant {
	return &rules.Variant{Game: game, Version: 1, Config: rules.JSON.Append(nil, &refereeConfig{version}), Players: players}
}

// RefereeOf returns the version of the referee that a stored config names, or "".
func RefereeOf(config []byte) string {
	var stored refereeConfig
	_ = rules.JSON.Decode(config, &stored) // a game's own config names none
	return stored.Version
}

// Refereed says whether an outside referee played the match.
func (r *Replay) Refereed() bool { return RefereeOf(r.Variant.Config) != "" }

// Playable returns an error for a match that cannot be played back.
func (r *Replay) Playable() error {
	if r.Refereed() {
		return fmt.Errorf(`%s was played by a referee, so it has no moves to simulate, draw or export; "botarena replay show" prints the referee's output`, r.Match)
	}
	return nil
}

// Output describes what is kept of the output of a referee, or of a game's program that failed. That
// is in the log of a match's first seat.
func Output(whose string, log []arena.LogEntry) (text string) {
	for _, entry := range log {
		text += fmt.Sprintf("The %s's %s:\n  %s\n", whose, entry.Source, strings.ReplaceAll(strings.TrimSpace(entry.Text), "\n", "\n  "))
	}
	return text
}
