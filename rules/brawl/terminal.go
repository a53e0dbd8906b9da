//go:build !wasm

package brawl

import (
	"fmt"
	"image"
	"math"
	"math/cmplx"
	"strings"
	"time"

	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/rules/grid"
	"github.com/botarena/botarena/rules/tui"
)

// A terminal does not say when a key is let go, so a move lasts until the next.
const (
	// chord is how soon after one arrow another makes a diagonal.
	chord = 120 * time.Millisecond
	// repeatGap is the longest wait before a held key repeats.
	repeatGap = 700 * time.Millisecond
	// driftSeconds is how much of a thrower's velocity its aim must allow for.
	driftSeconds = 0.6
)

// terminal holds places and velocities as complex numbers, in the game's units.
type terminal struct {
	seat int
	view View
	// scale is the pixels in a unit, as last painted.
	scale float64

	move      grid.Point
	lastDir   grid.Dir
	lastPress time.Time
	// target gives the direction of a throw that was asked for and has not yet been made.
	target func() complex128
	aim    Fixed
	// unsent says that the move has changed, and sent that an action has gone since the last
	// frame. The server plays one a tick, so more would only queue.
	unsent, sent bool
}

func place(x, y Fixed) complex128 {
	return complex(float64(x)/float64(One), float64(y)/float64(One))
}

func (g *terminal) own() Player { return tui.At(g.view.Players, g.seat) }

func (g *terminal) Keys() string { return "Arrows/WASD move  X stop  Space, IJKL or click throw" }

func (g *terminal) See(view []byte, _ bool) (any, error) {
	before := g.own()
	g.view = View{}
	err := rules.JSON.Decode(view, &g.view)
	if now := g.own(); now.Cooldown > before.Cooldown || !now.Alive {
		g.target = nil
	}
	g.sent = false
	return g.action(), err
}

func (g *terminal) action() any {
	if g.sent || !g.unsent && g.target == nil {
		return nil
	}
	if g.target != nil {
		g.aim = Fixed(cmplx.Phase(g.target()) * 180 / math.Pi * float64(One))
	}
	g.sent, g.unsent = true, false
	return &Action{MoveX: Fixed(g.move.X) * One, MoveY: Fixed(g.move.Y) * One, Aim: g.aim, Fire: g.target != nil}
}

func (g *terminal) Press(key rune, now time.Time) any {
	switch throw := strings.IndexRune("ilkj", key); {
	case tui.DirOf(key) != grid.None:
		g.steer(tui.DirOf(key), now)
	case key == 'x':
		g.move, g.lastDir, g.unsent = grid.Point{}, grid.None, true
	case key == ' ':
		g.target = g.towardsEnemy
	case throw >= 0:
		step := grid.Point{}.Step(grid.Dirs[throw])
		g.target = func() complex128 { return complex(float64(step.X), float64(step.Y)) }
	}
	return g.action()
}

func (g *terminal) steer(dir grid.Dir, now time.Time) {
	switch since := now.Sub(g.lastPress); {
	case dir == g.lastDir && since < repeatGap:
		// Of two held keys only the last repeats, which must not undo their diagonal.
	case g.lastDir != grid.None && since < chord && dir != g.lastDir.Opposite():
		g.move = grid.Point{}.Step(g.lastDir).Step(dir)
	default:
		g.move = grid.Point{}.Step(dir)
	}
	g.lastDir, g.lastPress, g.unsent = dir, now, true
}

// towards returns the aim that sends a fireball to a place.
func (g *terminal) towards(to complex128) complex128 {
	own := g.own()
	return to - place(own.X, own.Y) - driftSeconds*place(own.VX, own.VY)
}

func (g *terminal) towardsEnemy() complex128 {
	own, team := g.own(), rules.Teams(g.view.Teams).With(g.seat)
	nearest, least := complex128(0), math.Inf(1)
	for seat, enemy := range g.view.Players {
		if gap := cmplx.Abs(place(enemy.X-own.X, enemy.Y-own.Y)); enemy.Alive && !team.Has(seat) && gap < least {
			nearest, least = place(enemy.X, enemy.Y), gap
		}
	}
	return g.towards(nearest)
}

func (g *terminal) Point(pixel image.Point, clicked bool) any {
	if clicked && g.scale > 0 {
		// The middle of a character is between its two pixels.
		to := complex((float64(pixel.X)-0.5)/g.scale, float64(pixel.Y)/g.scale) - place(g.view.HalfSize, g.view.HalfSize)
		g.target = func() complex128 { return g.towards(to) }
	}
	return g.action()
}

func (g *terminal) Status(seat int) (string, bool) {
	player := tui.At(g.view.Players, seat)
	return fmt.Sprintf("♥%d", player.Life), player.Alive
}

func (g *terminal) Paint(space image.Point) *tui.Canvas {
	view := &g.view
	side := 2 * max(1, real(place(view.HalfSize, 0)))
	g.scale = max(1, float64(min(space.X, space.Y)-2)/side)
	pixels := int(math.Round(side * g.scale))
	p := tui.NewCanvas(image.Pt(pixels, pixels), tui.Wall)
	for _, wall := range view.Walls {
		low, high := g.pixel(place(wall.MinX, wall.MinY)), g.pixel(place(wall.MaxX, wall.MaxY))
		p.Fill(image.Rect(low.X, low.Y, max(high.X, low.X+1), max(high.Y, low.Y+1)), tui.Wall)
	}
	for _, blast := range view.Explosions {
		g.disc(p, place(blast.X, blast.Y), 2*view.FireballRadius, tui.Mix(tui.Red, tui.Own, 2))
	}
	for _, ball := range view.Fireballs {
		g.disc(p, place(ball.X, ball.Y), view.FireballRadius, tui.Red)
		g.disc(p, place(ball.X, ball.Y), 0, tui.TeamColour(int(ball.Owner), int(view.Teams)))
	}
	for seat, player := range view.Players {
		if player.Alive {
			g.disc(p, place(player.X, player.Y), view.Radius, tui.TeamColour(seat, int(view.Teams)))
		}
	}
	if own := g.own(); own.Alive {
		g.disc(p, place(own.X, own.Y), 0, tui.Own)
		p.Focus = g.pixel(place(own.X, own.Y))
	}
	return p
}

func (g *terminal) pixel(at complex128) image.Point {
	at += place(g.view.HalfSize, g.view.HalfSize)
	return image.Pt(1+int(real(at)*g.scale), 1+int(imag(at)*g.scale))
}

// disc is centred on a pixel, so that it keeps its shape as it moves.
func (g *terminal) disc(p *tui.Canvas, at complex128, radius Fixed, colour tui.Colour) {
	centre, reach := g.pixel(at), min(real(place(radius, 0))*g.scale, tui.MaxSide)
	for dy := -int(reach); dy <= int(reach); dy++ {
		dx := int(math.Sqrt(reach*reach - float64(dy*dy)))
		p.Fill(image.Rect(-dx, dy, dx+1, dy+1).Add(centre), colour)
	}
}
