package read

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/tidwall/gjson"

	"github.com/wary/wary/internal/message"
)

// maxTitleRows is how far down a table its header may stand.
const maxTitleRows = 20

type row struct {
	cells   []string
	line    int
	problem string
}

// table turns the rows of a CSV file or a worksheet into messages.
type table struct {
	in    *input
	dates *dater
	// above holds the rows that came while the header was still sought.
	above  []row
	header []string
	// columns gives the column of each message field, once the header is known.
	columns map[string]int
}

// columnNames lists what else people call the columns of a message's fields, best first.
var columnNames = map[string][]string{
	"id":           {"message_id", "msg_id"},
	"subject":      {"title"},
	"time":         {"timestamp", "datetime", "date_time", "created_at", "sent_at", "received_at"},
	"date":         {"sent", "received", "created"},
	"conversation": {"conversation_id", "thread", "thread_id", "chat", "chat_id"},
	"sender":       {"sender_id", "from", "author_id", "authorid", "user_id", "author", "user", "username", "speaker"},
	"sender_name":  {"from_name", "display_name", "author_name"},
	"recipients":   {"recipient", "to"},
	"links":        {"link", "url", "urls"},
	"channel":      nil, "own": nil, "quoted": nil, "reply_to": nil, "attachments": nil,
}

// columnKey makes "Sender Name", "sender-name" and "SenderName" one name.
func columnKey(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name[:min(len(name), 100)])
}

func findColumn(header, names []string) int {
	for _, name := range names {
		key := columnKey(name)
		if at := slices.IndexFunc(header, func(cell string) bool { return columnKey(cell) == key }); at >= 0 {
			return at
		}
	}
	return -1
}

// textColumn returns the column that a header row gives to the text, or -1.
func (in *input) textColumn(header []string) int {
	if in.TextColumn != "" {
		return findColumn(header, []string{in.TextColumn})
	}
	return findColumn(header, textNames)
}

func fieldColumns(header []string, text int) map[string]int {
	columns := map[string]int{"text": text}
	for field, others := range columnNames {
		if at := findColumn(header, append([]string{field}, others...)); at >= 0 && at != text {
			columns[field] = at
		}
	}
	return columns
}

func (in *input) table() *table { return &table{in: in, dates: in.dater(in.emit)} }

func (t *table) add(r row) error {
	switch {
	case !slices.ContainsFunc(r.cells, func(cell string) bool { return !blank(cell) }):
		return nil
	case t.columns != nil:
		return t.emit(r)
	}
	if text := t.in.textColumn(r.cells); text >= 0 && (len(r.cells) > 1 || len(t.above) == 0 || r.line > t.above[len(t.above)-1].line+1) {
		t.header, t.columns, t.above = r.cells, fieldColumns(r.cells, text), nil
		return nil
	}
	if t.above = append(t.above, r); len(t.above) < maxTitleRows {
		return nil
	}
	return t.startUnnamed()
}

func (t *table) finish() error {
	if t.columns == nil && len(t.above) > 0 {
		if err := t.startUnnamed(); err != nil {
			return err
		}
	}
	return t.dates.flush()
}

// noTextColumn lists the columns of a table in which none is known to be the text.
type noTextColumn []string

func (columns noTextColumn) Error() string {
	return fmt.Sprintf("which column holds the text? Give --text-column one of %q, or its number", []string(columns))
}

// startUnnamed reads a table whose text column has no known name: it is the only column, or is given by number.
func (t *table) startUnnamed() error {
	rows := t.above
	widest := slices.MaxFunc(rows, func(a, b row) int { return cmp.Compare(len(a.cells), len(b.cells)) })
	position, err := strconv.Atoi(t.in.TextColumn)
	if t.in.TextColumn == "" && len(widest.cells) == 1 {
		position, err = 1, nil
	}
	if err != nil || position < 1 || position > len(widest.cells) {
		var names noTextColumn
		for _, cell := range widest.cells[:min(len(widest.cells), 20)] {
			names = append(names, shorten(cell))
		}
		return names
	}
	t.columns = map[string]int{"text": position - 1}
	if named := fieldColumns(rows[0].cells, position-1); len(named) > 1 || t.in.TextColumn != "" && findColumn(rows[0].cells, textNames) >= 0 {
		t.header, t.columns, rows = rows[0].cells, named, rows[1:]
	}
	for _, r := range rows {
		if err := t.emit(r); err != nil {
			return err
		}
	}
	return nil
}

func (t *table) emit(r row) error {
	if slices.Equal(r.cells, t.header) {
		return nil // files joined end to end repeat their header
	}
	cell := func(field string) string {
		if at, ok := t.columns[field]; ok && at < len(r.cells) {
			return strings.TrimSpace(r.cells[at])
		}
		return ""
	}
	m := message.Message{Line: r.line, Unreadable: r.problem, Text: unixLines(cell("text"))}
	overflows := t.header != nil && len(r.cells) > len(t.header) && joinLines(r.cells[len(t.header):]...) != ""
	if overflows || len(r.cells) <= t.columns["text"] {
		markUnreadable(&m, fmt.Sprintf("the row has %d cells and the header %d: is a quotation mark missing?", len(r.cells), len(t.header)))
	}
	if m.Unreadable != "" {
		m.Text = strings.Join(r.cells, " ")
		return t.dates.add(m, "")
	}
	for field := range t.columns {
		if value := cell(field); !isMissing(value) {
			setField(&m, field, cellValue(field, value))
		}
	}
	m.Own = m.Own || m.Channel != message.Email && t.in.isMe(m.Sender)
	return t.dates.add(m, joinDateAndTime(cell("date"), cell("time")))
}

// joinDateAndTime allows for a time column that holds only the time of day.
func joinDateAndTime(date, clock string) string {
	if rest, ok := new(stamp).cutClock(" " + foldSpaces(clock)); !ok || rest != "" || !strings.Contains(clock, ":") {
		return cmp.Or(clock, date)
	}
	if isMissing(date) {
		return ""
	}
	if day, ok := exactTime(date); ok {
		date = day.Format(time.DateOnly)
	}
	return date + " " + clock
}

// cellValue gives a cell the type that its field has in JSON.
func cellValue(field, cell string) gjson.Result {
	switch field {
	case "own":
		cell = strings.ToLower(cell)
	case "recipients", "links", "attachments":
		if strings.HasPrefix(cell, "[") && validJSON(cell) {
			return gjson.Parse(cell)
		}
		var items []byte
		for _, item := range strings.FieldsFunc(cell, func(r rune) bool { return r == ';' || r == '\n' || r == ',' && field == "recipients" }) {
			items = append(gjson.AppendJSONString(items, strings.TrimSpace(item)), ',')
		}
		return gjson.Parse("[" + strings.TrimSuffix(string(items), ",") + "]")
	}
	return gjson.Result{Type: gjson.String, Str: cell}
}
