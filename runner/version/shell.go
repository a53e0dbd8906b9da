package version

import (
	"regexp"
	"slices"
	"strings"
)

// maxScript is how much of a shell script is read for the files that it names.
const maxScript = 64 << 10

var (
	// expansion is a variable or a command's output. Before a slash it is taken to be the script's folder.
	expansion = regexp.MustCompile("\\$\\((?:[^()]|\\([^()]*\\))*\\)|`[^`]*`|\\$\\{[^}]*\\}|\\$\\w+")
	// shellToken is a comment, a redirection, the end of a command, or a word.
	shellToken = regexp.MustCompile(`#.*|>[>&|]?|<|[;&|()\n]|(?:"[^"]*"|'[^']*'|\\.|[^\s"'\\;&|()<>])+`)
	quoting    = regexp.MustCompile(`"([^"]*)"|'([^']*)'|\\(.)`)
)

// script reads shell code. It has only to find the words that are paths, so it is far
// looser than a shell.
func (r *reader) script(code string) {
	code = expansion.ReplaceAllString(strings.ReplaceAll(code, "\\\n", " "), "\x00")
	var words []string
	for _, token := range shellToken.FindAllString(code+"\n", -1) {
		switch {
		case token[0] == '#':
		case slices.Contains([]string{";", "&", "|", "(", ")", "\n"}, token):
			r.call(words)
			words = nil
		default:
			word := quoting.ReplaceAllString(token, "$1$2$3")
			words = append(words, strings.ReplaceAll(word, "\x00/", "./"))
		}
	}
}
