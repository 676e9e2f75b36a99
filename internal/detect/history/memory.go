package history

import (
	"reflect"
	"strings"
)

// generation is how many records of a kind are used before the older half of that kind is forgotten.
const generation = 60_000

// Memory is a Store that forgets what has been idle longest. It serves one goroutine, and its zero value is empty.
type Memory struct {
	// Each kind has a shelf of its own, so that many conversations do not push people out.
	shelves []*shelf
}

type shelf struct {
	kind          string
	recent, older map[string]reflect.Value
}

func (m *Memory) shelf(kind string) *shelf {
	for _, s := range m.shelves {
		if s.kind == kind {
			return s
		}
	}
	m.shelves = append(m.shelves, &shelf{kind: kind})
	return m.shelf(kind)
}

// find counts as a use, since a record that never changes is never saved.
func (s *shelf) find(id string) (reflect.Value, bool) {
	kept, found := s.recent[id]
	if !found {
		if kept, found = s.older[id]; found {
			s.put(id, kept)
		}
	}
	return kept, found
}

func (s *shelf) put(id string, kept reflect.Value) {
	if s.recent == nil || len(s.recent) >= generation {
		s.recent, s.older = make(map[string]reflect.Value, len(s.recent)), s.recent
	}
	s.recent[strings.Clone(id)] = kept
}

// Load implements Store.
func (m *Memory) Load(records []Record) error {
	for _, r := range records {
		if kept, found := m.shelf(r.Key.Kind).find(r.Key.ID); found {
			reflect.ValueOf(r.Value).Elem().Set(kept)
		}
	}
	return nil
}

// Save implements Store.
func (m *Memory) Save(records []Record) error {
	for _, r := range records {
		value, s := reflect.ValueOf(r.Value).Elem(), m.shelf(r.Key.Kind)
		kept, found := s.recent[r.Key.ID]
		if !found {
			kept = reflect.New(value.Type()).Elem()
			s.put(r.Key.ID, kept)
		}
		kept.Set(value)
	}
	return nil
}
