package bot

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/botarena/botarena/internal/choice"
	"github.com/botarena/botarena/rules"
)

// KindBuiltin is one of the game's own bots.
const KindBuiltin = "builtin"

func init() {
	register(kind{
		name: KindBuiltin,
		is:   func(s *Spec) bool { return s.Builtin != "" },
		parse: func(word string, game rules.Info) (Spec, bool, error) {
			name := strings.ToLower(word)
			_, found := game.Bots[name]
			return Spec{Name: name, Builtin: name}, found, nil
		},
		check: func(s *Spec, c *Checker) {
			if c.Game.Name != "" {
				name, err := choice.Choose("built-in bot", s.Builtin, slices.Sorted(maps.Keys(c.Game.Bots)))
				c.Report(KindBuiltin, err)
				s.Builtin, s.Go = cmp.Or(name, s.Builtin), c.Game.Bots[name]
			}
			s.Name = cmp.Or(s.Name, s.Builtin)
		},
		freeze: func(_ context.Context, f *Freezer, version *Frozen) error {
			version.Game, version.GameVersion = f.Variant.Game, f.Variant.Version
			return nil
		},
		open: func(_ context.Context, _ *Runtime, b *Bot) error {
			builtin, found := b.game.Bots[b.Builtin]
			if !found {
				return fmt.Errorf("this program has no built-in bot %q", b.Builtin)
			}
			b.playInline(builtin)
			return nil
		},
	})
}
