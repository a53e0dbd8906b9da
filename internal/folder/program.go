package folder

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/botarena/botarena/internal/store"
)

// Program is one version of a program that is no bot, such as a referee.
type Program struct {
	// ID is 12 hex digits of a hash of the rest.
	ID      string    `json:"-"`
	Command []string  `json:"command"`
	Folder  *Snapshot `json:"folder"`
}

// FreezeProgram stores a program's files, and returns its version.
func (f *Freezer) FreezeProgram(ctx context.Context, source Source) (*Program, error) {
	snapshot, err := f.Freeze(ctx, source)
	if err != nil {
		return nil, err
	}
	p := &Program{Command: source.Command, Folder: snapshot}
	p.ID = p.hash()
	return p, nil
}

// LoadProgram reads what [Program.Manifest] wrote, and the listing of its folder.
func LoadProgram(ctx context.Context, manifest []byte, fetch store.Fetch) (*Program, error) {
	p := &Program{Folder: &Snapshot{}}
	if err := json.Unmarshal(manifest, p); err != nil {
		return nil, fmt.Errorf("reading a program's manifest: %w", err)
	}
	p.ID = p.hash()
	return p, p.Folder.Load(ctx, fetch)
}

// Stored versions depend on these bytes.
func (p *Program) hash() string {
	text := fmt.Appendf(nil, "%q %s", p.Command, p.Folder.Digest)
	for _, outside := range p.Folder.Outside {
		text = fmt.Appendf(text, " %q=%s", outside.Word, outside.Digest)
	}
	return store.Hash(text)[:12]
}

// Manifest returns the version as JSON.
func (p *Program) Manifest() []byte {
	manifest, _ := json.Marshal(p) // cannot fail for strings
	return manifest
}

// Changes says what differs from an older version.
func (p *Program) Changes(old *Program) []string {
	changes := p.Folder.Changes(old.Folder)
	if !slices.Equal(p.Command, old.Command) {
		changes = append(changes, "the command changed")
	}
	return changes
}
