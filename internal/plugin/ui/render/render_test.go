package render

import (
	"fmt"
	"strings"
	"testing"
)

// outline writes each element as tag(content), with its target in braces.
func outline(nodes []Node) string {
	var text strings.Builder
	for _, node := range nodes {
		if target := node.URL + node.File; target != "" {
			node.Tag += "{" + target + "}"
		}
		if node.Tag == "" {
			text.WriteString(node.Text)
		} else {
			fmt.Fprintf(&text, "%s(%s%s)", node.Tag, node.Text, outline(node.Children))
		}
	}
	return text.String()
}

func TestMarkdown(t *testing.T) {
	deep, brackets := strings.Repeat("> ", 100)+"x", strings.Repeat("[a](", 5000)
	for source, want := range map[string]string{
		"## A *b* **c** `d&amp;` &amp; \\*":                      "h2(A em(b) strong(c) code(d&amp;) & *)",
		"- [x] one\n- ~~two~~":                                   "ul(li(☑ one)li(del(two)))",
		"|a|b|\n|-|-:|\n|1|2|":                                   "table(tr(th(a)th(b))tr(td(1)td(2)))",
		"```go\n<b>\n```":                                        "pre(<b>\n)",
		"a <img src=x onerror=y> b\n\n<script>\nz\n</script>":    "p(a <img src=x onerror=y> b)pre(<script>\nz\n</script>)",
		"[a](https://a.example/?x=1&amp;y) [b](../b.md#top)":     "p(a{https://a.example/?x=1&y}(a) a{b.md}(b))",
		"[a](javascript:x) [b](JAVA&#83;CRIPT:x) [c](//c) <x:y>": "p(a b c <x:y>)",
		"![p](p.png) ![q](https://a.example/q.png)":              "p(img{docs/p.png}(p) a{https://a.example/q.png}(q))",
		deep:     "pre(" + deep + ")",
		brackets: "pre(" + brackets + ")",
	} {
		if got := outline(Markdown([]byte(source), "docs")); got != want {
			t.Errorf("%.80q gives %.200q, want %.200q", source, got, want)
		}
	}
}

func TestATableOfShortRowsIsNotFilledIn(t *testing.T) {
	source := []byte(strings.Repeat("|a", 300) + "\n" + strings.Repeat("|-", 300) + "\n" + strings.Repeat("x\n", 3000))
	var got []Node
	if made := testing.AllocsPerRun(1, func() { got = Markdown(source, "") }); made > 100 || got[0].Tag != "pre" {
		t.Errorf("got a %s with %v allocations", got[0].Tag, made)
	}
}

func TestSeparated(t *testing.T) {
	if got := fmt.Sprintf("%v", Separated([]byte("\ufeffa,\"b,c\"\n1\n2,3"), ',', true)); got != "{[[a b,c] [1]] true}" {
		t.Errorf("got %s", got)
	}
	if got := Separated([]byte(strings.Repeat("a\tb\n", 5000)), '\t', false); len(got.Rows) != maxCells/2 || !got.Partial {
		t.Errorf("got %d rows, partial: %v", len(got.Rows), got.Partial)
	}
}

func TestSelfContained(t *testing.T) {
	const rest = `<script>"<img src=a.png>"</script><IMG src="https://a.example/a.png"><img src=gone.png><a href=a.png>x</a`
	got := SelfContained([]byte(`<img alt=A src="../a.png">`+rest), "site", func(file string) []byte { return map[string][]byte{"a.png": []byte("png")}[file] })
	if want := `<img alt="A" src="data:image/png;base64,cG5n">` + rest; got != want {
		t.Errorf("got %s", got)
	}
}
