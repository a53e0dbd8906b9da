package runner

import (
	"fmt"
	"maps"
	"os"
	"sync"

	"github.com/botarena/botarena/runner/version"
)

// watchFiles stops the run rather than start a program that has been edited since its
// version was taken, whose results would be filed under the old one.
func (r *roster) watchFiles(manifests []version.Manifest) {
	for i, e := range r.entries {
		if e.program != nil {
			e.program.Check = r.unedited("bot "+r.plan.Bots[i].Name, manifests, i)
		}
	}
	if r.referee != nil {
		r.referee.Check = r.unedited("the referee", manifests, len(r.entries))
	}
}

// unedited returns a check that the files of one of the plan's manifests are as they were.
func (r *roster) unedited(whose string, manifests []version.Manifest, i int) func() error {
	var mu sync.Mutex
	// checked is how the files looked when they last had the right hash.
	checked := r.stamps(manifests[i])
	return func() error {
		mu.Lock()
		defer mu.Unlock()
		stamps := r.stamps(manifests[i])
		if maps.Equal(stamps, checked) {
			return nil
		}
		current, err := version.Of(r.plan)
		if err != nil {
			return err
		}
		if changes := current[i].Changes(manifests[i]); len(changes) > 0 {
			return fmt.Errorf("stopped, since versions must not mix: %s. Undo that to resume, or use --fresh to start a new run", describeEdit(whose, changes))
		}
		checked = stamps
		return nil
	}
}

// stamp is enough to tell that a file need not be hashed again.
type stamp struct{ size, modified int64 }

func (r *roster) stamps(manifest version.Manifest) map[string]stamp {
	stamps := make(map[string]stamp, len(manifest.Files))
	for name := range manifest.Files {
		stamps[name] = stamp{}
		if info, err := os.Stat(r.plan.Path(name)); err == nil {
			stamps[name] = stamp{info.Size(), info.ModTime().UnixNano()}
		}
	}
	return stamps
}
