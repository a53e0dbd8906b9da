package bot

import (
	"encoding/json"
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/botarena/botarena/internal/battlesnake"
	"github.com/botarena/botarena/internal/tuner"
)

// Params are a bot's parameters by name. They fill {name} in its command, and come in its start message.
type Params map[string]any

// Range is a parameter whose best value lies from Min to Max, and is a whole number if Whole is set.
// Unless it is being tuned, it plays at Start.
type Range = tuner.Range

// Ranges returns the parameters that are a [Range].
func (p Params) Ranges() map[string]Range {
	ranges := map[string]Range{}
	for name, value := range p {
		if r, isRange := value.(Range); isRange {
			ranges[name] = r
		}
	}
	return ranges
}

// ParamsOf returns the parameters in a JSON object, each as it is written there.
func ParamsOf(object json.RawMessage) Params {
	params := Params{}
	for name, value := range decodeParams(object) {
		params[name] = value
	}
	return params
}

var (
	paramName   = regexp.MustCompile(`^[A-Za-z_]\w*$`)
	placeholder = regexp.MustCompile(`\$?\{([A-Za-z_]\w*)\}`)
)

func (p Params) check(s *Spec, c *Checker) {
	if len(p) == 0 {
		return
	}
	if s.Builtin != "" || s.Human || s.Kind() == kindGo || s.URL != "" && len(s.Command) == 0 {
		c.reportf("params", "a bot with %s is given no parameters; remove them", s.Kind())
	}
	for _, name := range slices.Sorted(maps.Keys(p)) {
		key := "params." + name
		if !paramName.MatchString(name) || "{"+name+"}" == battlesnake.Port && s.URL != "" {
			c.reportf("params", "%q cannot be a parameter's name; use letters, digits and _", name)
		}
		if r, isRange := p[name].(Range); isRange {
			if !(r.Min < r.Max) || math.IsInf(r.Max-r.Min, 0) {
				c.reportf(key, "min must be below max, and both finite")
			} else if !(r.Min <= r.Start && r.Start <= r.Max) {
				c.reportf(key, "start is %v, outside its range; use from %v to %v", r.Start, r.Min, r.Max)
			}
		} else if text, err := json.Marshal(p[name]); err != nil || strings.ContainsAny(string(text[:1]), "[{n") {
			c.reportf(key, "write a finite number, text, true or false, or a range such as { min = 0, max = 10 }")
		}
	}
	for _, match := range placeholder.FindAllStringSubmatch(strings.Join(s.Command, " "), -1) {
		if _, known := p[match[1]]; !known && match[0][0] != '$' && match[0] != battlesnake.Port && c.Valid("params."+match[1]) {
			c.reportf(KindCommand, "%s is none of its params; add it to them, or correct it", match[0])
		}
	}
}

// over returns the values that play, as a JSON object, laid over those of base. It is nil if there are none.
func (p Params) over(base json.RawMessage) json.RawMessage {
	if len(p) == 0 {
		return base
	}
	values := map[string]any{}
	for name, value := range decodeParams(base) {
		values[name] = value
	}
	for name, value := range p {
		if r, isRange := value.(Range); isRange {
			value = r.Start
		}
		values[name] = value
	}
	encoded, _ := json.Marshal(values) // checking has refused what cannot be encoded
	return encoded
}

func decodeParams(params json.RawMessage) (values map[string]json.RawMessage) {
	_ = json.Unmarshal(params, &values) // it is empty, or our own
	return values
}

// fill returns a command with the values of params in place of their names.
func fill(command []string, params json.RawMessage) []string {
	if len(params) == 0 || !slices.ContainsFunc(command, placeholder.MatchString) {
		return command
	}
	values, filled := decodeParams(params), slices.Clone(command)
	for i, word := range filled {
		filled[i] = placeholder.ReplaceAllStringFunc(word, func(mark string) string {
			value, known := values[mark[1:len(mark)-1]]
			if !known {
				return mark
			}
			text := string(value)
			_ = json.Unmarshal(value, &text) // only text loses its quotes
			return text
		})
	}
	return filled
}
