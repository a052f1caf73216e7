package render

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"mime"
	"path"
	"strings"

	"golang.org/x/net/html"
)

// references names the attribute by which an element loads a file.
var references = map[string]string{"img": "src", "script": "src", "link": "href"}

// SelfContained puts into an HTML document the pictures, scripts and style sheets that it names by relative paths,
// since a sandbox may load nothing. read returns a file of the workspace, or nil to leave it out.
func SelfContained(document []byte, folder string, read func(file string) []byte) string {
	var whole strings.Builder
	for tokens := html.NewTokenizer(bytes.NewReader(document)); ; {
		kind := tokens.Next()
		raw := string(tokens.Raw())
		if kind == html.StartTagToken || kind == html.SelfClosingTagToken {
			raw = cmp.Or(embedded(tokens.Token(), folder, read), raw)
		}
		if whole.WriteString(raw); kind == html.ErrorToken {
			return whole.String()
		}
	}
}

// embedded returns a tag with its file as a data URL, or "" if it has none.
func embedded(tag html.Token, folder string, read func(file string) []byte) string {
	for i, attribute := range tag.Attr {
		if file := relativeFile(folder, attribute.Val); attribute.Key == references[tag.Data] && file != "" {
			if data := read(file); data != nil {
				tag.Attr[i].Val = "data:" + strings.ReplaceAll(mime.TypeByExtension(path.Ext(file)), " ", "") + ";base64," + base64.StdEncoding.EncodeToString(data)
				return tag.String()
			}
		}
	}
	return ""
}
