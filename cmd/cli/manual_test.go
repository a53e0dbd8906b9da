//go:build linux

package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	"github.com/spf13/cobra"

	"github.com/botarena/botarena/internal/testenv"
	"github.com/botarena/botarena/rules/builtin"
)

// page is one Markdown file of the manual.
type page struct {
	path, text string
	blocks     []block
}

// block is a fenced block.
type block struct {
	// place is the page and the line, as an editor takes them.
	place, language, text string
	// notRun is set by a line "<!-- not run: REASON -->" just above.
	notRun bool
}

var fence = regexp.MustCompile("(?ms)^( *<!-- not run: [^\n]+ -->\n)? *```(\\w*)\n(.*?)^ *```$")

func readManual(t *testing.T) (pages []page) {
	root := os.DirFS(testenv.Root(t))
	for _, pattern := range []string{"*.md", "docs/*.md", "docs/*/*.md"} {
		paths, _ := fs.Glob(root, pattern)
		for _, path := range paths {
			text, err := fs.ReadFile(root, path)
			if err != nil {
				t.Fatal(err)
			}
			p := page{path: path, text: string(text)}
			for _, at := range fence.FindAllStringSubmatchIndex(p.text, -1) {
				p.blocks = append(p.blocks, block{
					place:    fmt.Sprint(path, ":", strings.Count(p.text[:at[6]], "\n")),
					language: p.text[at[4]:at[5]], text: p.text[at[6]:at[7]], notRun: at[2] >= 0,
				})
			}
			pages = append(pages, p)
		}
	}
	return pages
}

// blocksIn returns the manual's blocks in a language, of which there must be some.
func blocksIn(t *testing.T, language string) (blocks []block) {
	for _, p := range readManual(t) {
		blocks = append(blocks, slices.DeleteFunc(p.blocks, func(b block) bool { return b.language != language })...)
	}
	if len(blocks) == 0 {
		t.Fatalf("the manual has no block of %s", language)
	}
	return blocks
}

// commands returns the lines of shell in a block: all of a script, those after a prompt, or a service's command.
func (b block) commands() (lines []string) {
	pattern := map[string]string{"sh": `(?m)^ *([^#\s].*)`, "console": `(?m)^\$ (.*)`, "ini": `(?m)^ExecStart=\S*/(botarena .*)`}[b.language]
	if pattern == "" {
		return nil
	}
	for _, found := range regexp.MustCompile(pattern).FindAllStringSubmatch(strings.ReplaceAll(b.text, "\\\n", " "), -1) {
		lines = append(lines, shellComment.ReplaceAllString(found[1], ""))
	}
	return lines
}

// props returns what the manual takes for granted, and writes the files among it into a new folder.
func props(t *testing.T) (f folder, preparations map[string]string) {
	archive, err := txtar.ParseFile(filepath.Join(testenv.Root(t), "cmd/cli/testdata/manual/props.txtar"))
	if err != nil {
		t.Fatal(err)
	}
	f, preparations = folder{t, t.TempDir()}, map[string]string{}
	for _, file := range archive.Files {
		path := filepath.Join(f.dir, file.Name)
		if command, ok := strings.CutPrefix(file.Name, "before "); ok {
			preparations[command] = string(file.Data)
		} else if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, file.Data, 0o700)); err != nil {
			t.Fatal(err)
		}
	}
	return f, preparations
}

func TestTheManualsCommandsParseEvenIfTheyAreNotRun(t *testing.T) {
	for _, p := range readManual(t) {
		for _, b := range p.blocks {
			for _, line := range b.commands() {
				if strings.HasPrefix(line, "botarena ") {
					if err := parse(line); err != nil {
						t.Errorf("%s: %s: %v", b.place, line, err)
					}
				}
			}
		}
	}
}

// In a sentence, a command may lack its arguments, or have placeholders for them.
func TestTheManualsSentencesNameRealCommandsAndFlags(t *testing.T) {
	quoted := regexp.MustCompile(`"[^"]*"`)
	for _, p := range readManual(t) {
		for _, found := range regexp.MustCompile("`botarena ([a-z][^`]*)`").FindAllStringSubmatch(fence.ReplaceAllString(p.text, ""), -1) {
			root := rootCommand(builtin.Games())
			root.InitDefaultCompletionCmd()
			cmd, rest, err := root.Find(strings.Fields(quoted.ReplaceAllString(found[1], "COMMAND")))
			if err != nil {
				t.Errorf("%s: %v", p.path, err)
				continue
			}
			cmd.InitDefaultHelpFlag()
			for _, word := range rest {
				flag, isFlag := strings.CutPrefix(word, "--")
				if word == "--" {
					break
				} else if isFlag && cmd.Flag(flag) == nil || !isFlag && cmd.HasSubCommands() && word != strings.ToUpper(word) {
					t.Errorf("%s: %s has no %s", p.path, cmd.CommandPath(), word)
				}
			}
		}
	}
}

func TestTheManualNamesEveryCommandAndFlag(t *testing.T) {
	var manual string
	for _, p := range readManual(t) {
		if strings.HasPrefix(p.path, "docs/") {
			manual += p.text
		}
	}
	expect := func(cmd *cobra.Command, name string) {
		if !regexp.MustCompile("[` ]" + name + "[` ]").MatchString(manual) {
			t.Errorf("%s: add %s to docs/commands.md", cmd.CommandPath(), name)
		}
	}
	var walk func(*cobra.Command)
	walk = func(cmd *cobra.Command) {
		for _, flag := range regexp.MustCompile(`(?m)^ +(?:-\w, )?(--\S+)`).FindAllStringSubmatch(cmd.LocalFlags().FlagUsages(), -1) {
			expect(cmd, flag[1])
		}
		for _, sub := range cmd.Commands() {
			// A contest's page lists the commands of admin without that word.
			expect(cmd, strings.TrimPrefix(strings.TrimPrefix(sub.CommandPath(), "botarena "), "admin "))
			walk(sub)
		}
	}
	walk(rootCommand(builtin.Games()))
}

func TestTheManualsLinksLeadSomewhere(t *testing.T) {
	root := testenv.Root(t)
	for _, p := range readManual(t) {
		for _, link := range regexp.MustCompile(`\]\(([^)#:]*)(?:#([^)]+))?\)`).FindAllStringSubmatch(fence.ReplaceAllString(p.text, ""), -1) {
			target := filepath.Join(root, p.path)
			if link[1] != "" {
				target = filepath.Join(filepath.Dir(target), link[1])
			}
			if _, err := os.Stat(target); err != nil || link[2] != "" && !slices.Contains(anchors(target), link[2]) {
				t.Errorf("%s: %s leads nowhere", p.path, link[0][1:])
			}
		}
	}
}

// anchors returns the names that GitHub gives to a page's headings.
func anchors(path string) (names []string) {
	text, _ := os.ReadFile(path)
	for _, heading := range regexp.MustCompile(`(?m)^#+ (.*)`).FindAllStringSubmatch(strings.ToLower(string(text)), -1) {
		names = append(names, strings.ReplaceAll(regexp.MustCompile(`[^\w -]`).ReplaceAllString(heading[1], ""), " ", "-"))
	}
	return names
}

func TestTheManualsJSONIsValid(t *testing.T) {
	for _, b := range blocksIn(t, "json") {
		decoder, err := json.NewDecoder(strings.NewReader(b.text)), error(nil)
		for err == nil {
			err = decoder.Decode(new(any))
		}
		if !errors.Is(err, io.EOF) {
			t.Errorf("%s: %v", b.place, err)
		}
	}
}

func TestTheManualsConfigsLoad(t *testing.T) {
	testenv.Program(t, "python3")
	f, _ := props(t)
	for _, b := range blocksIn(t, "toml") {
		// Loading only looks for the programs, so any may stand in for Java.
		text := wholeConfig(strings.ReplaceAll(b.text, "java -jar", "sh"))
		if _, err := gameList(builtin.Games()).loadConfig(f.write("stand-ins/manual.toml", text)); err != nil {
			t.Errorf("%s: %v\n%s", b.place, err, text)
		}
	}
}

// wholeConfig adds what a part of a config lacks. Keys with no table are each a bot's.
func wholeConfig(part string) string {
	if !regexp.MustCompile(`(?m)^\[`).MatchString(part) {
		keys := part
		part = ""
		for key := range strings.Lines(keys) {
			if !strings.HasPrefix(key, "command") {
				key += "command = 'python3 bot.py'\n"
			}
			part += fmt.Sprintf("[[bot]]\nname = 'bot %d'\n%s", len(part), key)
		}
	}
	if strings.Contains(part, "[game]") && strings.Contains(part, "[[bot]]") {
		return part
	}
	if !strings.Contains(part, "[game]") {
		part += "[game]\nname = 'tron'\n"
	}
	if strings.Contains(part, "[contest") && !strings.Contains(part, "[format]") {
		part += "[format]\nkind = 'ladder'\n"
	}
	for i := range 16 {
		part += fmt.Sprintf("[[bot]]\nname = 'extra %d'\nbuiltin = 'random'\n", i)
	}
	return part
}
