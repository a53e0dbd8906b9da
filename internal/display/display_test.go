package display

import "testing"

func TestATerminalObeysNothingInALog(t *testing.T) {
	if got := Printable("a\x1b[2J\tb\r\nc\rd\u009b\u202e\xff é"); got != "a\\x1b[2J\tb\nc\\rd\\u009b\\u202e\ufffd é" {
		t.Errorf("got %q", got)
	}
}
