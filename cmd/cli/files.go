package cli

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
)

// writeNewFile never overwrites, and leaves no half of a file.
func writeNewFile(name string, write func(io.Writer) error) error {
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if errors.Is(err, fs.ErrExist) {
		return errExists(name)
	} else if err != nil {
		return err
	}
	if err := errors.Join(write(file), file.Close()); err != nil {
		return errors.Join(err, os.Remove(name))
	}
	return nil
}

func errExists(name string) error {
	return fmt.Errorf("%s already exists; remove it or choose another name", name)
}

// writeNewFiles writes nothing if any of the files exists with other contents. It says which it wrote.
func writeNewFiles(cmd *cobra.Command, files map[string][]byte) error {
	var missing []string
	for _, path := range slices.Sorted(maps.Keys(files)) {
		present, err := os.ReadFile(path)
		if errors.Is(err, fs.ErrNotExist) {
			missing = append(missing, path)
		} else if !bytes.Equal(present, files[path]) {
			return fmt.Errorf("%s already exists, so nothing was written; move it, or use an empty folder", path)
		}
	}
	for _, path := range missing {
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			return err
		}
		if err := writeNewFile(path, func(w io.Writer) error { _, err := w.Write(files[path]); return err }); err != nil {
			return err
		}
	}
	if len(missing) > 0 {
		say(cmd, "Wrote %s", strings.Join(missing, ", "))
	}
	return nil
}

// readFile decodes a file, and names it in any error.
func readFile[T any](name string, decode func(io.Reader) (T, error)) (value T, err error) {
	file, err := os.Open(name)
	if err != nil {
		return value, err
	}
	defer file.Close()
	if value, err = decode(file); err != nil {
		err = fmt.Errorf("%s: %w", name, err)
	}
	return value, err
}
