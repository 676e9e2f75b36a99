package labelled

import (
	"bytes"
	"encoding/json"
	"errors"
	"reflect"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/tidwall/gjson"
)

// Extra holds the fields that Wary does not know. Parse fills it, and they are written out again as they came.
type Extra map[string]json.RawMessage

var (
	recordFields = sync.OnceValue(fieldsOf[Record])
	turnFields   = sync.OnceValue(fieldsOf[Turn])
)

func fieldsOf[T any]() map[string]bool {
	names := map[string]bool{}
	for _, field := range reflect.VisibleFields(reflect.TypeFor[T]()) {
		if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); name != "" && name != "-" {
			names[name] = true
		}
	}
	return names
}

// Parse reads one record and loses nothing of it. Its id may be a number.
func Parse(line []byte) (Record, error) {
	if !utf8.Valid(line) {
		return Record{}, errors.New("the text is not UTF-8")
	}
	var loose struct {
		Record
		ID json.RawMessage `json:"id"`
	}
	if err := json.Unmarshal(line, &loose); err != nil {
		return Record{}, err
	}
	r, object := loose.Record, gjson.ParseBytes(line)
	r.ID, r.Extra = gjson.ParseBytes(loose.ID).String(), unknown(object, recordFields())
	for i, turn := range object.Get("turns").Array() {
		if i < len(r.Turns) {
			r.Turns[i].Extra = unknown(turn, turnFields())
		}
	}
	return r, nil
}

func unknown(object gjson.Result, known map[string]bool) (extra Extra) {
	for key, value := range object.ForEach {
		if object.IsObject() && !known[strings.ToLower(key.Str)] {
			if extra == nil {
				extra = Extra{}
			}
			extra[key.Str] = json.RawMessage(value.Raw)
		}
	}
	return extra
}

// MarshalJSON writes the record with its extra fields.
func (r Record) MarshalJSON() ([]byte, error) {
	type plain Record
	return r.Extra.addTo(plain(r))
}

// MarshalJSON writes the turn with its extra fields.
func (t Turn) MarshalJSON() ([]byte, error) {
	type plain Turn
	return t.Extra.addTo(plain(t))
}

func (e Extra) addTo(value any) ([]byte, error) {
	object, err := Marshal(value)
	if err != nil || len(e) == 0 {
		return object, err
	}
	more, err := Marshal(e)
	if err != nil || string(object) == "{}" {
		return more, err
	}
	object[len(object)-1] = ','
	return append(object, more[1:]...), nil
}

// Marshal returns one line of JSON, without the line break, in which < and & stay readable.
func Marshal(value any) ([]byte, error) {
	var line bytes.Buffer
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return bytes.TrimSpace(line.Bytes()), err
}
