package cli

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"
	"time"
	"unicode"

	"github.com/spf13/cobra"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/util/duration"
	"sigs.k8s.io/yaml"

	"github.com/reprise-dev/reprise/internal/core/expr"
	"github.com/reprise-dev/reprise/internal/core/graph"
	"github.com/reprise-dev/reprise/internal/core/phrase"
)

// escapingWriter escapes control characters, so that a run's text cannot control the terminal. Each write must
// hold whole characters.
type escapingWriter struct{ to io.Writer }

func (w escapingWriter) Write(text []byte) (int, error) {
	_, err := io.WriteString(w.to, escape(string(text)))
	return len(text), err
}

// escape spells control characters out, in a way that leaves JSON meaning the same.
func escape(text string) string {
	var escaped strings.Builder
	for _, r := range text {
		if r != '\n' && r != '\t' && unicode.In(r, unicode.Cc, unicode.Bidi_Control) {
			fmt.Fprintf(&escaped, `\u%04x`, r)
		} else {
			escaped.WriteRune(r)
		}
	}
	return escaped.String()
}

// format is the value of -o. It is empty for text.
type format string

const (
	formatJSON format = "json"
	formatYAML format = "yaml"
)

func (f *format) String() string { return string(*f) }

func (*format) Type() string { return "json|yaml" }

func (f *format) Set(value string) error {
	if *f = format(value); *f != formatJSON && *f != formatYAML {
		return errors.New("the formats are json and yaml")
	}
	return nil
}

func (p *plugin) addFormatFlag(command *cobra.Command) {
	command.Flags().VarP(&p.format, "output", "o", "Print the result as data")
	must(command.RegisterFlagCompletionFunc("output", cobra.FixedCompletions(
		[]string{string(formatJSON), string(formatYAML)}, cobra.ShellCompDirectiveNoFileComp)))
}

// show prints a view in the format that was asked for, or else as text does.
func show[V any](p *plugin, view V, text func(io.Writer, V)) error {
	var printed bytes.Buffer
	switch p.format {
	case formatJSON:
		encoder := json.NewEncoder(&printed)
		encoder.SetIndent("", "  ")
		encoder.SetEscapeHTML(false)
		if err := encoder.Encode(view); err != nil {
			return err
		}
	case formatYAML:
		encoded, err := json.Marshal(view)
		if err == nil {
			encoded, err = yaml.JSONToYAML([]byte(escape(string(encoded)))) // the converter rejects raw controls
		}
		if err != nil {
			return err
		}
		printed.Write(encoded)
	default:
		text(&printed, view)
	}
	_, err := printed.WriteTo(p.out)
	return err
}

// progressOut is where a command prints its progress, so that this does not mix with JSON or YAML.
func (p *plugin) progressOut() io.Writer {
	if p.format != "" {
		return p.errOut
	}
	return p.out
}

// printTable aligns rows. A cell cannot break out of its place, whatever it holds.
func printTable(w io.Writer, rows [][]string) {
	var aligned strings.Builder
	table := tabwriter.NewWriter(&aligned, 0, 0, 3, ' ', 0)
	for _, row := range rows {
		cells := make([]string, len(row))
		for i, cell := range row {
			cells[i] = oneLine(cell)
		}
		cells[0] = row[0][:len(row[0])-len(strings.TrimLeft(row[0], " "))] + cells[0] // a row keeps its indentation
		fmt.Fprintln(table, strings.Join(cells, "\t"))
	}
	_ = table.Flush() // a Builder takes all
	for line := range strings.Lines(aligned.String()) {
		fmt.Fprintln(w, strings.TrimRight(line, " \n"))
	}
}

func oneLine(text string) string { return escape(strings.Join(strings.Fields(text), " ")) }

// indent marks every line of a text as belonging to what stands above it.
func indent(prefix, text string) string {
	return prefix + strings.ReplaceAll(strings.TrimRight(text, "\n"), "\n", "\n"+prefix)
}

func age(since time.Time) string { return duration.HumanDuration(time.Since(since)) }

func orDash[S ~string](text S) string { return cmp.Or(string(text), "-") }

// andMore joins the first few of count names.
func andMore(names []string, count int) string { return oneLine(phrase.Sample(names, count)) }

// shortJSON returns as much of a value as fits a table.
func shortJSON(value apiextensionsv1.JSON) string {
	const longest = 100
	return phrase.Clip(string(expr.Encode(graph.Decode(value))), longest)
}
