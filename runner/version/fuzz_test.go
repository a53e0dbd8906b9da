package version_test

import (
	"strings"
	"testing"
)

// FuzzScript builds a launcher from pieces of shell, none of which leads out of its folder.
// Whatever it says, it is part of the version, which survives a move.
func FuzzScript(f *testing.F) {
	pieces := strings.Split(" |\n|;|&&|(|)|\"|'|\\|`|$(|${x}|$0|#|>|<|=|,|cd |sh |-c |python3 |-m |go run |tee |--log |run.sh|bot.py|lib|lib/util.py|data.txt", "|")
	f.Add([]byte{16, 28, 3, 19, 27, 0, 14, 30})
	f.Add([]byte{19, 20, 6, 19, 26, 6, 1, 10, 9})
	f.Fuzz(func(t *testing.T, picks []byte) {
		var script strings.Builder
		for _, pick := range picks[:min(len(picks), 200)] {
			script.WriteString(pieces[int(pick)%len(pieces)])
		}
		files, bot := empty("bot.py lib/util.py data.txt", tree{"start.sh": script.String(), "run.sh": "sh start.sh"}), command(t, "sh start.sh")
		here, there := first(t, plan(write(t, t.TempDir(), files), bot)), first(t, plan(write(t, t.TempDir(), files), bot))
		if here.Files["start.sh"] == "" || here.Hash() != there.Hash() {
			t.Errorf("%q gives %v, and elsewhere %v", &script, here.Files, there.Files)
		}
	})
}
