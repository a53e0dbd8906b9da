package format

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/botarena/botarena/rules"
)

const maxStages = 16

// stages plays one format after another, each seeded by the ranking of the one before.
type stages struct {
	// Format is the stage being played, and field holds its bots.
	Format
	field    Field
	configs  []Config
	finished []Stage
	// plainDraw is as in [Config.WithPlainDraw].
	plainDraw bool
	// expected holds the number of matches that each stage was expected to have.
	expected []int64
}

func stageDefaults(c *Config, entrants, seats int) {
	c.Stages = slices.Clone(c.Stages)
	for i := range c.Stages {
		c.Stages[i] = c.Stages[i].WithDefaults(entrants, seats)
		entrants = c.Stages[i].Advance
	}
}

func newStages(config Config, field Field) (Format, error) {
	if count := len(config.Stages); count < 2 || count > maxStages {
		return nil, rules.Invalid("stage", "there must be from 2 to %d stages, not %d; write [[format.stage]] above each", maxStages, count)
	}
	s := &stages{field: field, configs: config.Stages, plainDraw: config.plainDraw}
	// Later stages are tried on the top seeds, so that none can fail once play has begun.
	for i, stage := range s.configs {
		format, err := newStage(stage, field)
		if err == nil {
			err = checkAdvance(stage, field, i == len(s.configs)-1)
		}
		if option, ok := errors.AsType[*rules.OptionError](err); ok {
			return nil, rules.Invalid(fmt.Sprintf("stage[%d].%s", i+1, option.Key), "%s", option.Problem)
		}
		s.Format, s.expected = cmp.Or(s.Format, format), append(s.expected, format.Matches())
		field.seeds = field.seeds[:stage.Advance]
	}
	if s.Matches() > MaxMatches {
		return nil, rules.Invalid("stage", "%d matches are over the limit of %d; use fewer games", s.Matches(), MaxMatches)
	}
	return s, nil
}

func newStage(config Config, field Field) (Format, error) {
	config.Advance = 0
	if err := cmp.Or(rules.OneOf("kind", config.Kind, "round-robin", "groups", "swiss", "knockout"), config.CheckKeys()); err != nil {
		return nil, err
	}
	if config.Seeding != nil {
		return nil, rules.Invalid("seeding", "a stage is seeded by the one before; move this up to [format], where it seeds the first")
	}
	if config.Kind == "round-robin" {
		// Who goes on is decided by points.
		config.Kind, config.Groups = "groups", 1
	}
	k, _ := config.kind()
	return k.build(config, field)
}

func checkAdvance(c Config, field Field, last bool) error {
	switch {
	case last && c.Advance != 0:
		return rules.Invalid("advance", "no stage follows this one; remove it")
	case last:
		return nil
	case c.Advance < field.Seats || c.Advance > len(field.seeds):
		return rules.Invalid("advance", "say how many bots go on to the next stage: from %d to %d, not %d", field.Seats, len(field.seeds), c.Advance)
	case c.Groups > 0 && c.Advance%c.Groups != 0:
		return rules.Invalid("advance", "%d bots cannot come evenly from %d groups; use a multiple of %[2]d", c.Advance, c.Groups)
	}
	return nil
}

func (s *stages) Record(result Result) bool {
	if !s.Format.Record(result) {
		return false
	}
	if s.Done() && len(s.finished) < len(s.configs)-1 {
		s.startNext(result.Number)
	}
	return true
}

func (s *stages) startNext(played int64) {
	stage := s.current(nil)
	if !s.plainDraw {
		s.field.fromGroups = s.configs[len(s.finished)].Groups
	}
	s.finished = append(s.finished, stage)
	s.field.before, s.field.seeds = played, nil
	for _, place := range stage.Places[:stage.Advance] {
		s.field.seeds = append(s.field.seeds, place.entrant)
	}
	// This cannot fail, since newStages built it for as many bots.
	s.Format, _ = newStage(s.configs[len(s.finished)], s.field)
}

func (s *stages) current(early []Result) Stage {
	config, stage := s.configs[len(s.finished)], s.Format.Describe(early)[0]
	stage.Kind, stage.Status, stage.Done, stage.Advance = config.Kind, cmp.Or(stage.Status, s.Format.Status()), s.Done(), config.Advance
	return stage
}

func (s *stages) Describe(early []Result) []Stage {
	return append(slices.Clone(s.finished), s.current(early))
}

func (s *stages) Matches() int64 {
	matches := s.field.before + s.Format.Matches()
	for _, later := range s.expected[len(s.finished)+1:] {
		matches += later
	}
	return matches
}

func (s *stages) Status() string { return s.statusWith(s.Format.Status()) }

// statusWith says which stage is being played, and then that stage's own status.
func (s *stages) statusWith(own string) string {
	if s.Done() {
		return ""
	}
	status := fmt.Sprintf("stage %d of %d", len(s.finished)+1, len(s.configs))
	if own != "" {
		status += ", " + own
	}
	return status
}
