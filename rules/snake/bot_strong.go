package snake

import (
	"math"
	"slices"

	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/rules/grid"
)

const (
	maxDepth = 8
	// workBudget is how many cells the search may handle on one tick and still go a ply deeper.
	workBudget = 5000
)

// strong searches the real rules by alpha-beta, deeper until its budget is spent. The
// nearest snake is its rival, and is taken to know each move and answer it best.
type strong struct {
	seat, rival int
	rand        *rules.Rand
	position    *state
	flood       *flood
	// line holds the position at each ply of the line being searched.
	line    [maxDepth]View
	weights weights
	inputs  []rules.Input[Action]
	env     rules.Env
	// work counts the cells handled on this tick.
	work int
}

func seatStrong(seating rules.Seating[Config]) func(*View, *Action) {
	position := newState(seating.Config, seating.Players)
	b := &strong{
		seat: seating.Seat, rand: rules.NewRand(seating.Seed), position: position, flood: newFlood(position),
		inputs: make([]rules.Input[Action], seating.Players), weights: weightsFor(seating.Config),
	}
	b.env.Events = make([]rules.Event, 0, seating.Players)
	for ply := range b.line {
		position.Observe(b.seat, &b.line[ply])
	}
	return b.act
}

func (b *strong) act(view *View, action *Action) {
	var room [4]grid.Dir
	moves := b.position.config.openMoves(view, b.seat, &room)
	rules.Shuffle(b.rand, moves)
	if len(moves) > 1 {
		b.position.Restore(view)
		b.position.Observe(b.seat, &b.line[0])
		b.rival, b.work = b.position.nearestSnake(b.seat), 0
		for depth := 1; depth <= maxDepth && b.work < workBudget; depth++ {
			b.bringBestFirst(moves, depth)
		}
	}
	action.Dir = moves[0]
}

// nearestSnake returns the seat whose head is nearest to a snake's, or its own if it is alone.
func (s *state) nearestSnake(seat int) int {
	nearest, least := seat, int32(math.MaxInt32)
	for other := range s.alive.Without(seat).All() {
		if d := distance(s.board, s.head(seat), s.head(other)); d < least {
			nearest, least = other, d
		}
	}
	return nearest
}

func (b *strong) bringBestFirst(moves []grid.Dir, depth int) {
	best := -2 * decided
	for i, dir := range moves {
		// The search does not try the moves of the other snakes, so it must be told of their heads.
		s, risk := b.position, 0
		s.Restore(&b.line[0])
		if s.contested(b.seat, s.board.Step(s.head(b.seat), dir)) {
			risk = b.weights.contested
		}
		if value := b.afterReply(dir, 0, depth, best+risk, 2*decided) - risk; value > best {
			best, moves[0], moves[i] = value, dir, moves[0]
		}
	}
}

// afterMove returns the value of the position, given the bot's best move in it.
func (b *strong) afterMove(ply, depth, alpha, beta int) int {
	if s := b.position; ply == depth || !s.alive.Has(b.seat) || s.Over() {
		return b.evaluate(ply)
	}
	b.position.Observe(b.seat, &b.line[ply])
	var room [4]grid.Dir
	for _, dir := range b.position.config.openMoves(&b.line[ply], b.seat, &room) {
		alpha = max(alpha, b.afterReply(dir, ply, depth, alpha, beta))
		if alpha >= beta {
			break
		}
	}
	return alpha
}

// afterReply returns the value of a move, given the rival's best reply.
func (b *strong) afterReply(dir grid.Dir, ply, depth, alpha, beta int) int {
	from := &b.line[ply]
	var room [4]grid.Dir
	for _, reply := range b.replies(from, depth-ply, &room) {
		b.play(from, dir, reply)
		// A meal is worth more the sooner it comes, or the bot would put it off for ever.
		haste := int(b.position.snakes[b.seat].score-from.Snakes[b.seat].Score) * (depth - ply) * hasteWorth
		beta = min(beta, haste+b.afterMove(ply+1, depth, alpha-haste, beta-haste))
		if beta <= alpha {
			break
		}
	}
	return beta
}

// replies lists the rival's moves, or just one if the heads are too far apart to meet.
func (b *strong) replies(from *View, plies int, room *[4]grid.Dir) []grid.Dir {
	own, rival := from.Snakes[b.seat].Body[0], from.Snakes[b.rival].Body[0]
	if b.rival == b.seat || int(distance(from.Board(), own, rival)) > 2*plies+2 {
		return append(room[:0], b.likelyMove(from, b.rival))
	}
	return b.position.config.openMoves(from, b.rival, room)
}

// likelyMove guesses that a snake goes straight on while it can.
func (b *strong) likelyMove(view *View, seat int) grid.Dir {
	var room [4]grid.Dir
	moves := b.position.config.openMoves(view, seat, &room)
	return moves[max(0, slices.Index(moves, view.Snakes[seat].Heading))]
}

// play sets the position to what follows one tick.
func (b *strong) play(from *View, dir, reply grid.Dir) {
	b.position.Restore(from)
	for seat := range b.inputs {
		move := reply
		if seat == b.seat {
			move = dir
		} else if seat != b.rival {
			move = b.likelyMove(from, seat)
		}
		b.inputs[seat] = rules.Input[Action]{Status: rules.Acted, Action: Action{Dir: move}}
	}
	b.env.Events = b.env.Events[:0]
	b.position.playOut(b.inputs, &b.env)
	b.work += len(b.position.segments) + len(b.position.hazards)/8
}
