package bot

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	"github.com/botarena/botarena/leaderboard"
)

// kindTeam is fixed partners, who enter as one. It takes no seat itself: each of them takes one.
const kindTeam = "team"

func init() {
	register(kind{
		name: kindTeam,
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
		whyLocal: func(f *Frozen) string {
			for _, partner := range f.partners {
				if why := partner.WhyLocal(); why != "" {
					return "for " + partner.Name + ", " + why
				}
			}
			return ""
		},
	})
}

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
	team.Frozen = &Frozen{Kind: kindTeam, Spec: Spec{Name: b.Name}}
	for _, partner := range team.team {
		team.Partners = append(team.Partners, partner.Spec)
	}
	return team
}

// Members returns the versions of a team's partners, or else the version itself.
func (f *Frozen) Members() []*Frozen {
	if len(f.partners) > 0 {
		return f.partners
	}
	return []*Frozen{f}
}

// partner is what a team's manifest says of one of its bots.
type partner struct {
	Name     string          `json:"name"`
	Version  string          `json:"version"`
	Kind     string          `json:"kind"`
	Manifest json.RawMessage `json:"manifest"`
}

// StoredMembers returns a stored team's partners, or else the entrant itself.
func StoredMembers(entrant leaderboard.Entrant) (members []leaderboard.Entrant) {
	var team Frozen
	if entrant.Kind != kindTeam || json.Unmarshal(entrant.Manifest, &team) != nil || len(team.Lineup) == 0 {
		return []leaderboard.Entrant{entrant}
	}
	for _, p := range team.Lineup {
		members = append(members, leaderboard.Entrant{Name: p.Name, Version: p.Version, Kind: p.Kind, Manifest: p.Manifest})
	}
	return members
}

// frozenTeam returns the version of a team whose partners have just been frozen.
func (f *Freezer) frozenTeam(spec Spec) *Frozen {
	team := &Frozen{Spec: spec, Kind: kindTeam, asked: spec}
	var versions []string
	for _, member := range spec.Partners {
		version := f.present[member.Name]
		team.partners, versions = append(team.partners, version), append(versions, version.Name+" "+version.ID)
		team.Lineup = append(team.Lineup, partner{version.Name, version.ID, version.Kind, version.Manifest()})
	}
	team.Identity = strings.Join(versions, " + ")
	team.ID = team.Hash()
	return team
}
