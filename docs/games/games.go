// Package games holds the built-in games' pages of the manual, for those games' assets.
package games

import "embed"

//go:embed *.md
var pages embed.FS

// Page returns a game's page as Markdown, or "".
func Page(game string) string {
	page, _ := pages.ReadFile(game + ".md")
	return string(page)
}
