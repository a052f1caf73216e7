package render

import (
	"bytes"
	"encoding/csv"
	"errors"
	"io"
)

// Bounds on a Table.
const (
	maxCells   = 4000
	maxColumns = 100
)

// Table is the first rows and columns of a file.
type Table struct {
	Rows [][]string `json:"rows"`
	// Partial says that the file has more.
	Partial bool `json:"partial,omitempty"`
}

// Separated reads values that a comma or a tab separates. cut says that the file goes on after start.
func Separated(start []byte, separator rune, cut bool) Table {
	if cut {
		start = start[:bytes.LastIndexByte(start, '\n')+1]
	}
	reader := csv.NewReader(bytes.NewReader(bytes.TrimPrefix(start, []byte("\ufeff"))))
	reader.Comma, reader.FieldsPerRecord, reader.LazyQuotes = separator, -1, true
	table := Table{Rows: [][]string{}, Partial: cut}
	for cells := 0; ; {
		row, err := reader.Read()
		if err != nil || cells >= maxCells {
			table.Partial = table.Partial || !errors.Is(err, io.EOF)
			return table
		}
		if len(row) > maxColumns {
			row, table.Partial = row[:maxColumns], true
		}
		table.Rows, cells = append(table.Rows, row), cells+len(row)
	}
}
