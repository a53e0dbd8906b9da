package bot

import (
	"context"
	"errors"

	"github.com/botarena/botarena/arena"
	"github.com/botarena/botarena/runner/upload"
)

// KindUpload is an artifact of an [upload.Store], which runs in the sandbox.
const KindUpload = "upload"

var _ = register(kind{
	name: KindUpload,
	is:   func(s *Spec) bool { return s.Upload != nil },
	freeze: func(_ context.Context, _ *Freezer, version *Frozen) error {
		version.Artifact = version.Upload.Hash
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
