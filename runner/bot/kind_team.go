package bot

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	"github.com/botarena/botarena/leaderboard"
)

// KindTeam is fixed partners, who enter as one. It takes no seat itself: each of them takes one.
const KindTeam = "team"

var _ = register(kind{
	name: KindTeam,
	is:   func(s *Spec) bool { return len(s.Partners) > 0 },
	check: func(s *Spec, c *Checker) {
		s.Partners = slices.Clone(s.Partners)
		for i := range s.Partners {
			s.Partners[i].OnlyNamed = s.Partners[i].OnlyNamed || s.OnlyNamed
			c.Check(&s.Partners[i])
		}
	},
	open: func(ctx context.Context, r *Runtime, b *Bot) error {
		for _, version := range b.partners {
			partner, err := r.Open(ctx, version, b.game)
			if err != nil {
				return err
			}
			b.team = append(b.team, partner)
		}
		return nil
	},
	stays: func(f *Frozen) string {
		for _, partner := range f.partners {
			if why := partner.Stays(); why != "" {
				return "for " + partner.Name + ", " + why
			}
		}
		return ""
	},
})

// Team returns the entrant that some partners make, in the order of their seats.
func Team(partners ...Spec) Spec {
	names := make([]string, len(partners))
	for i, partner := range partners {
		names[i] = partner.Name
	}
	return Spec{Name: strings.Join(names, " + "), Partners: partners}
}

// Members returns a team's partners, or else the bot itself.
func (s Spec) Members() []Spec {
	if len(s.Partners) > 0 {
		return s.Partners
	}
	return []Spec{s}
}

// Members returns a team's partners, or else the bot itself.
func (b *Bot) Members() []*Bot {
	if len(b.team) > 0 {
		return b.team
	}
	return []*Bot{b}
}

// Member returns who takes the nth seat of the bot's side. A bot that is no team takes them all.
func (b *Bot) Member(n int) *Bot {
	if len(b.team) > 0 {
		return b.team[n]
	}
	return b
}

// Joining returns a team of size seats in which b takes the first seat of another's side.
func (b *Bot) Joining(side *Bot, size int) *Bot {
	if size == 1 {
		return b
	}
	team := &Bot{team: []*Bot{b}}
	for n := 1; n < size; n++ {
		team.team = append(team.team, side.Member(n))
	}
	team.Frozen = &Frozen{Kind: KindTeam, Spec: Spec{Name: b.Name}}
	for _, partner := range team.team {
		team.Partners = append(team.Partners, partner.Spec)
	}
	return team
}

// MemberName is [Bot.Member] for a stored entrant, and gives a name.
func MemberName(entrant leaderboard.Entrant, n int) string {
	var team struct {
		Partners []Spec `json:"partners"`
	}
	if entrant.Kind == KindTeam && json.Unmarshal(entrant.Manifest, &team) == nil && n < len(team.Partners) {
		return team.Partners[n].Name
	}
	return entrant.Name
}

// frozenTeam returns the version of a team whose partners have just been frozen.
func (f *Freezer) frozenTeam(spec Spec) *Frozen {
	team := &Frozen{Spec: spec, Kind: KindTeam, asked: spec}
	var versions []string
	for _, partner := range spec.Partners {
		version := f.present[partner.Name]
		team.partners, versions = append(team.partners, version), append(versions, version.Name+" "+version.ID)
	}
	team.Identity = strings.Join(versions, " + ")
	team.ID = team.Hash()
	return team
}
