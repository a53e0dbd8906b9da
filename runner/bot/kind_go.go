package bot

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"sync"

	"github.com/botarena/botarena/arena"
	"github.com/botarena/botarena/rules"
)

// kindGo is a function in this program.
const kindGo = "go"

func init() {
	register(kind{
		name: kindGo,
		is:   func(s *Spec) bool { return s.Go != (rules.Bot{}) && s.Builtin == "" },
		check: func(s *Spec, c *Checker) {
			if c.Variant != nil && !c.Variant.Accepts(s.Go) {
				c.reportf(kindGo, "this bot was written for another game; give it the config, view and action types of %s", c.Game.Name)
			}
		},
		freeze: func(_ context.Context, _ *Freezer, version *Frozen) (err error) {
			// Otherwise an edited bot would be shown its old standings.
			if version.Version == "" {
				version.Version, err = buildLabel()
			}
			return err
		},
		open: func(_ context.Context, _ *Runtime, b *Bot) error {
			b.playInline(b.Go)
			return nil
		},
		whyLocal: func(*Frozen) string { return "it is part of this program" },
	})
}

func (b *Bot) playInline(bot rules.Bot) {
	player := arena.Inline(bot)
	b.playAs(func(Seat) arena.Player { return player })
	b.trial = nil
}

var buildLabel = sync.OnceValues(func() (string, error) {
	path, _ := os.Executable() // reading "" fails too
	program, err := os.ReadFile(path)
	if err != nil {
		return "", fmt.Errorf("cannot tell its version, so set its Version: %w", err)
	}
	return fmt.Sprintf("build %.6x", sha256.Sum256(program)), nil
})
