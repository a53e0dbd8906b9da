package playback

// A Seeker copies the match at least minSpacing ticks apart, and about maxBookmarks times at most.
const (
	minSpacing   = 64
	maxBookmarks = 256
)

// Seeker is a Playback that can also go back, by playing on from a saved copy of the match.
// The game's state must be a [rules.Restorer].
type Seeker struct {
	Playback
	bookmarks []Playback
}

// Seek goes to any tick, or to the end if that comes first.
func (s *Seeker) Seek(tick int) (err error) {
	spacing := max(minSpacing, s.Ticks/maxBookmarks)
	nearest := min(tick/spacing, len(s.bookmarks)-1)
	if tick < s.Sim.Tick() || nearest*spacing > s.Sim.Tick() {
		s.Playback, err = s.bookmarks[nearest].clone()
	}
	for err == nil && s.Sim.Tick() < tick && !s.Ended() {
		if s.Sim.Tick() == len(s.bookmarks)*spacing {
			bookmark, err := s.clone()
			if err != nil {
				return err
			}
			s.bookmarks = append(s.bookmarks, bookmark)
		}
		_, err = s.Step()
	}
	return err
}

func (p *Playback) clone() (Playback, error) {
	sim, err := p.Sim.Clone()
	return Playback{sim, p.Ticks, p.Log}, err
}
