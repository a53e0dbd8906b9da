package manual_test

import (
	"io/fs"
	"path"
	"regexp"
	"strings"
	"testing"

	"github.com/botarena/botarena/docs"
	"github.com/botarena/botarena/internal/manual"
	"github.com/botarena/botarena/internal/testgame"
	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/rules/builtin"
)

func TestEveryLinkOfEveryPageLeadsToAPageAndAHeading(t *testing.T) {
	links, checked := regexp.MustCompile(`href="([^":#]*)(?:#([^"]*))?"`), 0
	err := fs.WalkDir(docs.Pages, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		page, err := manual.Open(name)
		if page.Title == "" || strings.Contains(string(page.Body), " style=") {
			t.Errorf("%s has the title %q, or a style that the site would block", name, page.Title)
		}
		for _, link := range links.FindAllStringSubmatch(string(page.Body), -1) {
			target := page
			if link[1] != "" {
				target, _ = manual.Open(path.Join(path.Dir(name), link[1]))
			}
			checked++
			if target.Title == "" || link[2] != "" && !strings.Contains(string(target.Body), `id="`+link[2]+`"`) {
				t.Errorf("%s: %s leads nowhere", name, link[0])
			}
		}
		return err
	})
	if err != nil || checked == 0 {
		t.Fatalf("%d links checked: %v", checked, err)
	}
}

func TestEachBuiltInGameBringsItsPageOfTheManual(t *testing.T) {
	for _, game := range builtin.Games() {
		own, err := manual.OpenGame(game.Info(), nil)
		if published, _ := manual.Open(manual.GamePage(game.Info().Name)); err != nil || own != published {
			t.Errorf("%s has the page %q, %v", game.Info().Name, own.Title, err)
		}
	}
}

func TestAnyOtherGameHasAPage(t *testing.T) {
	variant, _ := testgame.Claim.Configure(rules.Settings{})
	for own, want := range map[string]string{"": "{&quot;cell&quot;:6}", "Take a cell.": "<p>Take a cell.", "\ufeff# claim\r\n\r\n*Go*": "<p><em>Go"} {
		game := testgame.Claim.Info()
		game.Assets.Manual = own
		page, err := manual.OpenGame(game, variant)
		if err != nil || page.Title != "claim" || !strings.Contains(string(page.Body), want) || strings.Contains(string(page.Body), "<h1") {
			t.Errorf("%q gave %+v, %v", own, page, err)
		}
	}
}

func TestAnOrganisersTextRunsNoScript(t *testing.T) {
	html := string(manual.Render("**Hello** <script>a</script> [b](javascript:c)"))
	if !strings.Contains(html, "<strong>Hello") || strings.Contains(html, "<script") || strings.Contains(html, "javascript:") {
		t.Errorf("got %s", html)
	}
}
