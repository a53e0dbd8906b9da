package dialect

import (
	"bufio"
	"bytes"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
)

// movesIn returns what a dialect makes of a bot's output, however that is cut into reads. A bad reply is "".
func movesIn(d Dialect, output []byte) (moves []string) {
	replies := bufio.NewScanner(iotest.HalfReader(bytes.NewReader(output)))
	replies.Buffer(make([]byte, 2), len(output)+2)
	replies.Split(d.split)
	for replies.Scan() {
		if dir, err := d.move(replies.Bytes()); err == nil {
			moves = append(moves, dir.String())
		} else {
			moves = append(moves, "")
		}
	}
	return moves
}

func FuzzCodinGameOutput(f *testing.F) {
	f.Add([]byte("\ufeffUP\r\n  left a message\nUPPER\n\nnone\nRIGHT"))
	move := regexp.MustCompile(`^\x{feff}?[\s\v\x{85}\pZ]*((?i)up|down|left|right)([\s\v\x{85}\pZ]|$)`)
	f.Fuzz(func(t *testing.T, output []byte) {
		var want []string
		for line := range strings.Lines(string(output)) {
			found := append(move.FindStringSubmatch(line), "", "")
			want = append(want, strings.ToLower(found[1]))
		}
		if got := movesIn(codinGame(), output); !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	})
}

func Fuzz2010Output(f *testing.F) {
	f.Add([]byte("1\r\n2go 0534\xff"))
	f.Fuzz(func(t *testing.T, output []byte) {
		var want []string
		for _, digit := range output {
			if move, ok := map[byte]string{'1': "up", '2': "right", '3': "down", '4': "left"}[digit]; ok {
				want = append(want, move)
			}
		}
		if got := movesIn(google2010(), output); !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	})
}
