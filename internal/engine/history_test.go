package engine_test

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/wary/wary/internal/detect/analyze"
	"github.com/wary/wary/internal/detect/history"
	"github.com/wary/wary/internal/detect/trust"
	"github.com/wary/wary/internal/engine"
	"github.com/wary/wary/internal/message"
)

const (
	lure     = "IT here. Your account will be closed today unless you send me your password right now."
	linkLure = "Your mailbox is suspended. Verify your account within one hour at https://mailbox-verify.example/login"
	chat     = "Lunch was good, see you on Thursday."
)

var start = time.Date(2026, 3, 2, 9, 0, 0, 0, time.UTC)

// jsonStore keeps records as a database would.
type jsonStore struct {
	rows          map[history.Key][]byte
	loaded, saved []string
}

func newJSONStore() *jsonStore { return &jsonStore{rows: map[history.Key][]byte{}} }

func (s *jsonStore) Load(records []history.Record) error {
	s.loaded = nil
	for _, r := range records {
		s.loaded = append(s.loaded, r.Key.Kind)
		if row, found := s.rows[r.Key]; found {
			if err := json.Unmarshal(row, r.Value); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *jsonStore) Save(records []history.Record) (err error) {
	s.saved = nil
	for _, r := range records {
		s.saved = append(s.saved, r.Key.Kind)
		if s.rows[r.Key], err = json.Marshal(r.Value); err != nil {
			return err
		}
	}
	return nil
}

type failer interface{ Fatal(...any) }

func must(t failer, err error) {
	if err != nil {
		t.Fatal(err)
	}
}

func fastEngine(t failer) *engine.Engine {
	e, err := engine.New(engine.Options{Effort: analyze.Fast})
	must(t, err)
	return e
}

func findingsOf(t failer, e *engine.Engine, m message.Message) *analyze.Findings {
	findings, err := e.Analyze([]message.Message{m})
	must(t, err)
	return &findings[0]
}

func decide(t failer, e *engine.Engine, store history.Store, m message.Message) message.Verdict {
	v, err := e.Decide(&m, findingsOf(t, e, m), store)
	must(t, err)
	return v
}

func between(from, to, text string) message.Message {
	return message.Message{Text: text, Sender: from, Recipients: []string{to}, Conversation: min(from, to) + max(from, to), Time: start}
}

func has(v message.Verdict, code string) bool {
	return slices.ContainsFunc(v.Evidence, func(e message.Evidence) bool { return e.Code == code })
}

func TestStoredHistoryGivesTheSameVerdictsAsMemory(t *testing.T) {
	e := fastEngine(t)
	people := rapid.SampledFrom([]string{"ann", "bob", "cy", "di", "ed", ""})
	rapid.Check(t, func(t *rapid.T) {
		stored, memory, now := newJSONStore(), new(history.Memory), start
		for range 20 {
			m := between(people.Draw(t, "from"), people.Draw(t, "to"), rapid.SampledFrom([]string{lure, linkLure, chat}).Draw(t, "text"))
			now = now.Add(time.Duration(rapid.IntRange(0, 30).Draw(t, "hours")) * time.Hour)
			m.Time, m.Own, m.SenderName = now, m.Sender == "ann", people.Draw(t, "name")+" Lee"
			if rapid.Bool().Draw(t, "group") {
				m.Conversation, m.Recipients = "all", nil
			}
			if a, b := decide(t, e, stored, m), decide(t, e, memory, m); !reflect.DeepEqual(a, b) {
				t.Fatalf("stored %+v\nmemory %+v", a, b)
			}
			if len(stored.loaded) > history.MaxRecords {
				t.Fatalf("loaded %v", stored.loaded)
			}
		}
	})
}

func TestOrdinaryChatTouchesLittle(t *testing.T) {
	e, store := fastEngine(t), newJSONStore()
	for range 2 {
		decide(t, e, store, between("ann", "bob", chat))
	}
	if slices.Contains(store.loaded, "bucket") || slices.Contains(store.saved, "person") || slices.Contains(store.saved, "room") {
		t.Errorf("loaded %v, saved %v", store.loaded, store.saved)
	}
}

func TestRecordsStaySmallAndHoldNoSecret(t *testing.T) {
	e, store := fastEngine(t), newJSONStore()
	for i := range 300 {
		m := between(fmt.Sprint("s", i), "ann", fmt.Sprintf("%s Mine is password: Hunter2x%d, see https://x%d.example/", lure, i, i))
		m.Conversation = "all"
		decide(t, e, store, m)
	}
	for key, row := range store.rows {
		if len(row) > 8<<10 || strings.Contains(string(row), "Hunter2x") {
			t.Fatalf("%v: %s", key, row)
		}
	}
}

func TestRulingOnASenderCountsAndCanBeUndone(t *testing.T) {
	e, store := fastEngine(t), newJSONStore()
	check := func() message.Verdict {
		return decide(t, e, history.ReadOnly{Store: store}, between("Eve@example.net", "ann", chat))
	}
	before := check()
	for range 2 {
		must(t, history.RuleOnSender(store, "Eve <eve@example.net>", "case 1", trust.Real))
	}
	if v := check(); v.Standing != "bad" || v.Level == message.Safe {
		t.Errorf("after a real attack: %+v", v)
	}
	must(t, history.RuleOnSender(store, "eve@example.net", "case 1", trust.Fine))
	if v := decide(t, e, history.ReadOnly{Store: store}, between("eve@example.net", "ann", lure)); v.Standing != "good" || v.Level != message.Attack {
		t.Errorf("a lure from a sender in good standing: %+v", v)
	}
	must(t, history.RuleOnSender(store, "eve@example.net", "case 1", trust.Withdrawn))
	if v := check(); !reflect.DeepEqual(v, before) {
		t.Errorf("after undoing: %+v", v)
	}
}

func TestRulingOnDuplicatesCountsAndCanBeUndone(t *testing.T) {
	e, store := fastEngine(t), newJSONStore()
	original := between("eve", "ann", linkLure)
	rule := func(ruling trust.Ruling) {
		must(t, history.RuleOnDuplicates(store, &original, findingsOf(t, e, original), "case 1", ruling))
	}
	check := func(sender, text string) message.Verdict {
		return decide(t, e, history.ReadOnly{Store: store}, between(sender, "bob", text))
	}
	before, elsewhere := check("eve", linkLure), strings.Replace(linkLure, "mailbox-verify", "mailbox-check", 1)

	rule(trust.Real)
	if v := check("mal", "Hi! "+elsewhere); !has(v, "confirmed_duplicate") || v.Level != message.Attack {
		t.Errorf("a copy of a real attack: %+v", v)
	}
	rule(trust.Fine)
	if v := check("eve", linkLure); v.Level != message.Safe {
		t.Errorf("a copy of a fine message: %+v", v)
	}
	if v := check("eve", elsewhere); has(v, "cleared_duplicate") {
		t.Errorf("a copy that leads elsewhere: %+v", v)
	}
	rule(trust.Withdrawn)
	if v := check("eve", linkLure); !reflect.DeepEqual(v, before) {
		t.Errorf("after undoing: %+v", v)
	}
}

// BenchmarkDecide leaves out the models: each message is the first of its thread, so none is read again in context.
func BenchmarkDecide(b *testing.B) {
	e := fastEngine(b)
	for _, c := range []struct {
		name, text string
		alone      bool
	}{{"independent", chat, true}, {"chat", chat, false}, {"lure", linkLure, false}} {
		b.Run(c.name, func(b *testing.B) {
			f, messages := findingsOf(b, e, message.Message{Text: c.text}), make([]message.Message, 1<<14)
			for i := range messages {
				if messages[i].Text = c.text; !c.alone {
					messages[i] = between(fmt.Sprintf("p%d@example.com", i%997), fmt.Sprintf("p%d@example.com", i%991), c.text)
					messages[i].ID, messages[i].SenderName = "1", "Pat Example"
				}
			}
			var store history.Memory
			b.ReportAllocs()
			for i := 0; b.Loop(); i++ {
				_, err := e.Decide(&messages[i%len(messages)], f, &store)
				must(b, err)
			}
		})
	}
}
