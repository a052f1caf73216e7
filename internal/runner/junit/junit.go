// Package junit reads the XML in which test tools report. It has no standard, so this takes each testcase
// element wherever it stands, and trusts no total that a file gives.
package junit

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"errors"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/reprise-dev/reprise/internal/protocol"
)

// Results holds the tests of the files that have been added.
type Results struct {
	Counts protocol.TestCounts
	// Failures holds the first protocol.MaxFailedTests.
	Failures []protocol.FailedTest
}

type testCase struct {
	Name     string    `xml:"name,attr"`
	Class    string    `xml:"classname,attr"`
	Failures []failure `xml:"failure"`
	Errors   []failure `xml:"error"`
	Skipped  *struct{} `xml:"skipped"`
}

type failure struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

// Add adds the tests of a file. With an error it has added those that come before the fault.
func (r *Results) Add(file []byte) error {
	decoder := xml.NewDecoder(bytes.NewReader(bytes.Map(allowedInXML, file)))
	decoder.CharsetReader = func(_ string, input io.Reader) (io.Reader, error) { return input, nil } // Map has made it UTF-8
	for isJUnit := false; ; {
		token, err := decoder.Token()
		switch {
		case errors.Is(err, io.EOF) && isJUnit:
			return nil
		case errors.Is(err, io.EOF):
			return errors.New("it has no testsuite or testcase")
		case err != nil:
			return err
		}
		start, _ := token.(xml.StartElement)
		isJUnit = isJUnit || slices.Contains([]string{"testsuites", "testsuite", "testcase"}, start.Name.Local)
		if start.Name.Local == "testcase" {
			var test testCase
			if err := decoder.DecodeElement(&test, &start); err != nil {
				return err
			}
			r.count(test)
		}
	}
}

// allowedInXML drops the control characters that tools copy from a test's output. An escape becomes its symbol, so
// that withoutColours can tell a colour code from text such as [5m].
func allowedInXML(r rune) rune {
	switch {
	case r == '\x1b':
		return '␛'
	case r < ' ' && r != '\t' && r != '\n' && r != '\r':
		return -1
	}
	return r
}

// colourCode also matches pytest's way to write an escape.
var colourCode = regexp.MustCompile(`(␛|#x1B)\[[0-9;]*m`)

func withoutColours(text string) string { return colourCode.ReplaceAllString(text, "") }

func (r *Results) count(test testCase) {
	switch failures := slices.Concat(test.Failures, test.Errors); {
	case len(failures) > 0:
		if r.Counts.Failed++; len(r.Failures) < protocol.MaxFailedTests {
			r.Failures = append(r.Failures, protocol.FailedTest{
				Class: test.Class, Name: cmp.Or(withoutColours(test.Name), "(no name)"), Message: withoutColours(failures[0].String()),
			})
		}
	case test.Skipped != nil:
		r.Counts.Skipped++
	default:
		r.Counts.Passed++
	}
}

func (f failure) String() string {
	if strings.Contains(f.Text, f.Message) {
		return strings.TrimSpace(f.Text)
	}
	return strings.TrimSpace(f.Message + "\n" + strings.TrimSpace(f.Text))
}
