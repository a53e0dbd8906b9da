// Package version tells which files are behind each bot's version.
package version

import (
	"context"

	"github.com/botarena/botarena/internal/folder"
	"github.com/botarena/botarena/internal/store"
	"github.com/botarena/botarena/runner/bot"
	"github.com/botarena/botarena/runner/config"
)

// Manifest is one bot's version.
type Manifest struct {
	// Files holds a hash for each path. Paths have forward slashes, and are relative to the bot's folder.
	Files map[string]string
	hash  string
}

// Hash returns the version: 12 hex digits.
func (m Manifest) Hash() string { return m.hash }

// Of returns the manifest of each of a plan's bots, as its folder is now. It builds and stores nothing.
func Of(plan *config.Plan) ([]Manifest, error) {
	folders := folder.NewFreezer(folder.Options{Config: plan.File})
	folders.Claim(plan.GameSource())
	freezer := bot.Freezer{Dir: plan.Dir, Variant: plan.Variant, Folders: folders}
	versions, err := freezer.Freeze(context.Background(), plan.Bots)
	manifests := make([]Manifest, len(versions))
	for i, version := range versions {
		manifests[i] = Manifest{Files: map[string]string{}, hash: version.ID}
		if version.Folder == nil {
			continue
		}
		for _, file := range version.Folder.Tree() {
			manifests[i].Files[file.Path] = store.Tree{file}.Digest()
		}
	}
	return manifests, err
}
