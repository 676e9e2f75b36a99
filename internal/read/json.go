package read

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/wary/wary/internal/message"
)

// containerKeys lead from the top of a document towards its messages.
var containerKeys = []string{"messages", "chats", "left_chats", "list", "data", "value", "items", "records", "results", "rows"}

// object is the members of a JSON object. Of a repeated key, the last counts.
type object map[string]gjson.Result

func objectOf(value gjson.Result) object {
	o := object{}
	if value.IsObject() {
		value.ForEach(func(key, member gjson.Result) bool { o[key.Str] = member; return true })
	}
	return o
}

func (o object) has(keys ...string) bool {
	return slices.ContainsFunc(keys, func(key string) bool { return o[key].Exists() })
}

// dialect reads the array of messages in one service's export.
type dialect interface {
	// add reads one element. The message comes with its line set.
	add(m message.Message, element object) error
	// finish is called when the object around the array has ended, so that all of its members are known.
	finish() error
}

// document streams a JSON file of any size, holding one message at a time.
type document struct {
	*input
	scan jsonScanner
	// top holds the members of the outermost object that have come so far, except its messages.
	top     object
	records *dater
	// pages holds the messages of every page in a file of Teams replies.
	pages *teams
	// understood is true once the document has shown a message or an empty list of them.
	understood bool
}

func (in *input) document() *document {
	return &document{input: in, scan: jsonScanner{r: bufio.NewReaderSize(in.text(), headSize), line: 1}, records: in.dater(in.emit)}
}

func readJSON(in *input) error { return in.document().read() }

func (d *document) read() error {
	for c, ok := d.scan.peek(); ok; c, ok = d.scan.peek() {
		var err error
		switch c {
		case '{':
			err = d.readObject(0)
		case '[':
			_, err = d.readArray(object{}, true)
		default:
			err = cmp.Or(d.records.flush(), error(refusal(fmt.Sprintf("not valid JSON from line %d on", d.scan.line))))
		}
		if err != nil {
			return err
		}
	}
	err := d.records.flush()
	if d.pages != nil {
		err = cmp.Or(err, d.pages.drain())
	}
	if !errors.Is(d.scan.err, io.EOF) {
		return cmp.Or(err, d.scan.err)
	}
	if !d.understood && !blank(d.head) {
		return fmt.Errorf("%w: JSON with no messages in it (--text-column names the field of the text)", errForeign)
	}
	return err
}

func (d *document) readObject(depth int) error {
	line, members, size := d.scan.line, object{}, 0
	if depth == 0 {
		d.top = members
	}
	var open []dialect
	for d.scan.skip(1); d.scan.more(); {
		raw, _ := d.scan.value()
		key := gjson.Parse(raw).Str
		c, _ := d.scan.peek()
		var err error
		switch leads := slices.Contains(containerKeys, key) && depth < 4 && !d.isRecord(members); {
		case leads && c == '{':
			err = d.readObject(depth + 1)
		case leads && c == '[' && key == "list":
			err = d.readChats(depth + 1)
		case leads && c == '[':
			var messages dialect
			messages, err = d.readArray(members, false)
			open = append(open, messages)
		default:
			raw, cut := d.scan.value()
			if size += len(key) + len(raw) + 128; !cut && size < 2*maxRecord && validJSON(raw) {
				members[key] = gjson.Parse(raw)
			} else if isTextName(key) || key == d.TextColumn || d.isRecord(members) {
				err = d.addRecord(message.Message{Line: line, Unreadable: fmt.Sprintf("%q is not valid JSON, or is too large", shorten(key))}, raw)
			}
		}
		if err != nil {
			return err
		}
	}
	for _, messages := range open {
		if messages != nil {
			if err := messages.finish(); err != nil {
				return err
			}
		}
	}
	if depth == 0 {
		return d.addLone(message.Message{Line: line}, members)
	}
	return nil
}

// addLone reads an outermost object that is itself a message.
func (d *document) addLone(m message.Message, members object) error {
	if members.has("created_time") && !members.has("text") {
		d.understood = true
		return graph{d.input}.add(m, members)
	}
	if !d.isRecord(members) {
		return nil
	}
	var raw []string
	for key, value := range members {
		raw = append(raw, string(gjson.AppendJSONString(nil, key))+":"+value.Raw)
	}
	slices.Sort(raw)
	return d.addRecord(m, "{"+strings.Join(raw, ",")+"}")
}

func (d *document) isRecord(members object) bool {
	if d.TextColumn != "" {
		return members.has(d.TextColumn)
	}
	return slices.ContainsFunc(textNames, func(name string) bool { return members[name].Type == gjson.String })
}

func (d *document) readChats(depth int) error {
	for d.scan.skip(1); d.scan.more(); {
		if c, _ := d.scan.peek(); c != '{' {
			d.scan.value()
		} else if err := d.readObject(depth); err != nil {
			return err
		}
	}
	return nil
}

// readArray reads messages in the dialect of the first. It returns the dialect unfinished, unless the array stands alone.
func (d *document) readArray(around object, alone bool) (messages dialect, err error) {
	empty, plain := true, false
	for d.scan.skip(1); err == nil && d.scan.more(); empty = false {
		m := message.Message{Line: d.scan.line}
		raw, cut := d.scan.value()
		valid := !cut && validJSON(raw)
		if !valid && !cut {
			raw = mendJSON(raw)
			valid = validJSON(raw)
		}
		if cut {
			m.Unreadable = tooLarge("the record", maxRecord)
		}
		var element object
		if valid && !plain {
			if element = objectOf(gjson.Parse(raw)); messages == nil {
				messages = d.dialectOf(element, around)
				plain = messages == nil && (!d.found || d.isRecord(element))
			}
		}
		switch {
		case valid && messages != nil:
			d.understood, err = true, messages.add(m, element)
		case plain || !valid:
			err = d.addRecord(m, raw)
		}
	}
	d.understood = d.understood || empty
	if err == nil && alone && messages != nil {
		err = messages.finish()
	}
	return messages, err
}

func (d *document) addRecord(m message.Message, raw string) error {
	d.understood = true
	when := d.decodeRecord(&m, raw)
	return d.records.add(m, when)
}

// dialectOf recognises a service by one of its messages. It returns nil for Wary's own records.
func (d *document) dialectOf(element, around object) dialect {
	switch {
	case element.has("ts") && element["type"].Str == "message":
		return d.slackDay()
	case element.has("from_id", "actor_id", "date_unixtime", "text_entities"):
		return d.telegram(around)
	case element["author"].IsObject() && element.has("timestamp") && element.has("content"):
		return d.discord(around)
	case element.has("sender_name") && element.has("timestamp_ms"), element.has("senderName") && element.has("timestamp"):
		return &meta{in: d.input, thread: around}
	case element.has("createdDateTime") && element["body"].IsObject():
		if d.pages == nil {
			d.pages = &teams{in: d.input, chats: map[string]*chat{}}
		}
		return d.pages
	case !element.has("sender") && (element.has("created_time") || element.has("timestamp") && element.has("username", "caption")):
		return graph{d.input}
	}
	return nil
}
