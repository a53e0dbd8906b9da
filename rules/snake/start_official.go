package snake

import (
	"slices"

	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/rules/grid"
)

// Battlesnake lays out its starts by the size of the board and the number of snakes.
const (
	ringSeats, ringSide         = 8, 7
	quadrantSeats, quadrantSide = 16, 11
	// Below quadrantSide, more snakes than this get no food of their own.
	smallBoardFedSeats = 4
)

func isSquareOf(board grid.Board, leastSide int32) bool {
	return board.Width == board.Height && board.Width >= leastSide
}

// flip turns a cell of Battlesnake's, whose origin is bottom-left, into ours, and back.
func flip(board grid.Board, p grid.Point) grid.Point {
	return grid.Point{X: p.X, Y: board.Height - 1 - p.Y}
}

func centre(board grid.Board) grid.Point {
	return flip(board, grid.Point{X: (board.Width - 1) / 2, Y: (board.Height - 1) / 2})
}

// officialCapacity is the most snakes that Battlesnake starts on a board.
func officialCapacity(board grid.Board) int {
	if board.Width == board.Height && board.Width < ringSide {
		return ringSeats
	}
	spots := 0
	for index := range board.Cells() {
		if isLooseSpot(board, board.At(index)) {
			spots++
		}
	}
	return min(spots, quadrantSeats)
}

// isLooseSpot says whether a snake may start on a cell of a board that has no fixed spots.
func isLooseSpot(board grid.Board, p grid.Point) bool {
	return (p.X+flip(board, p).Y)%2 == 0 && p != centre(board)
}

// startOfficially follows Battlesnake's distributions. The seats take their turns in a
// random order, as the official runner's snakes do.
func (s *state) startOfficially(rand *rules.Rand) {
	var spots [quadrantSeats]grid.Point
	switch seats := len(s.snakes); {
	case isSquareOf(s.board, ringSide) && seats <= ringSeats:
		s.ringSpots(spots[:ringSeats], rand)
	case isSquareOf(s.board, quadrantSide):
		s.quadrantSpots(spots[:], rand)
	default:
		s.looseSpots(spots[:seats], rand)
	}
	var order [rules.MaxSeats]uint8
	for turn, seat := range s.shuffledSeats(&order, rand) {
		s.spawn(int(seat), [...]grid.Point{spots[turn], spots[turn], spots[turn]}, grid.Up)
	}
	if *s.config.Map != empty && !s.config.constricts() {
		s.startFood(spots[:len(s.snakes)], rand)
	}
}

// ringSpots lists the four corners and the four sides, either group first.
func (s *state) ringSpots(spots []grid.Point, rand *rules.Rand) {
	middle, end := (s.board.Width-1)/2, s.board.Width-2
	groups := [2][4]grid.Point{
		{{X: 1, Y: 1}, {X: 1, Y: end}, {X: end, Y: 1}, {X: end, Y: end}},
		{{X: 1, Y: middle}, {X: middle, Y: 1}, {X: middle, Y: end}, {X: end, Y: middle}},
	}
	rules.Shuffle(rand, groups[0][:])
	rules.Shuffle(rand, groups[1][:])
	rules.Shuffle(rand, groups[:])
	for i := range spots {
		spots[i] = flip(s.board, groups[i/4][i%4])
	}
}

// quadrantSpots lists four spots of each quadrant, taking the quadrants in rotation.
func (s *state) quadrantSpots(spots []grid.Point, rand *rules.Rand) {
	half := s.board.Width / 2
	near, far := half/3, half-half/3
	first := rand.IntN(4)
	for turn := range 4 {
		group := [4]grid.Point{{X: near, Y: near}, {X: far, Y: near}, {X: near, Y: far}, {X: far, Y: far}}
		rules.Shuffle(rand, group[:])
		quadrant := (first + turn) % 4
		for round, p := range group {
			if quadrant&1 != 0 {
				p.X = s.board.Width - 1 - p.X
			}
			if quadrant&2 == 0 {
				p = flip(s.board, p)
			}
			spots[4*round+turn] = p
		}
	}
}

func (s *state) looseSpots(spots []grid.Point, rand *rules.Rand) {
	for i := range spots {
		// officialCapacity has made sure that one is left.
		spots[i], _ = s.drawCell(rand, func(p grid.Point) bool {
			return isLooseSpot(s.board, p) && !slices.Contains(spots[:i], p)
		})
	}
}

func (s *state) startFood(heads []grid.Point, rand *rules.Rand) {
	if !isSquareOf(s.board, ringSide) {
		s.scatterFood(len(heads), rand)
		return
	}
	if len(heads) <= smallBoardFedSeats || isSquareOf(s.board, quadrantSide) {
		for _, head := range heads {
			s.addFoodBeside(head, rand)
		}
	}
	s.addFood(centre(s.board))
}

// addFoodBeside puts food diagonally next to a head, on its side away from the centre.
func (s *state) addFoodBeside(head grid.Point, rand *rules.Rand) {
	diagonals := [...]grid.Point{{X: -1, Y: -1}, {X: -1, Y: 1}, {X: 1, Y: -1}, {X: 1, Y: 1}}
	rules.Shuffle(rand, diagonals[:])
	centre, last := centre(s.board), s.board.Width-1
	for _, step := range diagonals {
		p := grid.Point{X: head.X + step.X, Y: head.Y + step.Y}
		outwards := step.X*(head.X-centre.X) > 0 || step.Y*(head.Y-centre.Y) > 0
		corner := p.X%last == 0 && p.Y%last == 0
		if outwards && !corner && p != centre && !s.at(p).food {
			s.addFood(p)
			return
		}
	}
}
