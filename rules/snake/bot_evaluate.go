package snake

import "github.com/botarena/botarena/rules"

// What things are worth to strong, under any rules.
const (
	decided   = 1 << 24
	drawCost  = 5000
	killWorth = 2000
	mealWorth = 400
	// hasteWorth is for each tick by which a meal comes sooner.
	hasteWorth     = 30
	healthWorth    = 4
	stepToFoodCost = 8
	// hungerCost is for each point of health short of the way to food plus hungerMargin.
	hungerCost, hungerMargin = 40, 20
	// Food that another snake can reach first counts as lostFoodSteps farther away.
	lostFoodSteps = 10
	// Beyond farFood only every eighth step counts, so that the next walk never outweighs a meal.
	farFood = 30
)

// weights are the worths that depend on how a match is won.
type weights struct {
	// cell is for each that a snake reaches first, and cramped for each cell it lacks.
	cell, cramped int
	// contested is the cost of a move that another head can meet.
	contested int
}

func weightsFor(config *Config) weights {
	if config.respawns() {
		// Only food counts, and a death costs just the delay.
		return weights{cramped: 20, contested: 300}
	}
	return weights{cell: 4, cramped: 200, contested: 2000}
}

// evaluate returns the worth of the position to the bot.
func (b *strong) evaluate(ply int) int {
	s := b.position
	switch {
	case s.alive == 0 && b.rival != b.seat:
		return -drawCost
	case !s.alive.Has(b.seat):
		return ply - decided
	case s.Over():
		return decided - ply
	}
	b.shareOut()
	value := b.standing(b.seat) + b.foodValue()
	switch {
	case b.rival == b.seat || s.config.respawns():
		return value
	case s.alive.Has(b.rival):
		return value - b.standing(b.rival)
	}
	return value + killWorth
}

// shareOut floods the board from every head. A tie goes to the bot only where it would win the meeting.
func (b *strong) shareOut() {
	s := b.position
	var weaker rules.Seats
	for seat := range s.alive.All() {
		if s.config.winsHeadOn(s.length(b.seat), s.length(seat)) {
			weaker = weaker.With(seat)
		}
	}
	for _, seats := range [...]rules.Seats{s.alive.Without(b.seat) &^ weaker, 1 << b.seat, weaker} {
		for seat := range seats.All() {
			b.flood.add(seat, s.head(seat), 0)
		}
	}
	b.work += b.flood.run()
}

// standing weighs a snake's room, a hazard as a quarter of a cell, and its meals in this line.
func (b *strong) standing(seat int) int {
	s, claim := b.position, &b.flood.claims[seat]
	meals := int(s.snakes[seat].score - b.line[0].Snakes[seat].Score)
	return b.weights.cell*(4*claim.cells-3*claim.hazards)/4 + claim.nearFood +
		mealWorth*meals - b.weights.cramped*claim.shortfall(s.length(seat))
}

// foodValue draws the bot to food, the more so when it could starve on the way.
func (b *strong) foodValue() int {
	s, claim := b.position, &b.flood.claims[b.seat]
	health, steps := int(s.snakes[b.seat].health), claim.toFood
	if claim.food == 0 {
		steps = lostFoodSteps + s.nearestFood(s.head(b.seat))
	}
	steps = min(steps, farFood+(steps-farFood)/8)
	return healthWorth*health - stepToFoodCost*steps - hungerCost*max(0, steps+hungerMargin-health)
}
