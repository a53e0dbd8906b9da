// Package dialect seats tron bots that were written for other contests. A [Dialect] only
// translates a view and an action: clocks and faults are the match loop's.
package dialect

import (
	"bufio"
	"fmt"
	"strings"

	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/rules/grid"
	"github.com/botarena/botarena/rules/tron"
)

// Dialect is one contest's protocol on stdin and stdout.
type Dialect struct {
	// Name is also that of the tron preset with the contest's rules.
	Name string

	// needs lists what the protocol takes for granted.
	needs func(config *tron.Config, players int) []need
	// appendTurn appends a turn's input, less its last line feed.
	appendTurn func(dst []byte, view *tron.View) []byte
	split      bufio.SplitFunc
	// move reads one of the replies that split cuts out.
	move func(reply []byte) (grid.Dir, error)
}

// need is an option's value, and the reason why a protocol depends on it.
type need struct {
	met          bool
	setting, why string
}

// All returns every dialect.
func All() []Dialect { return []Dialect{codinGame(), google2010()} }

// Find returns the dialect that has a name.
func Find(name string) (Dialect, bool) {
	for _, dialect := range All() {
		if dialect.Name == name {
			return dialect, true
		}
	}
	return Dialect{}, false
}

// Check says why the protocol cannot express a variant's rules.
func (d Dialect) Check(variant *rules.Variant) error {
	var config tron.Config
	if variant.Game != tron.Game.Name || rules.JSON.Decode(variant.Config, &config) != nil {
		return fmt.Errorf("%s is a protocol for tron, and cannot describe %s", d.Name, variant.Game)
	}
	shared := []need{
		{!config.Wrap, "wrap = false", "it cannot say that edges join"},
		{config.FatalReverse, "fatal_reverse = true", "it does not tell a bot its heading"},
	}
	var unmet []string
	for _, need := range append(d.needs(&config, variant.Players), shared...) {
		if !need.met {
			unmet = append(unmet, fmt.Sprintf("%s (%s)", need.setting, need.why))
		}
	}
	if len(unmet) == 0 {
		return nil
	}
	return fmt.Errorf("the %s protocol needs %s; use the preset %[1]s, with no option that changes that", d.Name, strings.Join(unmet, ", "))
}
