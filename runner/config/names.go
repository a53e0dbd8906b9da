package config

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

const maxNameLength = 64

// CheckName says what is wrong with the name of a bot or a tournament. A tournament's
// name must also have no "/" or "@", which [Tournament.Check] sees to.
func CheckName(name string) error {
	switch length := utf8.RuneCountInString(name); {
	case name == "":
		return errors.New("the name is empty; write one")
	case length > maxNameLength:
		return fmt.Errorf("it has %d characters; shorten it to %d", length, maxNameLength)
	case !utf8.ValidString(name):
		return fmt.Errorf("%q is not valid text; write it in UTF-8", name)
	case strings.ContainsFunc(name, isControl):
		return fmt.Errorf("%q has a control character; remove it", name)
	case strings.TrimSpace(name) != name:
		return fmt.Errorf("%q starts or ends with a space; remove it", name)
	}
	return nil
}

func isControl(r rune) bool {
	return unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp, unicode.Bidi_Control)
}

// Fold gives the same text for names that a reader would take to be the same.
func Fold(name string) string { return norm.NFC.String(cases.Fold().String(name)) }

// choose returns the choice that a value names, in any letter case.
func choose(what, value string, choices []string) (string, error) {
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

// nearest returns the choice that a word is most likely a slip for, or "" if none is close.
func nearest(word string, choices []string) string {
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
