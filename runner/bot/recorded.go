package bot

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"io"
	"maps"
	"os"
	"path"
	"slices"

	"github.com/botarena/botarena/internal/folder"
	"github.com/botarena/botarena/internal/store"
	"github.com/botarena/botarena/leaderboard"
)

// A schema 2 database holds no bots' files, but only a hash of some. This file reads those
// hashes, so that its unfinished runs and its ladders go on.

// IsRecorded says whether an entrant is a program of which only such hashes are stored.
func IsRecorded(entrant leaderboard.Entrant) bool {
	var old Frozen
	return json.Unmarshal(entrant.Manifest, &old) == nil && len(old.Command) > 0 && old.Folder == nil
}

// recordedChanges names the recorded files that are no longer as they were in dir.
func (f *Frozen) recordedChanges(dir string) (changes []string) {
	for _, name := range slices.Sorted(maps.Keys(f.Recorded)) {
		if recordedSum(folder.Resolve(dir, name)) != f.Recorded[name] {
			changes = append(changes, store.Quote(name)+" changed")
		}
	}
	return changes
}

// recordedSum returns "" for a file that cannot be read. Short text was hashed with LF line ends.
func recordedSum(name string) string {
	const maxText = 8 << 20
	file, err := os.Open(name)
	if err != nil {
		return ""
	}
	defer file.Close()
	start, _ := io.ReadAll(io.LimitReader(file, maxText))
	if len(start) < maxText && bytes.IndexByte(start, 0) < 0 {
		start = bytes.ReplaceAll(start, []byte("\r\n"), []byte("\n"))
	}
	hash := sha256.New()
	_, _ = io.Copy(hash, io.MultiReader(bytes.NewReader(start), file)) // a short read gives another hash
	return hex.EncodeToString(hash.Sum(nil)[:16])
}

// HadVersion says whether a schema 2 database would have given this program that version. It kept
// only the hash of a referee, whose files were those listed, those named, or a script and its like.
func HadVersion(f *folder.Program, id string) bool {
	named := func(name string) bool {
		return slices.ContainsFunc(f.Command, func(word string) bool { return path.Clean(word) == name })
	}
	alike := func(name string) bool {
		return slices.ContainsFunc(f.Command, func(word string) bool { return path.Ext(word) != "" && path.Ext(word) == path.Ext(name) })
	}
	return slices.ContainsFunc([]func(string) bool{named, alike, func(string) bool { return true }}, func(counts func(string) bool) bool {
		old := Frozen{Spec: Spec{Command: f.Command}, Kind: KindCommand, Recorded: map[string]string{}}
		for _, file := range f.Folder.Tree() {
			if counts(file.Path) {
				old.Recorded[file.Path] = recordedSum(folder.Resolve(f.Folder.Origin, file.Path))
			}
		}
		return old.Hash() == id
	})
}
