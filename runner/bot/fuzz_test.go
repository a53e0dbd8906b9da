package bot

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/botarena/botarena/internal/store"
	"github.com/botarena/botarena/leaderboard"
)

// FuzzManifests reads any manifest and listing, as from a stranger's database. A version keeps its
// hash when it is stored again, and its files are restored only into the folder that was asked for.
func FuzzManifests(f *testing.F) {
	const content = "print(1)"
	blob := store.Hash([]byte(content))
	f.Add(`{"kind":"command","command":["python3","bot.py","{a}","${b}"],"params":{"a":"x y","b":1.5},`+
		`"folder":{"listing":"LISTING","nest":"bots/mine","links":["env"],"outside":[{"word":"python3","digest":"1"}]}}`,
		`[{"path":"../lib/a.py","blobs":["`+blob+`"],"executable":true,"modified":1},{"path":"d/"},{"path":"l","link":"d"},{"path":"x","raw_path":"/w=="}]`)
	f.Add(`{"kind":"command","command":["./bot"],"files":{"bot":"00"},"protocol":"codingame"}`, ``)
	f.Add(`{"folder":{"listing":"LISTING"}}`, `[{"path":"c"},{"path":"b"},{"path":"a"}]`)
	f.Add(`{"kind":"team","partners":[{"name":"a"}],"builtin":"random","game":"tron","game_version":1,"artifact":"a","sandbox":{}}`, `null`)
	f.Fuzz(func(t *testing.T, manifest, listing string) {
		hash := store.Hash([]byte(listing))
		manifest = strings.ReplaceAll(manifest, "LISTING", hash)
		fetch := func(_ context.Context, wanted string) ([]byte, error) {
			return []byte(map[string]string{hash: listing, blob: content}[wanted]), nil
		}
		entrant := leaderboard.Entrant{Name: "mine", Version: "0123456789ab", Manifest: []byte(manifest)}
		_, _ = OfEntrant(entrant)
		IsRecorded(entrant)
		version, err := Load(t.Context(), []byte(manifest), fetch)
		if err != nil {
			return
		}
		version.Line(nil)
		version.Changes(&Frozen{Kind: version.Kind})
		stored, err := Load(t.Context(), version.Manifest(), fetch)
		if err != nil {
			t.Fatalf("%s cannot be read again: %v", version.Manifest(), err)
		}
		// Storing may respell what we did not write, but only once.
		if again, err := Load(t.Context(), stored.Manifest(), fetch); err != nil || again.ID != stored.ID || len(again.Changes(stored)) > 0 {
			t.Fatalf("%s is another version once it is stored: %v", stored.Manifest(), err)
		}
		if version.Folder == nil {
			return
		}
		around := t.TempDir()
		asked := filepath.Join(around, "restored")
		own, err := version.Folder.Restore(t.Context(), asked)
		if entries, _ := os.ReadDir(around); len(entries) > 1 || err != nil && len(entries) > 0 {
			t.Errorf("%v was written: %v", entries, err)
		}
		if err == nil && !strings.HasPrefix(own, asked) {
			t.Errorf("its folder is %s, outside %s", own, asked)
		}
	})
}
