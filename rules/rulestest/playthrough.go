package rulestest

import (
	"encoding/base64"
	"errors"
	"fmt"
	"strings"

	"github.com/botarena/botarena/rules"
)

const (
	preamble = "# The config, match and inputs lines are replayed; the other lines must follow from them.\n" +
		"# An inputs line has a tick, then the input log from there in base64, a word for each tick.\n"
	matchLine = "match seed=%d players=%d seated=%b drawings=%d\n"
	lineWidth = 100
)

// playthrough is the part of a golden from which the rest follows.
type playthrough struct {
	config  []byte
	matches []script
}

// script is one match of a playthrough.
type script struct {
	seed     uint64
	players  int
	seated   rules.Seats
	drawings int
	// records are the input log, by tick.
	records [][]byte
}

func parsePlaythrough(text string) (playthrough, error) {
	var p playthrough
	for i, line := range strings.SplitAfter(text, "\n") {
		if err := p.parseLine(line); err != nil {
			return p, fmt.Errorf("line %d: %w", i+1, err)
		}
	}
	if len(p.matches) == 0 {
		return p, errors.New("there is no match in it")
	}
	return p, nil
}

func (p *playthrough) parseLine(line string) error {
	switch keyword, rest, _ := strings.Cut(line, " "); keyword {
	case "config":
		p.config = []byte(strings.TrimSpace(rest))
	case "match":
		var s script
		_, err := fmt.Sscanf(line, matchLine, &s.seed, &s.players, &s.seated, &s.drawings)
		p.matches = append(p.matches, s)
		return err
	case "inputs":
		if len(p.matches) == 0 {
			return errors.New("inputs come before any match")
		}
		s := &p.matches[len(p.matches)-1]
		_, words, _ := strings.Cut(rest, " ")
		for word := range strings.FieldsSeq(words) {
			record, err := base64.RawStdEncoding.DecodeString(word)
			if err != nil {
				return err
			}
			s.records = append(s.records, record)
		}
	}
	return nil
}

// transcript replays the matches, and returns the text of the golden.
func (p *playthrough) transcript(game rules.Ruleset) (string, error) {
	var out transcript
	out.printf("%sconfig %s\n", preamble, p.config)
	for _, s := range p.matches {
		variant, err := game.Load(p.config, s.players)
		if err != nil {
			return "", fmt.Errorf("the stored config no longer loads: %w", err)
		}
		out.printf("\n"+matchLine, s.seed, s.players, s.seated, s.drawings)
		if err := out.replay(variant.New(s.seed, s.seated), s); err != nil {
			return "", err
		}
	}
	return out.text.String(), nil
}

type transcript struct {
	text strings.Builder
	// inputs is the line of inputs that is being filled.
	inputs string
}

func (t *transcript) printf(format string, args ...any) {
	t.endInputs()
	fmt.Fprintf(&t.text, format, args...)
}

func (t *transcript) endInputs() {
	if t.inputs != "" {
		t.text.WriteString(t.inputs + "\n")
		t.inputs = ""
	}
}

func (t *transcript) addRecord(tick int, record []byte) {
	word := " " + base64.RawStdEncoding.EncodeToString(record)
	if len(t.inputs)+len(word) > lineWidth {
		t.endInputs()
	}
	if t.inputs == "" {
		t.inputs = fmt.Sprint("inputs ", tick)
	}
	t.inputs += word
}

func (t *transcript) replay(sim rules.Sim, s script) error {
	// The drawings are evenly spread from the start, but for the last, which is at the end.
	spacing := len(s.records)/max(1, s.drawings-1) + 1
	for tick, record := range s.records {
		if sim.Over() {
			break
		}
		if err := load(sim, record); err != nil {
			return err
		}
		if s.drawings > 1 && tick%spacing == 0 {
			t.draw(sim)
			t.printf("next %s\n", strings.Join(pendingInputs(sim, s.players), " "))
		}
		t.addRecord(tick, record)
		for _, event := range sim.Step() {
			t.event(tick, event)
		}
	}
	t.draw(sim)
	t.printf("over %t\n", sim.Over())
	for seat, standing := range sim.Outcome() {
		t.printf("seat %d rank %d score %d\n", seat, standing.Rank, standing.Score)
	}
	t.printf("checksum %016x\n", sim.Checksum())
	return nil
}

func (t *transcript) event(tick int, event rules.Event) {
	t.printf("event %d %s: seat %d", tick, event.Kind, event.Seat)
	if event.By != rules.Nobody {
		t.printf(" by %d", event.By)
	}
	t.printf("\n")
}

// draw indents the drawing, so that no line of it can be taken for a keyword.
func (t *transcript) draw(sim rules.Sim) {
	t.printf("tick %d\n", sim.Tick())
	for line := range strings.Lines(sim.Draw(rules.Omniscient)) {
		t.printf("%s\n", strings.TrimRight("  "+line, " \r\n"))
	}
}
