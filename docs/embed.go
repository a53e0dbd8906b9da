// Package docs holds the manual, so that the site can serve it.
package docs

import "embed"

// Pages holds the manual's pages as Markdown, by their paths in this folder.
//
//go:embed *.md */*.md
var Pages embed.FS
