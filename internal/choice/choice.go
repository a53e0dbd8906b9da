// Package choice matches a word that a person typed against the words that are allowed.
package choice

import (
	"fmt"
	"slices"
	"strings"
)

// Choose returns the choice that a value names, in any letter case.
func Choose(what, value string, choices []string) (string, error) {
	if slices.Contains(choices, value) {
		return value, nil
	}
	for _, choice := range choices {
		if strings.EqualFold(choice, value) {
			return choice, nil
		}
	}
	if len(choices) == 0 {
		return "", fmt.Errorf("unknown %s %q; there are none to choose from", what, value)
	}
	return "", fmt.Errorf("unknown %s %q; use one of: %s", what, value, strings.Join(choices, ", "))
}

// Nearest returns the choice that a word is most likely a slip for, or "" if none is close.
func Nearest(word string, choices []string) string {
	word = strings.ToLower(word)
	best, least := "", min(1+len(word)/5, 3)+1
	for _, choice := range choices {
		if distance := editDistance(word, strings.ToLower(choice)); distance < least {
			best, least = choice, distance
		}
	}
	return best
}

// editDistance counts the bytes to insert, delete, replace or swap to turn a into b.
func editDistance(a, b string) int {
	older, above, row := make([]int, len(b)+1), make([]int, len(b)+1), make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		older, above, row = above, row, older
		row[0] = i + 1
		for j := range len(b) {
			row[j+1] = 1 + min(above[j], above[j+1], row[j])
			if a[i] == b[j] {
				row[j+1] = above[j]
			} else if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				row[j+1] = min(row[j+1], older[j-1]+1)
			}
		}
	}
	return row[len(b)]
}
