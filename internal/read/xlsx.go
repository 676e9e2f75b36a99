package read

import (
	"cmp"
	"errors"
	"io"
	"math"
	"strconv"
	"time"

	"github.com/xuri/excelize/v2"
)

// readWorkbook reads every worksheet that has a text column.
func readWorkbook(in *input, content io.Reader) error {
	book, err := excelize.OpenReader(content, excelize.Options{RawCellValue: true})
	if err != nil {
		return err
	}
	defer book.Close()
	properties, err := book.GetWorkbookProps()
	if err != nil {
		return err
	}
	var named, unnamed []string
	for _, sheet := range book.GetSheetList() {
		if hasTextColumn(in, book, sheet) {
			named = append(named, sheet)
		} else {
			unnamed = append(unnamed, sheet)
		}
	}
	if len(named) == 0 {
		named, unnamed = unnamed, nil
	}
	if len(unnamed) > 0 {
		in.note("%s: passed over the sheets with no text column: %q", in.name, unnamed)
	}
	for _, sheet := range named {
		part := *in
		if len(named) > 1 {
			part.name += "#" + sheet
			part.source = part.name
		}
		err := readSheet(&part, book, sheet, properties.Date1904 != nil && *properties.Date1904)
		if err := in.settle(part.name, err); err != nil {
			return err
		}
	}
	return nil
}

var errEnough = errors.New("enough rows")

func hasTextColumn(in *input, book *excelize.File, sheet string) (found bool) {
	// A damaged sheet is reported when it is read.
	_ = eachRow(book, sheet, func(r row) error {
		if found = in.textColumn(r.cells) >= 0; found || r.line > 5*maxTitleRows {
			return errEnough
		}
		return nil
	})
	return found
}

func readSheet(in *input, book *excelize.File, sheet string, from1904 bool) error {
	const daysFrom1900To1904 = 1462
	t := in.table()
	err := eachRow(book, sheet, func(r row) error {
		// A worksheet leaves out empty cells at the end of a row, and has no cell that spills into the next.
		cells := make([]string, cmp.Or(len(t.header), max(len(r.cells), t.columns["text"]+1)))
		copy(cells, r.cells)
		r.cells = cells
		for _, field := range [...]string{"time", "date"} {
			if at, ok := t.columns[field]; ok {
				days, err := strconv.ParseFloat(cells[at], 64)
				if err == nil && days >= 0 && days < 1 {
					cells[at] = clockOfDay(days)
				} else if err == nil && from1904 {
					cells[at] = strconv.FormatFloat(days+daysFrom1900To1904, 'f', -1, 64)
				}
			}
		}
		return t.add(r)
	})
	if err != nil {
		return err
	}
	return t.finish()
}

func clockOfDay(fraction float64) string {
	return time.Time{}.Add(time.Duration(math.Round(fraction*86400)) * time.Second).Format(time.TimeOnly)
}

func eachRow(book *excelize.File, sheet string, visit func(row) error) error {
	rows, err := book.Rows(sheet)
	if err != nil {
		return err
	}
	defer rows.Close()
	for line := 1; rows.Next() && line <= excelize.TotalRows; line++ {
		cells, err := rows.Columns(excelize.Options{RawCellValue: true})
		if err != nil {
			return err
		}
		if err := visit(row{cells: cells, line: line}); err != nil {
			return err
		}
	}
	return rows.Error()
}
