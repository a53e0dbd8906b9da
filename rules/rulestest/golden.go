package rulestest

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/botarena/botarena/internal/conformance"
	"github.com/botarena/botarena/rules"
)

const (
	// goldenBytes is the most that a golden should hold. A long match is cut short to fit.
	goldenBytes = 24_000
	// leastInputBytes keeps some play in a golden whose config or drawings are too large by themselves.
	leastInputBytes = 1500
	maxDrawings     = 4
	howToUpdate     = "run the test with UPDATE_GOLDEN=1"
)

// checkGolden replays the config and inputs that a golden holds, so it does not depend
// on today's presets or bots.
func checkGolden[C, V, A any](name string, subjects []*subject[C, V, A]) error {
	path := filepath.Join("testdata", name+".golden")
	stored, err := os.ReadFile(path)
	missing := errors.Is(err, fs.ErrNotExist)
	if err != nil && !missing {
		return err
	}
	text := strings.ReplaceAll(string(stored), "\r\n", "\n")
	if os.Getenv("UPDATE_GOLDEN") == "1" {
		return updateGolden(path, text, subjects)
	}
	if missing {
		return fmt.Errorf("%s is missing; %s to write it", path, howToUpdate)
	}
	if err := compareGolden(subjects[0].game, text); err != nil {
		return fmt.Errorf("%s: %w\nStored replays depend on these rules. If the change is meant, %s", path, err, howToUpdate)
	}
	return nil
}

func compareGolden(game rules.Ruleset, stored string) error {
	p, err := parsePlaythrough(stored)
	if err != nil {
		return err
	}
	replayed, err := p.transcript(game)
	if err != nil || replayed == stored {
		return err
	}
	got, want := strings.Split(replayed, "\n"), strings.Split(stored, "\n")
	same := conformance.CommonPrefix(got, want)
	excerpt := func(lines []string) string { return strings.Join(lines[same:min(len(lines), same+3)], "\n") }
	return fmt.Errorf("the replay differs from line %d\n got:\n%s\nwant:\n%s", same+1, excerpt(got), excerpt(want))
}

// updateGolden keeps the stored matches if they are of today's config and end as they
// did, so that a better bot changes nothing and a new drawing changes only the drawings.
func updateGolden[C, V, A any](path, stored string, subjects []*subject[C, V, A]) error {
	first, last := subjects[0], subjects[len(subjects)-1]
	var text string
	p, err := parsePlaythrough(stored)
	if err == nil {
		text, err = p.transcript(first.game)
	}
	if err != nil || !bytes.Equal(p.config, first.variant.Config) || !slices.Equal(checksums(text), checksums(stored)) {
		text, err = recordGolden(first, last)
		if err != nil {
			return err
		}
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return os.WriteFile(path, []byte(text), 0o644)
}

func checksums(text string) []string {
	return slices.DeleteFunc(strings.Split(text, "\n"), func(line string) bool { return !strings.HasPrefix(line, "checksum ") })
}

// recordGolden plays a calm match with the fewest seats, and a restless one with the most.
func recordGolden[C, V, A any](fewest, most *subject[C, V, A]) (string, error) {
	p := playthrough{config: fewest.variant.Config}
	if _, err := fewest.record(&p, conformance.Style{Miss: 25, Ticks: 3000}, goldenBytes/2); err != nil {
		return "", err
	}
	return most.record(&p, conformance.Style{Miss: 25, Leave: 100 * most.variant.Players, Join: 15, Ticks: 3000}, goldenBytes)
}

// record adds a match to a playthrough, and returns the transcript. It cuts the match
// short until the transcript fits the size.
func (s *subject[C, V, A]) record(p *playthrough, style conformance.Style, size int) (string, error) {
	m := s.start(uint64(len(p.matches)+1), style)
	drawingBytes := 1
	records, err := m.Play(func() error {
		if m.sampled() {
			drawingBytes = max(drawingBytes, len(m.Draw(rules.Omniscient)))
		}
		return nil
	})
	if err != nil {
		return "", err
	}
	drawings := min(max(1, goldenBytes/4/drawingBytes), maxDrawings)
	p.matches = append(p.matches, script{seed: m.Seed, players: s.variant.Players, seated: m.Starters, drawings: drawings})
	for ticks := len(records); ; ticks = ticks * 9 / 10 {
		p.matches[len(p.matches)-1].records = records[:ticks]
		text, err := p.transcript(s.game)
		if err != nil || len(text) <= size || len(slices.Concat(records[:ticks]...)) <= leastInputBytes {
			return text, err
		}
	}
}
