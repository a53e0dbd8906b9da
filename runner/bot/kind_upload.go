package bot

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/botarena/botarena/arena"
	"github.com/botarena/botarena/runner/upload"
)

// KindUpload is an artifact of an [upload.Store], which runs in the sandbox.
const KindUpload = "upload"

func init() {
	register(kind{
		name: KindUpload,
		is:   func(s *Spec) bool { return s.Upload != nil },
		freeze: func(_ context.Context, f *Freezer, version *Frozen) error {
			version.Artifact, version.Resources = version.Upload.Hash, resources(version.Upload.Config())
			// A final table keeps its versions, and so does an upload whose limits were not recorded.
			var old Frozen
			same := json.Unmarshal(f.entered[version.Name].Manifest, &old) == nil && old.Artifact == version.Artifact && old.Version == version.Version
			if same && (old.Resources == "" || !f.Last.Finished.IsZero()) {
				version.Resources = old.Resources
			}
			return nil
		},
		open: func(ctx context.Context, r *Runtime, b *Bot) (err error) {
			loaded := b.Upload
			if loaded == nil {
				loaded, err = fetchUpload(ctx, r, b.Frozen)
			}
			b.playAs(func(Seat) arena.Player { return loaded.Player() })
			// It has had its trial where it was uploaded.
			b.trial = nil
			return err
		},
	})
}

// resources describes the limits that can lose an upload a match.
func resources(config upload.Config) string {
	l := config.Limits
	return fmt.Sprintf("memory_mib=%d disk_mib=%d output_mib=%d processes=%d", l.MemoryMiB, l.DiskMiB, l.OutputMiB, l.Processes)
}

// firstResources were the first defaults. They are left out of a version, so that stored ones stay.
const firstResources = "memory_mib=256 disk_mib=32 output_mib=32 processes=64"

// fetchUpload readies an upload on a worker, under the coordinator's limits. The store checks its hash.
func fetchUpload(ctx context.Context, r *Runtime, f *Frozen) (*upload.Bot, error) {
	if f.Sandbox == nil {
		return nil, errors.New("its upload is not at hand")
	}
	sandbox, err := r.sandbox(*f.Sandbox)
	if err != nil {
		return nil, err
	}
	return sandbox.LoadOrInstall(ctx, f.Artifact, f.fetch)
}
