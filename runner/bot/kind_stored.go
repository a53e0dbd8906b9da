package bot

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/botarena/botarena/internal/folder"
	"github.com/botarena/botarena/leaderboard"
	"github.com/botarena/botarena/rules"
)

// KindStored is a version in the database. Freezing turns it into the kind that it was.
const KindStored = "stored"

const (
	hashDigits = 12
	noVersion  = `%q names no version; write a bot's name and a number, as in "mine@3", or "mine@prev"`
)

// versionRef matches a name with a version's number, its hash or "prev".
var versionRef = regexp.MustCompile(`^(.+)@([1-9]\d{0,8}|(?i:prev)|[0-9a-f]{12})$`)

func init() {
	register(kind{
		name: KindStored,
		is:   func(s *Spec) bool { return s.Stored != "" },
		parse: func(word string, _ rules.Info) (Spec, bool, error) {
			_, err := os.Stat(word)
			return Spec{Name: word, Stored: word}, versionRef.MatchString(word) && err != nil, nil
		},
		check: func(s *Spec, c *Checker) {
			if !versionRef.MatchString(s.Stored) {
				c.reportf(KindStored, noVersion, s.Stored)
			}
			s.Name = cmp.Or(s.Name, s.Stored)
		},
		freeze: func(ctx context.Context, f *Freezer, version *Frozen) error {
			asked, present := version.Spec, ""
			if now := f.present[versionRef.FindStringSubmatch(asked.Stored)[1]]; now != nil {
				present = now.ID
			}
			stored, err := Find(ctx, f.Ledger, asked.Stored, present)
			if err != nil {
				return err
			}
			hash := stored.Hash()
			*version = *stored
			version.Origin = stored.Name
			version.Name, version.Params, version.Values = asked.Name, asked.Params, asked.Params.over(stored.Values)
			version.Version = cmp.Or(asked.Version, stored.Version)
			version.Folder.Relocate(folder.Resolve(f.Dir, version.Dir))
			if err := f.Folders.Reopen(ctx, version.Folder); err != nil {
				return fmt.Errorf("%s cannot play: %w", asked.Stored, err)
			}
			// Other parameters, or another interpreter, make it a version of its own.
			if version.Hash() != hash {
				version.ID = ""
			}
			return nil
		},
	})
}

// StoredName returns the name of the bot in a word such as "mine@3", or else the word.
func StoredName(word string) string {
	if parts := versionRef.FindStringSubmatch(word); parts != nil {
		return parts[1]
	}
	return word
}

// OfEntrant returns a spec that plays as an entrant did. It fails for a bot that the database does not hold.
func OfEntrant(entrant leaderboard.Entrant) (Spec, error) {
	var old Frozen
	if err := json.Unmarshal(entrant.Manifest, &old); err != nil {
		return Spec{}, fmt.Errorf("reading the manifest of %s: %w", entrant.Name, err)
	}
	old.Name = entrant.Name
	spec := Spec{Name: old.Name, Builtin: old.Builtin, Human: old.Human || entrant.Kind == KindHuman}
	if old.Folder != nil {
		spec.Stored = cmp.Or(entrant.Origin, old.Name) + "@" + entrant.Version
	} else if len(old.Command) == 0 && !old.PublicOnly {
		spec.URL = old.URL
	}
	if spec.Kind() == "" {
		return spec, fmt.Errorf("the files of %s are not stored", spec.Name)
	}
	return spec, nil
}

// Find returns the version that a name such as "mine@3" stands for, if its files are stored. "mine@prev"
// is the one that last played apart from the present one, which defaults to the one that played last.
func Find(ctx context.Context, ledger *leaderboard.Ledger, ref, present string) (*Frozen, error) {
	parts := versionRef.FindStringSubmatch(ref)
	if parts == nil {
		return nil, fmt.Errorf(noVersion, ref)
	} else if ledger == nil {
		return nil, errors.New("a stored version needs the database")
	}
	if len(parts[2]) == hashDigits {
		if manifest, err := ledger.Manifest(ctx, parts[2]); manifest == nil {
			return nil, cmp.Or(err, fmt.Errorf(`no files are stored for %s; "botarena bot history" lists the versions`, ref))
		}
		return LoadEntrant(ctx, ledger, leaderboard.Entrant{Name: parts[1], Version: parts[2]})
	}
	versions, err := ledger.Versions(ctx, parts[1])
	if err != nil {
		return nil, err
	}
	number, _ := strconv.Atoi(parts[2])
	if strings.EqualFold(parts[2], "prev") {
		recent := slices.SortedFunc(slices.Values(versions), func(a, b leaderboard.Version) int { return cmp.Compare(b.Recency, a.Recency) })
		present = cmp.Or(present, recent[0].Version)
		i := slices.IndexFunc(recent, func(v leaderboard.Version) bool { return v.Version != present })
		if i < 0 {
			return nil, fmt.Errorf("%s has no earlier version yet; change it, and run this again", parts[1])
		}
		number = recent[i].Number
	} else if number > len(versions) {
		return nil, fmt.Errorf(`there is no %s, since the latest version is %s@%d; "botarena bot history" lists them`, ref, parts[1], len(versions))
	}
	frozen, err := LoadEntrant(ctx, ledger, versions[number-1].Entrant)
	if err == nil && frozen.Folder == nil {
		err = fmt.Errorf("no files are stored for %s@%d", parts[1], number)
	}
	return frozen, err
}
