package bot

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/botarena/botarena/internal/folder"
	"github.com/botarena/botarena/leaderboard"
	"github.com/botarena/botarena/rules"
)

// Freezer takes the versions of a tournament's bots.
type Freezer struct {
	// Dir is the tournament's folder.
	Dir     string
	Variant *rules.Variant
	Folders *folder.Freezer
	// Ledger holds the stored versions. It may be nil if none is asked for.
	Ledger *leaderboard.Ledger
	// Last, if set, is the run that the bots may go on in.
	Last *leaderboard.Tournament
	// Ladder says that Last's other bots are still entered.
	Ladder bool
	// Resume plays Last's bots as they were stored, whatever has happened to their files since.
	Resume bool

	// present holds the versions that have just been frozen, by name.
	present map[string]*Frozen
	// entered holds the bots of Last by name, partners included.
	entered map[string]leaderboard.Entrant
	// sources holds each bot's source, and those that it has had on the ladder.
	sources map[string][]folder.Source
}

// Error is a problem with one bot's build or files. It is the user's to mend.
type Error struct {
	Bot string
	Err error
}

func (e *Error) Error() string { return fmt.Sprintf("bot %s: %v", e.Bot, e.Err) }
func (e *Error) Unwrap() error { return e.Err }

// Freeze builds the bots, and returns their versions in the same order.
func (f *Freezer) Freeze(ctx context.Context, entrants []Spec) ([]*Frozen, error) {
	// A bot that is in several teams is frozen once.
	var members []Spec
	listed := map[string]bool{}
	for _, entrant := range entrants {
		for _, member := range entrant.Members() {
			if !listed[member.Name] {
				members, listed[member.Name] = append(members, member), true
			}
		}
	}
	if err := f.freezeAll(ctx, members); err != nil {
		return nil, err
	}
	versions := make([]*Frozen, len(entrants))
	for i, entrant := range entrants {
		versions[i] = f.present[entrant.Name]
		if len(entrant.Partners) > 0 {
			versions[i] = f.frozenTeam(entrant)
		}
	}
	return versions, nil
}

// freezeAll fills f.present.
func (f *Freezer) freezeAll(ctx context.Context, specs []Spec) error {
	f.present, f.sources, f.entered = map[string]*Frozen{}, map[string][]folder.Source{}, map[string]leaderboard.Entrant{}
	f.readLast(specs)
	sources := map[string]*folder.Source{}
	var borrowed, own, stored []Spec
	for _, spec := range specs {
		if source := f.source(&spec); source != nil {
			sources[spec.Name], f.sources[spec.Name] = source, append(f.sources[spec.Name], *source)
			if err := f.Folders.Build(ctx, *source); err != nil {
				return &Error{spec.Name, err}
			}
			for _, neighbour := range spec.Neighbours {
				f.claim(f.source(&neighbour))
			}
		}
		switch {
		case spec.Stored != "":
			stored = append(stored, spec)
		case spec.Neighbours != nil:
			borrowed = append(borrowed, spec)
		default:
			own = append(own, spec)
		}
	}
	// Another config's bots are frozen before their rivals here claim any files. Stored versions
	// come last, since "prev" goes by the present one.
	if err := f.freezeEach(ctx, borrowed, sources); err != nil {
		return err
	}
	for _, source := range sources {
		f.claim(source)
	}
	return f.freezeEach(ctx, slices.Concat(own, stored), sources)
}

func (f *Freezer) freezeEach(ctx context.Context, specs []Spec, sources map[string]*folder.Source) error {
	for _, spec := range specs {
		if err := f.freeze(ctx, spec, sources[spec.Name]); err != nil {
			return &Error{spec.Name, err}
		}
	}
	return nil
}

func (f *Freezer) claim(source *folder.Source) {
	if source != nil {
		f.Folders.Claim(*source)
	}
}

// source returns nil for a bot that has no files.
func (f *Freezer) source(spec *Spec) *folder.Source {
	k := kindNamed(spec.Kind())
	if k.source == nil {
		return nil
	}
	source := k.source(spec, f.Dir)
	if source == nil || f.Last == nil || !f.Last.Finished.IsZero() {
		return source
	}
	// A run from a schema 2 database needs the files that it recorded, wherever they lie.
	var old Frozen
	if spec.Dir == "" && json.Unmarshal(f.entered[spec.Name].Manifest, &old) == nil {
		source.Also = append(source.Also, slices.Sorted(maps.Keys(old.Recorded))...)
	}
	return source
}

// readLast notes the bots of the last run, and on a ladder their sources. A bot that stays on the
// ladder, and is not among specs, keeps its files out of their copies.
func (f *Freezer) readLast(specs []Spec) {
	if f.Last == nil {
		return
	}
	for _, entrant := range f.Last.Entrants {
		for _, member := range StoredMembers(entrant) {
			if _, known := f.entered[member.Name]; !known && entrant.State != leaderboard.Replaced {
				f.entered[member.Name] = member
			}
			var old Frozen
			if !f.Ladder || json.Unmarshal(member.Manifest, &old) != nil || kindNamed(old.Kind).source == nil {
				continue
			}
			old.Command = old.Line(nil)
			source := kindNamed(old.Kind).source(&old.Spec, f.Dir)
			if source == nil {
				continue
			}
			f.sources[member.Name] = append(f.sources[member.Name], *source)
			if entrant.State != leaderboard.Replaced && !slices.ContainsFunc(specs, func(s Spec) bool { return s.Name == member.Name }) {
				f.Folders.Claim(*source)
			}
		}
	}
}

// others returns the sources that all but one bot have, or have had.
func (f *Freezer) others(name string) (others []folder.Source) {
	for other, sources := range f.sources {
		if other != name {
			others = append(others, sources...)
		}
	}
	return others
}

func (f *Freezer) freeze(ctx context.Context, spec Spec, source *folder.Source) (err error) {
	now := &Frozen{Spec: spec, Kind: spec.Kind(), Values: spec.Params.over(nil)}
	if source != nil {
		if now.Folder, err = f.Folders.Freeze(ctx, *source); err != nil {
			return err
		}
	}
	if freeze := kindNamed(now.Kind).freeze; freeze != nil {
		if err := freeze(ctx, f, now); err != nil {
			return err
		}
	}
	now.ID, now.asked, f.present[spec.Name] = cmp.Or(now.ID, now.Hash()), spec, now
	return f.carryOver(ctx, now, source)
}

// carryOver gives a bot the version that it has in the last run, if it is still that bot.
func (f *Freezer) carryOver(ctx context.Context, now *Frozen, source *folder.Source) error {
	was, entered := f.entered[now.Name]
	if !entered || now.Folder == nil || was.Version == now.ID {
		return nil
	}
	old, err := LoadEntrant(ctx, f.Ledger, was)
	if err != nil || len(now.specChanges(old)) > 0 {
		return err
	}
	unfinished := f.Last.Finished.IsZero()
	switch {
	case old.Hash() == now.ID:
		now.ID = old.ID
	case !unfinished:
	case old.Folder == nil:
		if len(old.recordedChanges(f.Dir)) == 0 {
			now.ID = old.ID
		}
	case f.Resume && f.Last.Played > f.Last.Void || f.Ladder && source != nil && folder.OnlyOthersChanged(*source, f.others(now.Name), now.Folder, old.Folder):
		// The stored copy plays, so that one version is always the same files.
		if f.Folders.ReopenInstead(ctx, old.Folder, now.Folder) {
			now.ID, now.Folder = old.ID, old.Folder
		}
	}
	return nil
}

// LoadEntrant returns the version that an entrant played as.
func LoadEntrant(ctx context.Context, ledger *leaderboard.Ledger, entrant leaderboard.Entrant) (*Frozen, error) {
	manifest, err := ledger.Manifest(ctx, entrant.Version)
	if err != nil {
		return nil, err
	} else if manifest == nil {
		manifest = entrant.Manifest
	}
	frozen, err := Load(ctx, manifest, ledger.Blob)
	if err != nil {
		return nil, err
	}
	frozen.Name, frozen.ID = entrant.Name, entrant.Version
	return frozen, nil
}
