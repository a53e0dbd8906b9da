package runner

import (
	"slices"
	"sync/atomic"

	"github.com/botarena/botarena/arena"
	"github.com/botarena/botarena/internal/battlesnake"
	"github.com/botarena/botarena/internal/process"
	"github.com/botarena/botarena/runner/config"
)

// roster turns a plan's bots into players.
type roster struct {
	plan    *config.Plan
	options Options
	*means
	// entries has one for each of the plan's bots.
	entries []entry
	// referee is nil unless the plan has one, and refereeFailures counts those since its last result.
	referee         *process.Program
	refereeFailures atomic.Int32
	// matchID, if set, names the one match that the roster is for.
	matchID string
}

// means is what bots need between matches. Rosters can share it.
type means struct {
	cores   arena.Cores
	pool    *process.Pool
	servers *battlesnake.Pool
	modules modules
}

// entry is how one bot plays, where its config does not say. It has at most one of these,
// except that a server which we start has a program too.
type entry struct {
	inline  arena.Player
	program *process.Program
	snake   *battlesnake.Bot
	invited Guest
}

// newRoster returns a roster with means of its own, which must be closed.
func newRoster(plan *config.Plan, options Options) *roster {
	// Enough to keep a small tournament's bots alive throughout, and no more for a large one.
	maxIdle := options.Concurrency * (plan.Variant.Players + 2)
	pool := process.NewPool(maxIdle)
	owner := roster{options: options, means: &means{cores: arena.NewCores(options.Cores), pool: pool, servers: battlesnake.NewPool(pool, maxIdle)}}
	return owner.sharing(plan)
}

// sharing returns a roster of other bots that uses this one's means, and needs no closing.
func (r *roster) sharing(plan *config.Plan) *roster {
	shared := &roster{plan: plan, options: r.options, means: r.means}
	if referee := plan.Game.Referee; referee != nil {
		shared.referee = &process.Program{Command: referee.Command, Dir: plan.Dir}
	}
	for _, bot := range plan.Bots {
		shared.entries = append(shared.entries, newEntry(bot, plan.Dir))
	}
	return shared
}

func newEntry(bot config.Bot, dir string) (e entry) {
	if len(bot.Command) > 0 {
		e.program = &process.Program{Command: bot.Command, Dir: dir}
	}
	switch bot.Kind() {
	case config.KindURL:
		e.snake = &battlesnake.Bot{URL: bot.URL, Program: e.program, PublicOnly: bot.PublicOnly}
	case config.KindBuiltin, config.KindGo:
		e.inline = arena.Inline(bot.Go)
	}
	return e
}

func (r *roster) close(finished bool) {
	r.dismissInvited(finished)
	r.servers.Close()
	r.pool.Close()
	r.modules.close()
}

// copy returns a ladder's roster that can be changed while this one plays.
func (r *roster) copy() *roster {
	plan := *r.plan
	plan.Bots = slices.Clone(plan.Bots)
	return &roster{plan: &plan, options: r.options, means: r.means, entries: slices.Clone(r.entries)}
}

// grow adds empty places until there are enough for some bots.
func (r *roster) grow(bots int) {
	for len(r.entries) < bots {
		r.plan.Bots, r.entries = append(r.plan.Bots, config.Bot{}), append(r.entries, entry{})
	}
}

// place puts another roster's bot at an index of this one.
func (r *roster) place(index int, from *roster, bot int) {
	r.plan.Bots[index], r.entries[index] = from.plan.Bots[bot], from.entries[bot]
}

// everyone returns the index of each bot, for a roster that is in the order of one match's seats.
func (r *roster) everyone() []int {
	bots := make([]int, len(r.entries))
	for i := range bots {
		bots[i] = i
	}
	return bots
}
