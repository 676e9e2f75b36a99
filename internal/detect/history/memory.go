package history

import (
	"reflect"
	"strings"
)

// generation is how many records are written before the older half of memory is forgotten.
const generation = 100_000

// Memory is a Store that forgets what has been idle longest. It serves one goroutine, and its zero value is empty.
type Memory struct {
	recent, older map[Key]reflect.Value
}

// Load implements Store.
func (m *Memory) Load(records []Record) error {
	for _, r := range records {
		kept, found := m.recent[r.Key]
		if !found {
			kept, found = m.older[r.Key]
		}
		if found {
			reflect.ValueOf(r.Value).Elem().Set(kept)
		}
	}
	return nil
}

// Save implements Store.
func (m *Memory) Save(records []Record) error {
	if m.recent == nil || len(m.recent) >= generation {
		m.recent, m.older = make(map[Key]reflect.Value), m.recent
	}
	for _, r := range records {
		value := reflect.ValueOf(r.Value).Elem()
		kept, found := m.recent[r.Key]
		if !found {
			kept = reflect.New(value.Type()).Elem()
			m.recent[Key{r.Key.Kind, strings.Clone(r.Key.ID)}] = kept
		}
		kept.Set(value)
	}
	return nil
}
