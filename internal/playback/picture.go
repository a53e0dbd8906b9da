package playback

import (
	"fmt"

	"github.com/botarena/botarena/rules"
)

// pictureOf replaces a faulty picture by its error, since it is no reason to stop a match or to refuse its replay.
func pictureOf(sim rules.Sim, observer int) *rules.Picture {
	picture, err := sim.Picture(observer)
	if err != nil {
		return &rules.Picture{Width: 1, Height: 1, Caption: fmt.Sprintf("The game has a fault: %.170v", err)}
	}
	return picture
}

// AppendPicture appends an observer's picture as JSON, if the game has one.
func AppendPicture(dst []byte, sim rules.Sim, observer int) []byte {
	picture := pictureOf(sim, observer)
	if picture == nil {
		return dst
	}
	return rules.JSON.Append(dst, picture)
}

// Draw returns what an observer sees as text: the picture, or else what the game draws.
func Draw(sim rules.Sim, observer int) string {
	if picture := pictureOf(sim, observer); picture != nil {
		return picture.String()
	}
	return sim.Draw(observer)
}

// Draw returns the whole position as text.
func (p *Playback) Draw() string { return Draw(p.Sim, rules.Omniscient) }
