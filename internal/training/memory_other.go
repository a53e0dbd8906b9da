//go:build !unix

package training

import "errors"

// MapFile fails, since this system cannot hand a file to a child by its number.
func MapFile(int, int) ([]byte, error) {
	return nil, errors.New("training needs Linux or macOS; on Windows, use WSL")
}
