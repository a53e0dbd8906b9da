package config

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// maxFileSize is the limit for a config, and for a file that a game's option names.
const maxFileSize = 1 << 20

// readText returns the same text for a file however an editor saved it.
func readText(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", unreadable(err)
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, maxFileSize+1))
	if err != nil {
		return "", unreadable(err)
	}
	if len(data) > maxFileSize {
		return "", fmt.Errorf("the file is over the limit of %d MiB; check that it is the right one", maxFileSize>>20)
	}
	text, _, err := transform.String(unicode.BOMOverride(transform.Nop), string(data))
	return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text), err
}

// unreadable drops the path from an error, as the caller names the file.
func unreadable(err error) error {
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		err = failure.Err
	}
	return fmt.Errorf("%w; check the path", err)
}

// Path returns the path of a file that the tournament names.
func (t Tournament) Path(name string) string {
	if filepath.IsAbs(name) {
		return filepath.Clean(name)
	}
	return filepath.Join(t.Dir, name)
}

// Glob returns the files and folders that one item of a bot's Files matches. It is an
// error to match none.
func (t Tournament) Glob(pattern string) ([]string, error) {
	if pattern == "" {
		return nil, errors.New("it is empty; name a file, a folder or a glob")
	}
	if _, err := os.Stat(t.Path(pattern)); err == nil {
		return []string{t.Path(pattern)}, nil
	}
	if strings.Contains(pattern, "**") {
		return nil, fmt.Errorf("%q has **, which is not supported; name the folder, which counts with all that is under it", pattern)
	}
	// The folder's own name is no pattern.
	literal := Tournament{Dir: strings.NewReplacer("[", "[[]", "*", "[*]", "?", "[?]").Replace(t.Dir)}
	matches, err := filepath.Glob(literal.Path(pattern))
	if err != nil {
		return nil, fmt.Errorf("%q is not a valid glob; close each [ with a ]", pattern)
	}
	if len(matches) == 0 {
		return nil, fmt.Errorf("%q matches nothing in %s; correct it, or remove it", pattern, t.Dir)
	}
	return matches, nil
}
