package config

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/botarena/botarena/rules/builtin"
)

func TestListsAndGlobsMakeVariantsOrSayWhyNot(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "cup [1]")
	const board = "7 5\n#######\n#1   2#\n#     #\n#     #\n#######\n"
	_ = os.MkdirAll(filepath.Join(dir, "maps"), 0o700)
	for _, name := range []string{"a.txt", "b.txt", ".c.txt"} {
		if err := os.WriteFile(filepath.Join(dir, "maps", name), []byte(board), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for lines, want := range map[string]string{
		`map = "maps/*.txt"`:                            "20 map[map:maps/a.txt] map[map:maps/b.txt]",
		`width = [9, 11, 13]`:                           "24 map[width:9] map[width:11] map[width:13]",
		`players = [3]`:                                 "30",
		`map = "maps/*.map"`:                            "matches nothing",
		`map = ["maps/a.txt", "maps/*"]`:                "maps/a.txt is listed twice",
		`map = ["maps/a.txt", "maps/z.txt"]`:            "cannot read",
		`width = [9, 1]`:                                "(with width = 1)",
		`width = []`:                                    "the list is empty",
		`width = [9, "x"]`:                              "must be a whole number",
		`players = [2, "3"]`:                            "a list holds whole numbers",
		`players = [2, 4]`:                              "needs 4 bots",
		"players = [4, 6]\nteams = 2":                   "teams need the same seats",
		"players = [2, 3]\n[format]\nkind = \"swiss\"":  "tables of one size",
		"players = [2, 3]\n[format]\nkind = \"ladder\"": "tables of one size",
	} {
		path := filepath.Join(dir, "cup.toml")
		text := "[game]\nname = \"tron\"\n" + lines + "\n[[bot]]\nbuiltin = \"random\"\n[[bot]]\nbuiltin = \"greedy\"\n[[bot]]\nbuiltin = \"strong\"\n"
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		tournament, err := Load(path, builtin.Games())
		got := fmt.Sprint(err)
		if err == nil {
			plan, _ := tournament.Check()
			got = fmt.Sprint(plan.Format.Games)
			for _, variant := range plan.Variants {
				got += fmt.Sprint(" ", variant.Choices)
			}
		}
		if got != want && (err == nil || !strings.Contains(got, want)) {
			t.Errorf("%s gave %s, want %s", lines, got, want)
		}
	}
}

func TestAnOptionsOwnListIsNotSpread(t *testing.T) {
	for _, c := range []struct {
		value, option any
		want          bool
	}{
		{[]any{1, 2}, 0, true}, {[]any{1, 2}, []int{}, false}, {[]any{}, []int{}, false}, {[]any{1, 2}, [2]int{}, false},
		{[]any{[]any{}, []any{1}}, []int{}, true}, {[]any{[]any{1, 2}}, [][2]int{}, false}, {[]any{[]any{1}}, []any{}, false},
	} {
		if got := exceeds(c.value, reflect.TypeOf(c.option)); got != c.want {
			t.Errorf("%v for a %T: spread is %v", c.value, c.option, got)
		}
	}
}
