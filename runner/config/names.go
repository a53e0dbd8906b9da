package config

import (
	"errors"
	"fmt"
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
