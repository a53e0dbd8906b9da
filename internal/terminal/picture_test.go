package terminal_test

import (
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/gdamore/tcell/v2"

	"github.com/botarena/botarena/internal/testgame"
)

func (p *person) click(x, y int) {
	p.InjectMouse(x, y, tcell.ButtonPrimary, tcell.ModNone)
	p.InjectMouse(x, y, tcell.ButtonNone, tcell.ModNone)
}

func TestTwoPeopleTakeTurnsOnAPictureByKeysAndMouse(t *testing.T) {
	t.Parallel()
	ann := join(t, serve(t, time.Millisecond).url, "ann")
	ann.choose("drop")
	ann.press("n")
	players := []*person{ann, join(t, ann.page(), "bo")}
	// A move is over once the other has the turn, and its maker knows.
	move := func(seat int, play func(*person)) {
		players[seat].sees(`Your turn, \d:\d\d`)
		play(players[seat])
		players[seat].sees(`to move|wins`)
	}
	for tick := range 6 {
		move(tick%2, func(p *person) {
			if tick < 3 {
				p.click(20, 10)
			} else {
				p.press("4")
			}
		})
	}
	move(0, func(p *person) {
		p.press("4")
		p.sees(testgame.FullColumn[:len("that column")])
		p.InjectKey(tcell.KeyLeft, 0, tcell.ModNone)
		p.InjectKey(tcell.KeyLeft, 0, tcell.ModNone)
		p.InjectKey(tcell.KeyLeft, 0, tcell.ModNone)
		p.press("\n")
	})
	for tick := 7; tick <= 12; tick++ {
		move(tick%2, func(p *person) { p.press(strconv.Itoa(1 + tick%2)) })
	}
	players[1].sees("ann wins")
}

func TestACardGameShowsOnlyOurHandAndKeepsItsTextHarmless(t *testing.T) {
	t.Parallel()
	ann := join(t, serve(t, time.Millisecond).url, "ann")
	ann.choose("cards")
	ann.press("\n")
	screen := ann.sees(`(?s)^.*Your turn.*$`)[0]
	faces := func() (count int) {
		for _, suit := range "♠♥♣♦" {
			count += strings.Count(screen, string(suit))
		}
		return count
	}
	if faces() != 5 || strings.Contains(screen, "\x1b") || !strings.Contains(screen, "0 points to 0") {
		t.Errorf("the screen shows %d faces", faces())
	}
	above, _, _ := strings.Cut(screen, "[ Play the first")
	ann.click(3, strings.Count(above, "\n"))
	screen = ann.sees(`(?s)^.*Your turn.*[1-9]\d* points to [1-9].*$`)[0]
	if faces() != 6 {
		t.Errorf("after a move each, the screen shows %d faces", faces())
	}
}
