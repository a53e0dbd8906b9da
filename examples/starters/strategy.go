package starters

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"maps"
	"regexp"
	"slices"
	"strings"
	"text/template"

	"github.com/botarena/botarena/internal/sample"
	"github.com/botarena/botarena/rules"
)

// strategy returns the game's own strategy in a language, or else writes one from a sample of the game.
func strategy(l language, game rules.Info, variant *rules.Variant) ([]byte, error) {
	if game.Assets.Starters != nil {
		own, err := fs.ReadFile(game.Assets.Starters, "starters/"+l.strategy)
		if !errors.Is(err, fs.ErrNotExist) {
			return withoutBuildLine(own), err
		}
	}
	played, err := sample.Of(game, variant)
	if err != nil {
		return nil, err
	}
	var actions []string
	for _, action := range played.Actions {
		actions = append(actions, string(action))
	}
	return fill(l.name+"/"+l.strategy+".tmpl", map[string]any{"Game": game.Name, "View": outline(played.View()), "Actions": actions}), nil
}

// fill panics only if one of our own templates is wrong.
func fill(name string, values map[string]any) []byte {
	text, _ := sources.ReadFile(name)
	var out bytes.Buffer
	parsed := template.Must(template.New(name).Funcs(template.FuncMap{"python": python}).Parse(string(text)))
	if err := parsed.Execute(&out, values); err != nil {
		panic(err)
	}
	return out.Bytes()
}

// lineStart is what a comment can safely show of a line. In C and Java, a backslash may end a comment or go on with it.
var lineStart = regexp.MustCompile(`^[^\\\pC\p{Zl}\p{Zp}]{0,100}`)

// outline returns a line for each key of a view, with the start of its value.
func outline(view json.RawMessage) (lines []string) {
	var values map[string]json.RawMessage
	_ = json.Unmarshal(view, &values)
	for _, key := range slices.Sorted(maps.Keys(values)) {
		line := key + ": " + string(values[key])
		if start := lineStart.FindString(line); start != line {
			line = start + " ..."
		}
		lines = append(lines, line)
	}
	return lines
}

var jsonWord = regexp.MustCompile(`"(\\.|[^"\\])*"|true|false|null|[,:]`)

// python returns JSON as a Python literal.
func python(value string) string {
	words := strings.NewReplacer("true", "True", "false", "False", "null", "None", ",", ", ", ":", ": ")
	return jsonWord.ReplaceAllStringFunc(value, func(word string) string {
		if word[0] == '"' {
			return word
		}
		return words.Replace(word)
	})
}
