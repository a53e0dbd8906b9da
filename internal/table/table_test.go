package table

import (
	"strings"
	"testing"
)

func TestUsersTextStaysTextInEveryFormat(t *testing.T) {
	sample := New("name", "elo")
	sample.Add(Link{"=蛇|<b>\x1b\n", `?a="1"`}, -3.5)
	sample.Add("bo", nil)
	for format, want := range map[Format]string{
		Text:     "name           elo\n=蛇|<b>\\x1b   -3.5\nbo\n",
		CSV:      "name,elo\n'=蛇|<b>\\x1b ,-3.5\nbo,\n",
		Markdown: "| name | elo |\n| --- | ---: |\n| =蛇\\|\\<b\\>\\\\x1b  | -3.5 |\n| bo |  |\n",
		JSON:     `[{"elo":-3.5,"name":"=蛇|\u003cb\u003e\u001b\n"},{"elo":null,"name":"bo"}]` + "\n",
	} {
		var out strings.Builder
		if err := sample.Write(&out, format); err != nil || out.String() != want {
			t.Errorf("%s: got %q, %v; want %q", format, out.String(), err, want)
		}
	}
	const cell = `<td class="name"><a href="?a=&#34;1&#34;"><bdi>=蛇|&lt;b&gt;`
	if got := string(sample.HTML()); !strings.Contains(got, cell) || !strings.Contains(got, `<td class="num">-3.5</td>`) {
		t.Errorf("HTML: got %s", got)
	}
}
