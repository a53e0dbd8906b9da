package grid

import (
	"math/rand/v2"
	"testing"
)

func TestAWindowShowsTheCellsAroundAHead(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		b := Board{Width: 4 + random.Int32N(14), Height: 4 + random.Int32N(14), Wrap: random.IntN(2) == 0}
		head, cells := b.At(random.IntN(b.Cells())), make([]byte, b.Cells())
		var food []Point
		for i := range cells {
			if random.IntN(3) == 0 {
				cells[i], food = 1, append(food, b.At(i))
			}
		}
		var wanted, read, copied Window
		for i := range wanted {
			p := Point{head.X + int32(i%11) - 5, head.Y + int32(i/11) - 5}
			if b.Wrap {
				p = Point{(p.X + 9*b.Width) % b.Width, (p.Y + 9*b.Height) % b.Height}
			}
			wanted[i], read[i], copied[i] = SeenWall, 0xff, 0xff
			if b.Contains(p) {
				wanted[i] = cells[b.Index(p)] * SeenFood
			}
		}
		read.Read(b, head, cells, &[256]byte{1: SeenFood})
		canvas := NewCanvas(b)
		canvas.Paint(head, SeenHazard)
		canvas.Finish()
		canvas.Erase()
		var marked Window
		canvas.Window(&marked, head)
		for _, p := range food {
			canvas.Paint(p, SeenFood)
		}
		canvas.Finish()
		canvas.Window(&copied, head)
		marked.Mark(b, head, food, SeenFood)
		marked[WindowCentre] = wanted[WindowCentre]
		if read != wanted || marked != wanted || copied != wanted {
			t.Fatalf("%+v, around %v:\nwant   %v\nread   %v\nmarked %v\ncopied %v", b, head, wanted, read, marked, copied)
		}
	}
}
