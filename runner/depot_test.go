package runner

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func TestACacheLosesOnlyTheBotsThatHaveLongNotStarted(t *testing.T) {
	cache, stays := t.TempDir(), map[string]bool{}
	for _, kind := range []string{".commands", ".uploads"} {
		for name, age := range map[string]time.Duration{strings.Repeat("a", 64): cacheLife / 2, strings.Repeat("b", 64): 2 * cacheLife, "notes": 2 * cacheLife} {
			dir := filepath.Join(cache, kind, name)
			if err := errors.Join(os.MkdirAll(dir, 0o700), os.Chtimes(dir, time.Time{}, time.Now().Add(-age))); err != nil {
				t.Fatal(err)
			}
			stays[dir] = name[0] != 'b'
		}
	}
	if _, err := openDepot(cache, nil); err != nil {
		t.Fatal(err)
	}
	for dir, want := range stays {
		if _, err := os.Stat(dir); (err == nil) != want {
			t.Errorf("%s should stay: %v, and looking for it gives: %v", dir, want, err)
		}
	}
}
