package config

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/botarena/botarena/internal/folder"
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
func (t Tournament) Path(name string) string { return folder.Resolve(t.Dir, name) }
