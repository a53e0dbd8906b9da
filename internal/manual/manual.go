// Package manual renders the manual's pages, and other Markdown, as HTML.
package manual

import (
	"bytes"
	"html/template"
	"io/fs"
	"net/url"
	"path"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"

	"github.com/botarena/botarena/docs"
)

// ProtocolPage is the path of the page on the bot protocol.
const ProtocolPage = "protocol.md"

// By default, goldmark leaves out raw HTML and links that would run a script.
var markdown = goldmark.New(
	goldmark.WithParserOptions(parser.WithAutoHeadingID()),
	// The site's pages may have no style attributes.
	goldmark.WithExtensions(extension.Linkify, extension.NewTable(extension.WithTableCellAlignMethod(extension.TableCellAlignAttribute))),
)

func exists(name string) bool {
	_, err := fs.Stat(docs.Pages, name)
	return err == nil
}

// Page is a page of the manual. Body lacks the title.
type Page struct {
	Title string
	Body  template.HTML
}

// Open renders the page at a path such as "from/referees.md". Its links are relative, so they
// work wherever all pages are served by their paths. An error means that there is no such page.
func Open(name string) (Page, error) {
	source, err := docs.Pages.ReadFile(name)
	if err != nil {
		return Page{}, err
	}
	return parse(name, source), nil
}

// parse renders a page, and takes its title from a heading on the first line.
func parse(name string, body []byte) Page {
	var title []byte
	body = bytes.TrimPrefix(body, []byte("\ufeff"))
	if bytes.HasPrefix(body, []byte("# ")) {
		title, body, _ = bytes.Cut(body, []byte("\n"))
	}
	tree := markdown.Parser().Parse(text.NewReader(body))
	for _, link := range linksOutside(tree, name) {
		for link.HasChildren() {
			link.Parent().InsertBefore(link.Parent(), link, link.FirstChild())
		}
		link.Parent().RemoveChild(link.Parent(), link)
	}
	return Page{strings.Trim(string(title), "# \r"), render(tree, body)}
}

// linksOutside returns a page's links to files of the repository that are not served.
func linksOutside(tree ast.Node, page string) (links []ast.Node) {
	_ = ast.Walk(tree, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if link, ok := node.(*ast.Link); ok && entering {
			target, err := url.Parse(string(link.Destination))
			if err == nil && !target.IsAbs() && target.Path != "" && (path.Ext(target.Path) != ".md" || !exists(path.Join(path.Dir(page), target.Path))) {
				links = append(links, link)
			}
		}
		return ast.WalkContinue, nil
	})
	return links
}

// Render returns Markdown as HTML that is safe to put in a page.
func Render(source string) template.HTML {
	return render(markdown.Parser().Parse(text.NewReader([]byte(source))), []byte(source))
}

func render(tree ast.Node, source []byte) template.HTML {
	var html strings.Builder
	_ = markdown.Renderer().Render(&html, source, tree) // writing to a builder cannot fail
	return template.HTML(html.String())
}
