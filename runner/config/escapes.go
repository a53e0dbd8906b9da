package config

import (
	"fmt"
	"regexp"
	"strings"
)

var (
	// pathKey matches a key that holds paths, or an item of one.
	pathKey = regexp.MustCompile(`^(bot\[\d+\]|game)\.(command|build|program|referee|dir|files|wasm|glob)(\[\d+\])?$`)
	// writtenWord matches a word of a command inside TOML's double quotes.
	writtenWord = regexp.MustCompile(`'[^']*'|\\".*?\\"|\S+`)
	// escape matches a control character's escape, where a file's name could go on after it.
	escape = regexp.MustCompile(`(\\[befnrt])[\pL\pN_./\\-]`)
	// pathLike tells a path from a script, in which \n is meant.
	pathLike = regexp.MustCompile(`^[^\s();]*$|\\[^\s();]*\.\w+['"\\]*$`)
)

// checkEscapes refuses a string such as "bots\new.py", in which TOML reads \n as a line break.
// It is given the string as the file has it, with its quotes.
func checkEscapes(key, written string) error {
	if !strings.HasPrefix(written, `"`) || !strings.Contains(written, `\`) || !pathKey.MatchString(key) {
		return nil
	}
	text := strings.ReplaceAll(written[1:len(written)-1], `\\`, "/")
	words := []string{text}
	if !strings.HasSuffix(key, "]") {
		words = writtenWord.FindAllString(text, -1)
	}
	for _, word := range words {
		if found := escape.FindStringSubmatch(word); found != nil && pathLike.MatchString(word) {
			return fmt.Errorf("in double quotes, TOML reads the %s of %.60s as a control character; use forward slashes, or 'single quotes' round the whole value", found[1], word)
		}
	}
	return nil
}
