package brawl

import (
	"cmp"
	"slices"

	"github.com/botarena/botarena/rules"
)

// The strong bot's work is bounded by these counts, whatever the options.
const (
	// horizon is how many ticks it plays ahead.
	horizon = 20
	// headings is how many directions it tries.
	headings = 8
	// planTicks is how long it follows a plan, unless it has a fireball to throw.
	planTicks = 3
	// It considers only the nearest enemies and fireballs.
	nearEnemies, nearFireballs = 3, 10
)

// patience is how many ticks it fights from a distance.
const patience = 20 * ticksPerSecond

// What it minds, as a cost for one tick of a trial.
const (
	costOfBeingHit = 30_000
	gainOfHitting  = 10_000
	costOfNearMiss = 4_000
)

// strong plays each of a few actions ahead by the real rules, and takes the best.
type strong struct {
	*fighter
	// scene is the part of the view that it considers.
	scene  View
	inputs []rules.Input[Action]
	env    rules.Env

	plan     Action
	planEnds int32
	// goal is the move that it would make if nothing were in the air.
	goal vec
}

func newStrong(seating rules.Seating[Config]) func(*View, *Action) {
	b := &strong{fighter: newFighter(seating), inputs: make([]rules.Input[Action], seating.Players)}
	b.env.Events = make([]rules.Event, 0, 4*nearFireballs)
	return b.act
}

func (b *strong) act(view *View, action *Action) {
	me := &view.Players[view.You]
	if view.Tick >= b.planEnds || me.Cooldown == 0 {
		b.redraw(view.Tick)
		b.think(view, me)
		b.planEnds = view.Tick + planTicks
	}
	*action = b.plan
	b.plan.Fire = false
}

func (b *strong) think(view *View, me *Player) {
	b.keepNearest(view, me)
	enemy := b.target(view)
	if enemy == nil {
		b.goal = b.wander(me)
	} else {
		b.goal = b.circle(me, enemy, b.distance(view.Tick, me, enemy))
	}
	b.plan = Action{Aim: me.Aim}
	b.plan.MoveX, b.plan.MoveY = b.goal.fixed()
	cost := b.chooseMove()
	if me.Cooldown == 0 && enemy != nil {
		b.chooseThrow(me, enemy, cost)
	}
}

// distance is how far it keeps from its enemy. When it has waited long enough without
// gaining the lead, it goes in to where neither has time to dodge.
func (b *strong) distance(tick int32, me, enemy *Player) int64 {
	if int(tick) >= min(patience, b.config.MaxTicks/2) && comparePlayers(me, enemy) <= 0 {
		return b.config.reach() * 3 / 2
	}
	return 3 * b.config.reach()
}

// keepNearest sets the scene to the view, less what is far away.
func (b *strong) keepNearest(view *View, me *Player) {
	scene := &b.scene
	scene.copyFrom(view)
	distance := func(to vec) int64 { return to.minus(me.position()).squared() }
	slices.SortStableFunc(scene.Fireballs, func(f, g Fireball) int {
		return cmp.Compare(distance(f.position()), distance(g.position()))
	})
	scene.Fireballs = scene.Fireballs[:min(len(scene.Fireballs), nearFireballs)]

	enemies := make([]*Player, 0, rules.MaxSeats)
	for seat := range (scene.living() &^ b.team).All() {
		enemies = append(enemies, &scene.Players[seat])
	}
	slices.SortStableFunc(enemies, func(p, q *Player) int {
		return cmp.Compare(distance(p.position()), distance(q.position()))
	})
	for _, far := range enemies[min(len(enemies), nearEnemies):] {
		far.Alive = false
	}
}

// chooseMove keeps the planned move if it is safe, and otherwise looks for the best
// way to dodge. It returns the cost of its choice.
func (b *strong) chooseMove() int64 {
	least := b.try(b.plan)
	if least <= 0 {
		return least
	}
	first := b.goal.angle()
	for turn := Fixed(1); turn <= headings; turn++ {
		trial := Action{Aim: b.plan.Aim}
		if turn < headings { // The last turn would be the plan again, so it stands still.
			trial.MoveX, trial.MoveY = polar(first+turn*fullTurn/headings, int64(One)).fixed()
		}
		if cost := b.try(trial); cost < least {
			b.plan, least = trial, cost
		}
	}
	return least
}

// chooseThrow adds a throw to the plan, unless every one would make things worse. It
// tries leading the enemy, aiming straight at it, and stopping the nearest fireball.
func (b *strong) chooseThrow(me, enemy *Player, costWithout int64) {
	least := costWithout + 1
	consider := func(target, velocity vec) {
		trial := b.plan
		trial.Aim, trial.Fire = b.aimAt(me, target, velocity), true
		if cost := b.try(trial); cost < least {
			b.plan, least = trial, cost
		}
	}
	consider(enemy.position(), enemy.velocity())
	consider(enemy.position(), vec{})
	if least > 0 && len(b.scene.Fireballs) > 0 {
		nearest := &b.scene.Fireballs[0]
		consider(nearest.position(), nearest.velocity())
	}
}

// try plays an action from the scene, with every player holding its move, and returns
// what comes of it as a cost. The sooner a thing happens, the surer it is and the
// more it counts.
func (b *strong) try(action Action) int64 {
	you := int(b.scene.You)
	b.world.Restore(&b.scene)
	b.inputs[you] = rules.Input[Action]{Status: rules.Acted, Action: action}
	me := &b.world.Players[you]
	var cost int64
	for left := int64(horizon); left > 0 && me.Alive; left-- {
		b.env.Events = b.env.Events[:0]
		b.world.Step(b.inputs, &b.env)
		b.inputs[you].Status = rules.Missed
		cost += b.costOfTick(me) * (horizon + left)
	}
	if cost > 0 {
		cost += vecOf(action.MoveX, action.MoveY).minus(b.goal).length() * horizon
	}
	return cost
}

func (b *strong) costOfTick(me *Player) int64 {
	var cost int64
	for _, event := range b.env.Events {
		if event.Seat == int(me.Seat) {
			cost += costOfBeingHit
		} else if event.By == int(me.Seat) {
			cost -= gainOfHitting
		}
	}
	margin := b.config.reach() * 5 / 4
	for i := range b.world.Fireballs {
		f := &b.world.Fireballs[i]
		gap := f.position().minus(me.position())
		if gap.shorterThan(margin) && (b.config.opposed(f.Owner, me.Seat) || f.Owner == me.Seat && f.Bounced) {
			cost += costOfNearMiss * (margin*margin - gap.squared()) / (margin * margin)
		}
	}
	return cost
}
