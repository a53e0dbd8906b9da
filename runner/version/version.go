// Package version tells one version of a bot from the next, by a hash of its command
// and its files. docs/config.md says which files those are.
package version

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/botarena/botarena/runner/config"
)

// Manifest is all that a bot's version is made from. The bot's name is no part of it.
type Manifest struct {
	Kind    string `json:"kind"`
	Builtin string `json:"builtin,omitempty"`
	// Game and GameVersion are set for a built-in bot, which changes with its game.
	Game        string   `json:"game,omitempty"`
	GameVersion int      `json:"game_version,omitempty"`
	Command     []string `json:"command,omitempty"`
	Protocol    string   `json:"protocol,omitempty"`
	// URL is a hash, since a URL may hold a secret.
	URL string `json:"url,omitempty"`
	// Artifact is the hash of an upload.
	Artifact string `json:"artifact,omitempty"`
	Label    string `json:"label,omitempty"`
	// Files holds a hash for each path. Paths have forward slashes, and are relative to
	// the tournament's folder unless the config names a place outside it by a full path.
	Files map[string]string `json:"files,omitempty"`
}

// Of returns the manifest of each of a plan's bots, and then of its referee if it has one,
// hashing each file once. A bot whose files cannot be read, or are too many, is reported
// as a [*config.Error].
func Of(plan *config.Plan) ([]Manifest, error) {
	bots := plan.Bots
	if referee := plan.Game.Referee; referee != nil {
		// No bot's name ends in a space.
		bots = append(slices.Clip(bots), config.Bot{Name: "the referee ", Command: referee.Command, Files: referee.Files})
	}
	finder := newFinder(plan, bots)
	manifests := make([]Manifest, len(bots))
	for i, bot := range bots {
		m := Manifest{Kind: bot.Kind(), Builtin: bot.Builtin, Command: bot.Command, Protocol: bot.Protocol, Label: bot.Version}
		if bot.URL != "" {
			m.URL = fmt.Sprintf("%.6x", sha256.Sum256([]byte(bot.URL)))
		}
		switch m.Kind {
		case config.KindBuiltin:
			m.Game, m.GameVersion = plan.Variant.Game, plan.Variant.Version
		case config.KindUpload:
			m.Artifact = bot.Upload.Hash
		case config.KindWasm:
			// To the finder, a module is a program that needs no other file.
			bot.Command, bot.Files = []string{bot.Wasm}, []string{bot.Wasm}
		}
		var err error
		if m.Files, err = finder.hashes(bot); err != nil {
			message := fmt.Sprintf("cannot tell the version of %q: %v; list its files, as in files = [\"bot.py\", \"lib\"]", strings.TrimSpace(bot.Name), err)
			return nil, &config.Error{File: plan.File, Problems: []config.Problem{{Message: message}}}
		}
		manifests[i] = m
	}
	return manifests, nil
}

// Hash returns the version: 12 hex digits, which stay the same when the folder is moved or cloned.
func (m Manifest) Hash() string {
	hash := sha256.New()
	// Stored versions depend on these bytes. Empty fields are left out so that more can be added.
	write := func(field, value string) {
		if value != "" {
			fmt.Fprintf(hash, "%s %d %s\n", field, len(value), value)
		}
	}
	write("kind", m.Kind)
	write("builtin", m.Builtin)
	write("game", m.game())
	write("protocol", m.Protocol)
	write("url", m.URL)
	write("artifact", m.Artifact)
	write("label", m.Label)
	for _, word := range m.Command {
		write("word", "="+word)
	}
	for _, path := range slices.Sorted(maps.Keys(m.Files)) {
		write("file", path+"="+m.Files[path])
	}
	return hex.EncodeToString(hash.Sum(nil)[:6])
}

func (m Manifest) game() string {
	if m.Game == "" {
		return ""
	}
	return m.Game + " " + strconv.Itoa(m.GameVersion)
}

// Changes says what differs from an older manifest, a phrase for each difference. There
// are none if the two have the same hash.
func (m Manifest) Changes(old Manifest) []string {
	if m.Kind != old.Kind {
		return []string{fmt.Sprintf("the kind of bot changed from %s to %s", old.Kind, m.Kind)}
	}
	var changes []string
	compare := func(what, before, after string) {
		if before != after {
			changes = append(changes, fmt.Sprintf("the %s changed from %s to %s", what, before, after))
		}
	}
	compare("built-in bot", old.Builtin, m.Builtin)
	compare("game", old.game(), m.game())
	compare("command", commandLine(old.Command), commandLine(m.Command))
	compare("protocol", cmp.Or(old.Protocol, "botarena"), cmp.Or(m.Protocol, "botarena"))
	if m.URL != old.URL {
		changes = append(changes, "the url changed")
	}
	compare("upload", old.Artifact, m.Artifact)
	compare("version label", strconv.Quote(old.Label), strconv.Quote(m.Label))
	for _, path := range slices.Sorted(maps.Keys(m.Files)) {
		if before, existed := old.Files[path]; !existed {
			changes = append(changes, quoted(path)+" was added")
		} else if before != m.Files[path] {
			changes = append(changes, quoted(path)+" changed")
		}
	}
	for _, path := range slices.Sorted(maps.Keys(old.Files)) {
		if _, exists := m.Files[path]; !exists {
			changes = append(changes, quoted(path)+" was removed")
		}
	}
	return changes
}

func commandLine(command []string) string {
	words := make([]string, len(command))
	for i, word := range command {
		words[i] = quoted(word)
	}
	return "`" + strings.Join(words, " ") + "`"
}

// quoted puts quotes round a word that would be unclear, or unsafe to print, without them.
func quoted(word string) string {
	if q := strconv.Quote(word); word == "" || strings.Contains(word, " ") || q != `"`+word+`"` {
		return q
	}
	return word
}
