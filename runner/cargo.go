package runner

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/netip"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/botarena/botarena/internal/battlesnake"
	"github.com/botarena/botarena/runner/config"
	"github.com/botarena/botarena/runner/upload"
	"github.com/botarena/botarena/runner/version"
)

// terms is what all of a tournament's matches share, as it travels.
type terms struct {
	Game    string        `json:"game"`
	Version int           `json:"version"`
	Config  string        `json:"config"`
	Players int           `json:"players"`
	Limits  config.Limits `json:"limits"`
}

// kit is a bot as it travels.
type kit struct {
	Name       string   `json:"name"`
	Builtin    string   `json:"builtin,omitempty"`
	Command    []string `json:"command,omitempty"`
	Protocol   string   `json:"protocol,omitempty"`
	URL        string   `json:"url,omitempty"`
	PublicOnly bool     `json:"public_only,omitempty"`
	MayBeDown  bool     `json:"may_be_down,omitempty"`
	// Dir is where the command runs. It and Files are within a folder that the worker makes.
	Dir   string    `json:"dir,omitempty"`
	Files []kitFile `json:"files,omitempty"`
	// Fixed are the files that the command finds by their full paths, which cannot be sent.
	Fixed []kitFile `json:"fixed,omitempty"`
	// Artifact is an upload's hash, and Uploads the limits and languages that it plays under.
	Artifact string         `json:"artifact,omitempty"`
	Uploads  *upload.Config `json:"uploads,omitempty"`
}

type kitFile struct {
	Path       string `json:"path"`
	Hash       string `json:"hash"`
	Executable bool   `json:"executable,omitempty"`
}

// whyStays says why a bot can play only on the coordinator, or returns "".
func whyStays(plan *config.Plan, bot config.Bot, uploads *upload.Store) string {
	switch kind := bot.Kind(); {
	case plan.Game.Referee != nil:
		return "a referee plays its matches, and they have no replay to verify"
	case kind == config.KindURL && !strings.Contains(bot.URL, battlesnake.Port) && (len(bot.Command) > 0 || isLoopback(bot.URL)):
		return "its URL is on this machine"
	case kind == config.KindBuiltin || kind == config.KindCommand || kind == config.KindURL || kind == config.KindWasm,
		kind == config.KindUpload && uploads != nil:
		return ""
	case kind == config.KindGo || kind == config.KindUpload:
		return "it is part of this program"
	}
	return "it joins through this server"
}

func isLoopback(address string) bool {
	parsed, err := url.Parse(address)
	if err != nil {
		return true
	}
	ip, _ := netip.ParseAddr(parsed.Hostname())
	return ip.Unmap().IsLoopback() || ip.IsUnspecified() || strings.HasSuffix("."+strings.ToLower(parsed.Hostname()), ".localhost")
}

// checkTravel refuses a tournament that workers cannot play alone, if they are to.
func checkTravel(plan *config.Plan, options Options) error {
	if !options.OnlyWorkers {
		return nil
	} else if options.Workers == nil {
		return errors.New("nothing would play the matches: OnlyWorkers needs Workers")
	}
	for _, bot := range plan.Bots {
		if why := whyStays(plan, bot, options.Uploads); why != "" {
			message := fmt.Sprintf("bot %s cannot play on a worker, since %s; use --concurrency 1 or more", bot.Name, why)
			return &config.Error{File: plan.File, Problems: []config.Problem{{Message: message}}}
		}
	}
	return nil
}

// cargo is the files that one tournament's workers may ask for.
type cargo struct {
	terms   string
	uploads *upload.Store
	// packed is by entrant, and belongs to the goroutine that makes errands.
	packed map[int]packedBot
	// sources holds a func() (io.ReadCloser, error) for each hash.
	sources sync.Map
}

// packedBot has no hash if the bot cannot travel.
type packedBot struct {
	hash   string
	online bool
}

func newCargo(plan *config.Plan, uploads *upload.Store) *cargo {
	c, variant := &cargo{uploads: uploads, packed: map[int]packedBot{}}, plan.Variant
	c.terms = c.addJSON(terms{variant.Game, variant.Version, string(variant.Config), variant.Players, plan.Limits})
	return c
}

func (c *cargo) add(hash string, source func() (io.ReadCloser, error)) { c.sources.Store(hash, source) }

func (c *cargo) addJSON(description any) (hash string) {
	data, _ := json.Marshal(description) // cannot fail for strings and numbers
	hash = fmt.Sprintf("%x", sha256.Sum256(data))
	c.add(hash, func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(data)), nil })
	return hash
}

// open is a [Fetch].
func (c *cargo) open(_ context.Context, hash string) (io.ReadCloser, error) {
	source, ok := c.sources.Load(hash)
	if !ok {
		return nil, ErrNoSuchFile
	}
	return source.(func() (io.ReadCloser, error))()
}

func (c *cargo) pack(cast *cast, entrant int) (packedBot, error) {
	plan := cast.roster.plan
	bot := plan.Bots[entrant]
	if packed, known := c.packed[entrant]; known || whyStays(plan, bot, c.uploads) != "" {
		return packed, nil
	}
	k := kit{
		Name: bot.Name, Builtin: bot.Builtin, Command: bot.Command, Protocol: bot.Protocol,
		URL: bot.URL, PublicOnly: bot.PublicOnly, MayBeDown: bot.MayBeDown,
	}
	if bot.Upload != nil {
		store := c.uploads
		if bot.Wasm != "" {
			store = cast.roster.modules.store
		}
		k.Artifact, k.Uploads = bot.Upload.Hash, new(store.Config())
		c.add(k.Artifact, func() (io.ReadCloser, error) {
			data, err := store.Export(k.Artifact)
			return io.NopCloser(bytes.NewReader(data)), err
		})
	} else if program := cast.roster.entries[entrant].program; program != nil {
		// The check comes last, so that what was hashed is known to be the version that was entered.
		if err := errors.Join(c.packFiles(&k, plan, cast.tournament.Entrants[entrant].Manifest), program.Check()); err != nil {
			return packedBot{}, fmt.Errorf("packing %s for the workers: %w", bot.Name, err)
		}
	}
	c.packed[entrant] = packedBot{c.addJSON(k), bot.URL != "" && len(bot.Command) == 0}
	return c.packed[entrant], nil
}

// packFiles adds the files of a command's version.
func (c *cargo) packFiles(k *kit, plan *config.Plan, stored []byte) error {
	var manifest version.Manifest
	if err := json.Unmarshal(stored, &manifest); err != nil {
		return err
	}
	names := slices.Sorted(maps.Keys(manifest.Files))
	k.Dir = enclosing(plan.Dir, names)
	byFullPath := slices.ContainsFunc(k.Command, func(word string) bool { return strings.Contains(word, plan.Dir+string(filepath.Separator)) })
	for _, name := range names {
		full := plan.Path(filepath.FromSlash(name))
		file, err := describeFile(full)
		if err != nil {
			return err
		}
		if filepath.IsAbs(name) || byFullPath {
			k.Fixed = append(k.Fixed, file)
		}
		if !filepath.IsAbs(name) {
			c.add(file.Hash, func() (io.ReadCloser, error) { return openUnchanged(full, file.Hash) })
			k.Files = append(k.Files, kitFile{path.Join(k.Dir, name), file.Hash, file.Executable})
		}
	}
	return nil
}

// enclosing returns as much of the end of dir as holds all the relative names, which may start with "..".
func enclosing(dir string, names []string) string {
	depth := 0
	for _, name := range names {
		depth = max(depth, (len(name)-len(trimParents(name)))/len("../"))
	}
	folders := strings.Split(filepath.ToSlash(dir), "/")
	return path.Join(folders[max(1, len(folders)-depth):]...)
}

func trimParents(name string) string {
	for strings.HasPrefix(name, "../") {
		name = name[len("../"):]
	}
	return name
}

func describeFile(name string) (kitFile, error) {
	file, err := os.Open(name)
	if err != nil {
		return kitFile{}, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return kitFile{}, err
	}
	hash, err := copyHashing(io.Discard, file)
	return kitFile{name, hash, info.Mode()&0o111 != 0}, err
}

func copyHashing(to io.Writer, from io.Reader) (string, error) {
	hash := sha256.New()
	_, err := io.Copy(io.MultiWriter(to, hash), from)
	return hex.EncodeToString(hash.Sum(nil)), err
}

func openUnchanged(name, hash string) (io.ReadCloser, error) {
	if now, err := describeFile(name); err != nil {
		return nil, err
	} else if now.Hash != hash {
		return nil, fmt.Errorf("stopped, since versions must not mix: %s changed. Undo that to resume, or use --fresh to start a new run", name)
	}
	return os.Open(name)
}
