package grid

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestObstaclesAreSymmetricAndCutNothingOff(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		b := Board{Width: 4 + random.Int32N(20), Height: 4 + random.Int32N(20)}
		if random.IntN(2) == 0 {
			b.Height = b.Width
		}
		start, percent := b.At(random.IntN(b.Cells())), 1+random.IntN(MaxObstacles)
		walls := b.Obstacles(percent, []Point{start}, func(Point) bool { return true }, random.IntN)
		for _, p := range walls {
			mirrored := slices.Contains(walls, Point{b.Width - 1 - p.X, p.Y}) && slices.Contains(walls, Point{p.X, b.Height - 1 - p.Y})
			if !mirrored || b.Width == b.Height && !slices.Contains(walls, Point{p.Y, p.X}) || isNear(p, []Point{start}) {
				t.Fatalf("%v: %v in %v", b, p, walls)
			}
		}
		reached := []Point{start}
		for i := 0; i < len(reached); i++ {
			for _, dir := range Dirs {
				if p := reached[i].Step(dir); b.Contains(p) && !slices.Contains(walls, p) && !slices.Contains(reached, p) {
					reached = append(reached, p)
				}
			}
		}
		wanted := b.Cells() * percent / 100
		if len(reached)+len(walls) != b.Cells() || len(walls) >= wanted+8 || min(b.Width, b.Height) > 12 && percent <= 15 && len(walls) < wanted {
			t.Fatalf("%v, %d%%: %d walls, and %d cells are reached", b, percent, len(walls), len(reached))
		}
	}
}
