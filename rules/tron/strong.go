package tron

import (
	"slices"

	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/rules/grid"
)

// Work is counted in cells visited, so a small or crowded board is searched deeper.
const (
	fightWork = 120_000
	fillWork  = 5_000
	moveWork  = 8
	// maxDepth ends a search that has seen every line out.
	maxDepth = 64
)

const (
	// won is more than any territory is worth.
	won = 1 << 28
	// drawn is a little worse than an even position, so that the bot plays on.
	drawn = -8
)

// strong searches its fight with the nearest rival, while any others stand still.
// Once no rival can reach it, it searches for the longest way to fill its room.
type strong struct {
	*rider
	chambers
	rival int
	// budget is the work at which a search gives up.
	budget int
	// hints hold the best move last found from each cell, for me and for the rival.
	hints [2][]grid.Dir
}

func seatStrong(seating rules.Seating[Config]) func(*View, *Action) {
	s := &strong{rider: newRider(seating), chambers: newChambers(seating.Config.board())}
	for side := range s.hints {
		s.hints[side] = make([]grid.Dir, len(s.cells))
	}
	return s.act
}

func (s *strong) act(view *View, action *Action) {
	moves := s.look(view)
	if len(moves) == 0 {
		return
	}
	if len(moves) > 1 {
		s.rival = s.divide(&s.track, s.me, s.rivals, s.inTurn).nearest
		s.deepen(moves)
	}
	action.Dir = moves[0]
}

// deepen searches ever deeper until the work is spent, and leaves the best move first.
// The first depth is always finished.
func (s *strong) deepen(moves []grid.Dir) {
	allowance := fightWork
	if s.rival == rules.Nobody {
		allowance = fillWork
	}
	s.work, s.budget = 0, won
	for depth := 1; depth <= maxDepth; depth++ {
		best := -2 * won
		for i, dir := range moves {
			score := s.tryFirst(dir, depth, best)
			if s.spent() {
				return
			}
			if score > best {
				best, moves[0], moves[i] = score, dir, moves[0]
			}
		}
		s.budget = allowance
		if best >= won || best <= -won {
			return
		}
	}
}

func (s *strong) spent() bool { return s.work > s.budget }

// tryFirst scores the move that would really be made.
func (s *strong) tryFirst(dir grid.Dir, depth, alpha int) int {
	if s.rival == rules.Nobody {
		if s.threatened(dir, s.others&s.team) {
			return 0
		}
		return s.fillFrom(dir, depth)
	}
	score := s.reply(dir, depth, alpha, 2*won)
	if s.threatened(dir, s.others.Without(s.rival)) {
		return min(score, s.bothCrash())
	}
	return score
}

// choose scores the position by my best move.
func (s *strong) choose(depth, alpha, beta int) int {
	if depth == 0 {
		return s.evaluate()
	}
	var room [4]grid.Dir
	hint := &s.hints[0][s.headNode(s.me)]
	best := -2 * won
	for _, dir := range s.candidates(room[:0], s.me, *hint) {
		if score := s.reply(dir, depth, max(alpha, best), beta); score > best {
			best, *hint = score, dir
		}
		if best >= beta || s.spent() {
			break
		}
	}
	return best
}

// reply scores my move by the rival's best answer, as if the rival knew it.
func (s *strong) reply(mine grid.Dir, depth, alpha, beta int) int {
	var room [4]grid.Dir
	hint := &s.hints[1][s.headNode(s.rival)]
	worst := 2 * won
	for _, dir := range s.candidates(room[:0], s.rival, *hint) {
		if score := s.playBoth(mine, dir, depth, alpha, min(beta, worst)); score < worst {
			worst, *hint = score, dir
		}
		if worst <= alpha || s.spent() {
			break
		}
	}
	return worst
}

// candidates appends a bike's moves, the hint first. A trapped bike must still move.
func (s *strong) candidates(moves []grid.Dir, seat int, hint grid.Dir) []grid.Dir {
	moves = s.exits(moves, seat)
	if len(moves) == 0 {
		return append(moves, s.poses[seat].heading)
	}
	if i := slices.Index(moves, hint); i > 0 {
		moves[0], moves[i] = hint, moves[0]
	}
	return moves
}

func (s *strong) playBoth(mine, theirs grid.Dir, depth, alpha, beta int) (score int) {
	myPose, theirPose := s.poses[s.me], s.poses[s.rival]
	s.work += moveWork
	switch crashed := s.rideBoth(mine, theirs); {
	case crashed == 0:
		score = s.choose(depth-1, alpha, beta)
	case crashed.Count() == 2:
		score = s.bothCrash()
	case crashed.Has(s.me):
		score = -won - depth
	case s.rivals.Count() == 1:
		score = won + depth
	default:
		score = s.evaluate()
	}
	s.takeBack(s.me, myPose)
	s.takeBack(s.rival, theirPose)
	return score
}

func (s *strong) rideBoth(mine, theirs grid.Dir) (crashed rules.Seats) {
	if s.inTurn {
		crashed = s.rideAlone(s.me, mine)
		if crashed != 0 {
			return crashed
		}
		return s.rideAlone(s.rival, theirs)
	}
	var dirs course
	dirs[s.me], dirs[s.rival] = mine, theirs
	return s.ride(1<<s.me|1<<s.rival, &dirs)
}

// bothCrash scores falling with a rival: a draw in a duel, but a loss to any other rival.
func (s *strong) bothCrash() int {
	if s.rivals.Count() > 1 {
		return -won / 2
	}
	return drawn
}

// evaluate scores my territory against the rival's, which matters less in a crowd.
// While the border can still move, what counts is open ground: a corridor is worth
// nothing. Once it cannot, what counts is the cells that can be filled.
func (s *strong) evaluate() int {
	shares := s.divide(&s.track, s.me, s.rivals, s.inTurn)
	value := func(seat int) int {
		if shares.nearest == rules.Nobody {
			return s.worth(&s.track, seat)
		}
		return int(2*shares.cells[seat] - shares.walls[seat])
	}
	return value(s.me) - value(s.rival)/s.rivals.Count()
}

// fillFrom scores a move by the most room that can be filled after it.
func (s *strong) fillFrom(dir grid.Dir, depth int) int {
	before := s.poses[s.me]
	s.work += moveWork
	s.rideAlone(s.me, dir)
	best := 0
	if depth == 1 {
		best = s.worthAlone(&s.track, s.me)
	} else {
		var room [4]grid.Dir
		for _, next := range s.exits(room[:0], s.me) {
			if !s.spent() {
				best = max(best, s.fillFrom(next, depth-1))
			}
		}
	}
	s.takeBack(s.me, before)
	// The move filled a cell, and took a link.
	return best + cellWorth + 1
}
