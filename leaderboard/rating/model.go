package rating

import "slices"

// link is everything known about two bots that met, from a's side.
type link struct {
	a, b int
	// Index 0 holds the games in which a sat first, and 1 those in which b did.
	games, points [2]float64
	draws         float64
	// distinct is the share of the games that were not repeats.
	distinct float64
	// priorWeight is from [model.weighPrior].
	priorWeight float64

	// The rest follows from the current strengths; see [model.evaluate].
	residual, information [2]float64
	// cycleWeight is the weight, up to 1, that the allowance for cycles leaves the link.
	cycleWeight float64
}

func (l *link) totalGames() float64       { return l.games[0] + l.games[1] }
func (l *link) totalPoints() float64      { return l.points[0] + l.points[1] }
func (l *link) totalResidual() float64    { return l.residual[0] + l.residual[1] }
func (l *link) totalInformation() float64 { return l.information[0] + l.information[1] }

// compare sets one side's results against an expected score.
func (l *link) compare(side int, p float64) {
	l.residual[side], l.information[side] = l.points[side]-l.games[side]*p, l.games[side]*p*(1-p)
}

// expectation is the expected score for a gap. It is never quite 0 or 1, which hold no information.
func expectation(gap float64) float64 { return min(max(logistic(gap), 1e-15), 1-1e-15) }

// curvature is the precision that the link's results give the gap between its bots.
func (l *link) curvature() float64 { return l.cycleWeight * l.totalInformation() }

// model is a Bradley-Terry model, in natural units, and the state of its fit.
type model struct {
	links  []link
	groups [][]int
	// weight is what one result of a pair counts for.
	weight float64

	strength []float64
	// precision is one over the variance of the normal prior on strengths.
	precision float64
	// priorWeight is from [model.weighPrior], and prior is the precision that it leaves each bot.
	// Both are the same throughout a group.
	priorWeight, prior []float64
	// correction turns [model.roughPrecision] into the learned one.
	correction float64
	// cycle is the standard deviation of a pair's true gap around the model's.
	cycle float64
	seat  float64
	// slack multiplies the tolerances.
	slack float64

	// The Hessian at the current strengths is an edge for each link, and this diagonal.
	edges    []edge
	diagonal []float64
	forest   forest
}

// edge is the part of a link that the Hessian needs, small so that passes over all are quick.
type edge struct {
	a, b      int32
	curvature float64
}

func newModel(bots int, pairs []Pair, options Options) *model {
	m := &model{links: mergePairs(pairs, options), weight: options.pairWeight(), slack: 1}
	m.strength, m.diagonal = make([]float64, bots), make([]float64, bots)
	m.groups, m.edges = connectedGroups(bots, m.links), make([]edge, len(m.links))
	m.priorWeight, m.prior = make([]float64, bots), make([]float64, bots)
	m.weighPrior()
	m.forest = newForest(bots, m.links)
	return m
}

// mergePairs returns one link for each two bots that met, in a fixed order.
func mergePairs(pairs []Pair, options Options) []link {
	// Sorting plain numbers is quickest: the two bots, and then the pair's place.
	keys := make([]uint64, 0, len(pairs))
	for i, p := range pairs {
		if p.A != p.B && p.Wins+p.Draws+p.Losses > 0 {
			keys = append(keys, uint64(min(p.A, p.B))<<48|uint64(max(p.A, p.B))<<32|uint64(i))
		}
	}
	slices.Sort(keys)
	count := 0
	last := func(i int) bool { return i == len(keys)-1 || keys[i+1]>>32 != keys[i]>>32 }
	for i := range keys {
		if last(i) {
			count++
		}
	}
	links := make([]link, 0, count)
	var same []Pair
	for i, key := range keys {
		same = append(same, pairs[uint32(key)])
		if last(i) {
			links, same = append(links, newLink(same, options)), same[:0]
		}
	}
	return links
}

func newLink(pairs []Pair, options Options) link {
	l := link{a: min(pairs[0].A, pairs[0].B), b: max(pairs[0].A, pairs[0].B), distinct: 1}
	var repeats float64
	for _, p := range pairs {
		side, wins := 0, p.Wins
		if p.A != l.a {
			side, wins = 1, p.Losses
		}
		l.games[side] += float64(p.Wins + p.Draws + p.Losses)
		l.points[side] += float64(wins) + float64(p.Draws)/2
		l.draws += float64(p.Draws)
		repeats += p.Repeats
	}
	if !options.Plain {
		games := l.totalGames()
		l.distinct = max(games-repeats, 1) / games
	}
	weight := options.pairWeight() * l.distinct
	for side := range l.games {
		l.games[side] *= weight
		l.points[side] *= weight
	}
	l.draws *= weight
	return l
}

// connectedGroups splits the bots into groups that links join, ordered by first member.
func connectedGroups(bots int, links []link) [][]int {
	parent := make([]int, bots)
	for bot := range parent {
		parent[bot] = bot
	}
	root := func(bot int) int {
		for parent[bot] != bot {
			parent[bot] = parent[parent[bot]]
			bot = parent[bot]
		}
		return bot
	}
	for i := range links {
		a, b := root(links[i].a), root(links[i].b)
		parent[max(a, b)] = min(a, b)
	}
	groups := make([][]int, bots)
	for bot := range bots {
		groups[root(bot)] = append(groups[root(bot)], bot)
	}
	return slices.DeleteFunc(groups, func(group []int) bool { return group == nil })
}

// curvature is a link's term in the Hessian, from its results and its share of the prior.
func (m *model) curvature(l *link) float64 { return l.curvature() + l.priorWeight*m.precision }

// evaluate compares each link's results with what the current strengths predict.
func (m *model) evaluate() {
	for bot, weight := range m.priorWeight {
		m.prior[bot] = plainPrecision + weight*m.precision
	}
	copy(m.diagonal, m.prior)
	for i := range m.links {
		l := &m.links[i]
		gap := m.strength[l.a] - m.strength[l.b]
		first := expectation(gap + m.seat)
		second := first
		if m.seat != 0 {
			second = expectation(gap - m.seat)
		}
		l.compare(0, first)
		l.compare(1, second)
		l.cycleWeight = 1 / (1 + l.totalInformation()*m.cycle*m.cycle)
		curvature := m.curvature(l)
		m.edges[i] = edge{int32(l.a), int32(l.b), curvature}
		m.diagonal[l.a] += curvature
		m.diagonal[l.b] += curvature
	}
	m.forest.factorise(m)
}

func (m *model) perLink(value func(*link) float64) []float64 {
	values := make([]float64, len(m.links))
	for i := range m.links {
		values[i] = value(&m.links[i])
	}
	return values
}

// centre shifts each group's values to a mean of zero.
func (m *model) centre(values []float64) {
	for _, group := range m.groups {
		var sum float64
		for _, bot := range group {
			sum += values[bot]
		}
		mean := sum / float64(len(group))
		for _, bot := range group {
			values[bot] -= mean
		}
	}
}

// decisiveness returns the variance of all results as a share of what it would be
// without draws. Two imagined decisive games keep it above zero.
func (m *model) decisiveness() float64 {
	const imagined = 0.5
	var information, draws float64
	for i := range m.links {
		information += m.links[i].totalInformation()
		draws += m.links[i].draws
	}
	return (max(information-draws/4, 0) + imagined) / (information + imagined)
}
