//go:build linux

package cli

import (
	"fmt"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/botarena/botarena/internal/testenv"
)

// snippetScope is what the manual's Go may use without declaring it.
const snippetScope = `
var (
	ctx        context.Context
	games      []rules.Ruleset
	ledger     *leaderboard.Ledger
	mux        *http.ServeMux
	path, url  string
	tournament config.Tournament
	Nim        *rules.Game[struct{}, struct{}, struct{}]
)
`

func TestTheManualsGoCompiles(t *testing.T) {
	if testing.Short() {
		t.Skip("runs the compiler")
	}
	imports, exports := compiledPackages(t)
	files := token.NewFileSet()
	compiled := importer.ForCompiler(files, "gc", func(path string) (io.ReadCloser, error) { return os.Open(exports[path]) })
	for _, b := range blocksIn(t, "go") {
		source := "//line " + b.place + "\n\n" + b.text
		if !regexp.MustCompile(`^(func|type) `).MatchString(b.text) {
			source = "func _() error {\n" + source + "return nil }"
		}
		file, err := parser.ParseFile(files, "", "package snippet\n"+imports+snippetScope+source, 0)
		if err != nil {
			t.Error(err)
			continue
		}
		checker := types.Config{Importer: compiled, Error: func(err error) {
			if !strings.Contains(err.Error(), "and not used") {
				t.Error(err)
			}
		}}
		_, _ = checker.Check("snippet", files, []*ast.File{file}, nil)
	}
}

// compiledPackages returns imports of the public packages, and where the compiler has put each one's types.
// Of two with the same name, the first is meant.
func compiledPackages(t *testing.T) (imports string, exports map[string]string) {
	list := exec.Command("go", "list", "-export", "-f", "{{if .GoFiles}}{{.ImportPath}} {{.Export}}{{end}}",
		"./rules/...", "./arena/...", "./leaderboard/...", "./runner/...", "./cmd/cli", "context", "fmt", "log", "net/http", "os", "testing", "time")
	list.Dir, list.Stderr = testenv.Root(t), os.Stderr
	output, err := list.Output()
	if err != nil {
		t.Fatal(err)
	}
	exports = map[string]string{}
	for line := range strings.Lines(string(output)) {
		importPath, export, _ := strings.Cut(strings.TrimSpace(line), " ")
		if !strings.Contains(importPath, "/internal/") && !strings.Contains(imports, "/"+path.Base(importPath)+`"`) {
			imports += fmt.Sprintf("import %q\n", importPath)
			exports[importPath] = export
		}
	}
	return imports, exports
}

// checkGoCommand stands in for a go command, which CI runs anyway: the folders must exist, and -run must match a test.
func checkGoCommand(t *testing.T, line string) {
	for _, dir := range regexp.MustCompile(` \./([\w/]*)`).FindAllStringSubmatch(line, -1) {
		dir := filepath.Join(testenv.Root(t), dir[1])
		if _, err := os.Stat(dir); err != nil {
			t.Errorf("%s: %v", line, err)
		}
		run := regexp.MustCompile(`-run '?(\w[\w|]*)`).FindStringSubmatch(line)
		if run == nil {
			continue
		}
		for name := range strings.SplitSeq(run[1], "|") {
			if exec.Command("grep", "-rqE", `^func (Test\w*)?`+name, dir).Run() != nil {
				t.Errorf("%s: no test matches %s", line, name)
			}
		}
	}
}
