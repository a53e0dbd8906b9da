package contest

import (
	"net/http"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/botarena/botarena/internal/refusal"
	"github.com/botarena/botarena/leaderboard"
	"github.com/botarena/botarena/runner/config"
)

func newAccount(c leaderboard.Contest, name string) (leaderboard.Account, error) {
	name = strings.Join(strings.Fields(withoutInvisible(name)), " ")
	account := leaderboard.Account{Name: name, Folded: config.Fold(name)}
	const advice = "Choose another."
	switch err := config.CheckName(name); {
	case utf8.RuneCountInString(name) > MaxName:
		return account, refusal.New(http.StatusBadRequest, advice, "The name %.50q has more than %d characters", name, MaxName)
	case err != nil:
		return account, refusal.New(http.StatusBadRequest, advice, "That name cannot be used: %v", err)
	case !strings.ContainsFunc(name, func(r rune) bool { return unicode.In(r, unicode.L, unicode.N, unicode.P, unicode.S) }):
		return account, refusal.New(http.StatusBadRequest, advice, "That name has nothing that can be read")
	case strings.IndexAny(name, "=+-@") == 0:
		return account, refusal.New(http.StatusBadRequest, advice, "A spreadsheet would take the name %q for a formula", name)
	case slices.Contains(c.Reserved, account.Folded), strings.HasSuffix(account.Folded, leaderboard.InPerson), strings.HasSuffix(account.Folded, leaderboard.Removed):
		return account, refusal.New(http.StatusConflict, advice, "The name %q is reserved", name)
	}
	return account, nil
}

// withoutInvisible drops the characters that show as nothing, with which two names could
// look the same. A joiner or a variation selector stays after a character that it can change.
func withoutInvisible(name string) string {
	if !utf8.ValidString(name) {
		return name
	}
	const blankBraille = '\u2800'
	var last rune
	return strings.Map(func(r rune) rune {
		shapes := unicode.In(r, unicode.Join_Control, unicode.Variation_Selector)
		invisible := shapes || r == blankBraille || unicode.In(r, unicode.Cf, unicode.Other_Default_Ignorable_Code_Point)
		if invisible && (!shapes || last <= unicode.MaxASCII || unicode.Is(unicode.Latin, last)) {
			return -1
		}
		last = r
		return r
	}, name)
}
