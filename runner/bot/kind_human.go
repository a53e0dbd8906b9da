package bot

import (
	"strings"

	"github.com/botarena/botarena/rules"
)

// KindHuman is a person, who joins by a link.
const KindHuman = "human"

func init() {
	register(kind{
		name: KindHuman,
		is:   func(s *Spec) bool { return s.Human },
		parse: func(word string, _ rules.Info) (Spec, bool, error) {
			return Spec{Name: "you", Human: true}, strings.EqualFold(word, KindHuman), nil
		},
		open:     openGuest,
		whyLocal: guestIsLocal,
	})
}
