// Package render prepares a step's text for the page. It returns data and never markup, except from
// SelfContained, whose result is only for a sandbox.
package render

import (
	"fmt"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	gfm "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// Past these, Markdown is shown as it is written.
const (
	maxNodes = 20_000
	maxDepth = 40
	// maxLineMarks bounds the brackets and quote marks of a line, with whose square the parser's work can grow.
	maxLineMarks = 2000
	// maxFilledCells bounds what the parser may make of tables, in which it fills each short row to the header's width.
	maxFilledCells = 10 * maxNodes
)

// Node is an element, or text if it has no Tag.
type Node struct {
	Tag  string `json:"tag,omitempty"`
	Text string `json:"text,omitempty"`
	// URL is where a link leads outside. File is the path in the workspace of a link or a picture.
	URL  string `json:"url,omitempty"`
	File string `json:"file,omitempty"`
	// Align is that of a table's cell, and Start the first number of a list.
	Align    string `json:"align,omitempty"`
	Start    int    `json:"start,omitempty"`
	Children []Node `json:"children,omitempty"`
}

var tags = map[ast.NodeKind]string{
	ast.KindParagraph: "p", ast.KindBlockquote: "blockquote", ast.KindListItem: "li", ast.KindThematicBreak: "hr", ast.KindCodeSpan: "code",
	gfm.KindStrikethrough: "del", gfm.KindTable: "table", gfm.KindTableHeader: "tr", gfm.KindTableRow: "tr",
}

// Markdown reads GitHub's dialect. HTML in it stays text. Relative links start from a folder of the workspace.
func Markdown(source []byte, folder string) []Node {
	asWritten := []Node{{Tag: "pre", Text: string(source)}}
	if costlyToParse(string(source)) {
		return asWritten
	}
	c := converter{source: source, folder: folder}
	nodes := c.children(goldmark.New(goldmark.WithExtensions(extension.GFM)).Parser().Parse(text.NewReader(source)), 0)
	if c.nodes > maxNodes {
		return asWritten
	}
	return nodes
}

func costlyToParse(source string) bool {
	columns, cells := 0, 0
	for line := range strings.Lines(source) {
		if columns = max(columns, strings.Count(line, "|")); strings.Trim(line, " \t\r\n") == "" { // a blank line ends a table
			columns = 0
		}
		if cells += columns; cells > maxFilledCells || strings.Count(line, "[")+strings.Count(line, ">") > maxLineMarks {
			return true
		}
	}
	return false
}

type converter struct {
	source []byte
	folder string
	nodes  int
}

func (c *converter) children(parent ast.Node, depth int) (nodes []Node) {
	if depth > maxDepth {
		c.nodes += maxNodes
	}
	for child := parent.FirstChild(); child != nil && c.nodes <= maxNodes; child = child.NextSibling() {
		c.nodes++
		nodes = append(nodes, c.convert(child, c.children(child, depth+1))...)
	}
	return nodes
}

func (c *converter) convert(from ast.Node, children []Node) []Node {
	node := Node{Tag: tags[from.Kind()], Children: children}
	switch from := from.(type) {
	case *ast.Text:
		return c.text(from)
	case *ast.String:
		node.Text = string(from.Value)
	case *ast.RawHTML:
		node.Text = string(from.Segments.Value(c.source))
	case *ast.HTMLBlock:
		if node.Tag, node.Text = "pre", string(from.Lines().Value(c.source)); from.HasClosure() {
			node.Text += string(from.ClosureLine.Value(c.source))
		}
	case *ast.CodeBlock, *ast.FencedCodeBlock:
		node.Tag, node.Text = "pre", string(from.Lines().Value(c.source))
	case *ast.Heading:
		node.Tag = fmt.Sprint("h", from.Level)
	case *ast.Emphasis:
		node.Tag = []string{"em", "strong"}[from.Level-1]
	case *ast.List:
		if node.Tag = "ul"; from.IsOrdered() {
			node.Tag, node.Start = "ol", from.Start
		}
	case *ast.Link:
		node = c.link(unescape(from.Destination), children)
	case *ast.AutoLink:
		node = c.autoLink(from)
	case *ast.Image:
		if node = c.link(unescape(from.Destination), children); node.File != "" { // the page loads nothing from outside
			node.Tag = "img"
		}
	case *gfm.TaskCheckBox:
		node.Text = map[bool]string{false: "☐ ", true: "☑ "}[from.IsChecked]
	case *gfm.TableCell:
		if node.Tag, node.Align = "td", from.Alignment.String(); from.Parent().Kind() == gfm.KindTableHeader {
			node.Tag = "th"
		}
	}
	if node.Tag == "" && node.Text == "" {
		return children
	}
	return []Node{node}
}

func (c *converter) text(from *ast.Text) []Node {
	node := Node{Text: string(from.Value(c.source))}
	if !from.IsRaw() {
		node.Text = unescape(from.Value(c.source))
	}
	if from.HardLineBreak() {
		return []Node{node, {Tag: "br"}}
	} else if from.SoftLineBreak() {
		node.Text += "\n"
	}
	return []Node{node}
}

func unescape(written []byte) string {
	return string(util.UnescapePunctuations(util.ResolveNumericReferences(util.ResolveEntityNames(written))))
}

func (c *converter) autoLink(from *ast.AutoLink) Node {
	label := Node{Text: string(from.Label(c.source))}
	if node := c.link(string(from.URL(c.source)), []Node{label}); node.URL != "" {
		return node
	}
	return label
}

// link returns the zero Node for a destination that is neither a web or mail address nor a relative path.
func (c *converter) link(destination string, children []Node) Node {
	if file := relativeFile(c.folder, destination); file != "" {
		return Node{Tag: "a", File: file, Children: children}
	}
	if address, err := url.Parse(destination); err == nil && slices.Contains([]string{"http", "https", "mailto"}, address.Scheme) {
		if len(children) == 0 {
			children = []Node{{Text: destination}}
		}
		return Node{Tag: "a", URL: address.String(), Children: children}
	}
	return Node{}
}

// relativeFile returns the path in the workspace to which a reference leads from a folder, or "" if it leads elsewhere.
func relativeFile(folder, reference string) string {
	address, err := url.Parse(reference)
	if err != nil || address.Scheme != "" || address.Host != "" || address.Path == "" || path.IsAbs(address.Path) {
		return ""
	}
	return path.Join("/", folder, address.Path)[1:]
}
