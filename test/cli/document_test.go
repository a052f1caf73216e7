package cli

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
)

var (
	fencedBlock = regexp.MustCompile("(?s)(?:Save this as `([^`]+)`:\n\n)?```(\\w+)\n(.*?)```")
	statedExit  = regexp.MustCompile(`# .*exits (\d+)`)
)

// document FILE does what a page of the docs says, in order.
//   - A block after the words "Save this as `NAME`:" is written to that file.
//   - Each line of an sh block is run, and must succeed or exit as its comment says.
//   - A text block must be part of what the sh block before it has printed.
func document(ts *testscript.TestScript, _ bool, args []string) {
	var printed string
	for _, block := range fencedBlock.FindAllStringSubmatch(ts.ReadFile(args[0]), -1) {
		switch file, language, text := block[1], block[2], block[3]; {
		case file != "":
			ts.Check(os.MkdirAll(filepath.Dir(ts.MkAbs(file)), 0o700))
			ts.Check(os.WriteFile(ts.MkAbs(file), []byte(text), 0o600))
		case language == "sh":
			printed = runLines(ts, text)
		case language == "text" && !strings.Contains(printed, strings.TrimSpace(text)):
			ts.Fatalf("the page promises\n%s\nand its commands printed\n%s", text, printed)
		}
	}
}

func runLines(ts *testscript.TestScript, script string) string {
	var printed strings.Builder
	for line := range strings.Lines(script) {
		want := "0"
		if stated := statedExit.FindStringSubmatch(line); stated != nil {
			want = stated[1]
		}
		expectExit(ts, want, "sh", "-c", line)
		printed.WriteString(ts.ReadFile("stdout"))
	}
	return printed.String()
}
