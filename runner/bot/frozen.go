package bot

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/botarena/botarena/internal/choice"
	"github.com/botarena/botarena/internal/folder"
	"github.com/botarena/botarena/internal/store"
	"github.com/botarena/botarena/runner/upload"
)

// Frozen is one version of a bot: its spec, and all else that decides how it plays. As JSON it is
// the manifest in the database, and what a worker is sent.
type Frozen struct {
	Spec
	// ID is what results are filed under. It is the [Frozen.Hash], unless it was carried over from an older manifest.
	ID   string `json:"-"`
	Kind string `json:"kind"`
	// Origin is set for a stored version, to the name of the bot that it is a version of.
	Origin string `json:"-"`
	// Game and GameVersion are set for a built-in bot, which changes with its game.
	Game        string `json:"game,omitempty"`
	GameVersion int    `json:"game_version,omitempty"`
	URLHash     string `json:"url,omitempty"`
	// Artifact is the hash of an upload, and Sandbox the limits and languages that it plays under.
	Artifact string         `json:"artifact,omitempty"`
	Sandbox  *upload.Config `json:"sandbox,omitempty"`
	// Resources are an upload's limits in a match. A schema 2 database does not have them.
	Resources string `json:"resources,omitempty"`
	// Identity is whatever else a kind says tells its versions apart.
	Identity string `json:"identity,omitempty"`
	// Lineup describes a team's partners.
	Lineup []partner `json:"partners,omitempty"`
	// Values are the parameters that it plays with, as a JSON object.
	Values json.RawMessage  `json:"params,omitempty"`
	Folder *folder.Snapshot `json:"folder,omitempty"`
	// Recorded is what a schema 2 database has in place of Folder: a hash for each of some files.
	Recorded map[string]string `json:"files,omitempty"`

	asked Spec
	// partners are the versions of a team that has just been frozen.
	partners []*Frozen
	// fetch reads the blobs of a version that has come from another machine.
	fetch store.Fetch
}

// Hash returns 12 hex digits, which stay the same when the bot is renamed or its folder is moved.
func (f *Frozen) Hash() string {
	hash := sha256.New()
	// Stored versions depend on these bytes. Empty fields are left out so that more can be added.
	write := func(field, value string) {
		if value != "" {
			fmt.Fprintf(hash, "%s %d %s\n", field, len(value), value)
		}
	}
	write("kind", f.Kind)
	write("builtin", f.Builtin)
	write("game", f.game())
	write("protocol", f.Protocol)
	write("url", f.URLHash)
	write("artifact", f.Artifact)
	if f.Resources != firstResources {
		write("resources", f.Resources)
	}
	write("label", f.Version)
	for _, word := range f.Command {
		write("word", "="+word)
	}
	for _, path := range slices.Sorted(maps.Keys(f.Recorded)) {
		write("file", path+"="+f.Recorded[path])
	}
	write("identity", f.Identity)
	write("params", string(f.Values))
	if f.Folder != nil {
		write("folder", f.Folder.Digest)
		for _, outside := range f.Folder.Outside {
			write("outside", outside.Word+"="+outside.Digest)
		}
	}
	return hex.EncodeToString(hash.Sum(nil)[:6])
}

func (f *Frozen) game() string {
	if f.Game == "" {
		return ""
	}
	return f.Game + " " + strconv.Itoa(f.GameVersion)
}

// Line returns the command with its parameters filled in. Params, if set, replace the bot's own.
func (f *Frozen) Line(params json.RawMessage) []string {
	if params == nil {
		params = f.Values
	}
	return fill(f.Command, params)
}

// Changes says what differs from an older version, a phrase for each difference.
func (f *Frozen) Changes(old *Frozen) []string {
	changes := f.specChanges(old)
	switch {
	case f.Folder == nil || f.Kind != old.Kind:
	case old.Folder != nil:
		changes = append(changes, f.Folder.Changes(old.Folder)...)
	default:
		changes = append(changes, old.recordedChanges(f.Folder.Origin)...)
		if len(changes) == 0 {
			changes = []string{"its version now covers its whole folder"}
		}
	}
	return changes
}

// DiffersOnlyInCopy says whether an older version's stored copy could play in this one's place.
func (f *Frozen) DiffersOnlyInCopy(old *Frozen) bool {
	return f.Folder != nil && old.Folder != nil && len(f.specChanges(old)) == 0 && slices.Equal(f.Folder.Outside, old.Folder.Outside)
}

// Asked returns the spec that the version was frozen from.
func (f *Frozen) Asked() Spec { return f.asked }

// specChanges is [Frozen.Changes] for all but files.
func (f *Frozen) specChanges(old *Frozen) (changes []string) {
	if f.Kind != old.Kind {
		return []string{fmt.Sprintf("the kind of bot changed from %s to %s", old.Kind, f.Kind)}
	}
	compare := func(what, before, after string) {
		if before != after {
			changes = append(changes, fmt.Sprintf("%s changed from %s to %s", what, cmp.Or(before, "nothing"), cmp.Or(after, "nothing")))
		}
	}
	compare("the built-in bot", old.Builtin, f.Builtin)
	compare("the game", old.game(), f.game())
	compare("the command", commandLine(old.Command), commandLine(f.Command))
	compare("the protocol", cmp.Or(old.Protocol, ownProtocol), cmp.Or(f.Protocol, ownProtocol))
	if f.URLHash != old.URLHash {
		changes = append(changes, "the url changed")
	}
	compare("the bot", old.Identity, f.Identity)
	compare("the upload", old.Artifact, f.Artifact)
	compare("the sandbox", old.Resources, f.Resources)
	compare("the version label", strconv.Quote(old.Version), strconv.Quote(f.Version))
	before, after := decodeParams(old.Values), decodeParams(f.Values)
	for _, name := range slices.Compact(slices.Sorted(slices.Values(slices.AppendSeq(slices.Collect(maps.Keys(before)), maps.Keys(after))))) {
		compare(name, string(before[name]), string(after[name]))
	}
	return changes
}

func commandLine(command []string) string {
	words := make([]string, len(command))
	for i, word := range command {
		words[i] = store.Quote(word)
	}
	return "`" + strings.Join(words, " ") + "`"
}

// WhyLocal says why the bot can play only on this machine, or returns "".
func (f *Frozen) WhyLocal() string {
	if whyLocal := kindNamed(f.Kind).whyLocal; whyLocal != nil {
		return whyLocal(f)
	}
	return ""
}

// Export returns what a worker is sent, and the blobs that it may then ask for. None of it names
// a place on this machine, unless the command does.
func (f *Frozen) Export() (manifest []byte, blobs []string, fetch store.Fetch) {
	sent := *f
	sent.Dir, sent.Files = "", nil
	switch {
	case f.Upload != nil:
		sent.Sandbox = new(f.Upload.Config())
		blobs, fetch = []string{f.Artifact}, func(context.Context, string) ([]byte, error) { return f.Upload.Export() }
	case f.Folder != nil:
		sent.Folder = f.Folder.Portable()
		blobs, fetch = append(f.Folder.Tree().Blobs(), f.Folder.Listing), f.Folder.Blob
	}
	return sent.Manifest(), blobs, fetch
}

// Manifest returns the version as JSON.
func (f *Frozen) Manifest() []byte {
	manifest, _ := json.Marshal(f) // cannot fail for strings and numbers
	return manifest
}

// Load reads a manifest, and the listing of its folder.
func Load(ctx context.Context, manifest []byte, fetch store.Fetch) (*Frozen, error) {
	f := &Frozen{fetch: fetch}
	if err := json.Unmarshal(manifest, f); err != nil {
		return nil, fmt.Errorf("reading a bot's manifest: %w", err)
	}
	f.ID = f.Hash()
	if f.Folder == nil {
		return f, nil
	}
	return f, f.Folder.Load(ctx, fetch)
}

// Summary joins changes into one phrase, which names the first few.
func Summary(changes []string) string { return choice.List(changes, 5) }
