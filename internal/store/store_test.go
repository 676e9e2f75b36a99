package store_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/wary/wary/internal/counter/decoy"
	"github.com/wary/wary/internal/detect/history"
	"github.com/wary/wary/internal/detect/trust"
	"github.com/wary/wary/internal/message"
	"github.com/wary/wary/internal/store"
	"github.com/wary/wary/internal/store/storetest"
)

func TestMain(m *testing.M) { storetest.Main(m) }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func counter(n *int) []history.Record {
	return []history.Record{{Key: history.Key{Kind: "counter", ID: "any\x00\xff"}, Value: n}}
}

// arrival counts itself in history. A text that starts with "lure" is an attack, and its other words name its group.
func arrival(m message.Message) store.Arrival {
	return store.Arrival{Message: &m, Judge: func(past history.Store) (message.Message, message.Verdict, error) {
		v, n := message.Verdict{ID: m.ID, Level: message.Safe, Restored: m.Text}, 0
		if group, isLure := strings.CutPrefix(m.Text, "lure"); isLure {
			v.Level, v.Risk, v.Group = message.Attack, 0.9, group
		}
		err := past.Load(counter(&n))
		n++
		return m, v, errors.Join(err, past.Save(counter(&n)))
	}}
}

func add(t *testing.T, s *store.Store, messages ...message.Message) []store.Appended {
	t.Helper()
	var arrivals []store.Arrival
	for _, m := range messages {
		arrivals = append(arrivals, arrival(m))
	}
	appended, err := s.Append(t.Context(), arrivals)
	if err != nil {
		t.Error(err)
	}
	return appended
}

func counted(t *testing.T, s *store.Store) (n int) {
	t.Helper()
	if err := s.History(t.Context()).Load(counter(&n)); err != nil {
		t.Fatal(err)
	}
	return n
}

func ids(t *testing.T, s *store.Store) (all []string) {
	t.Helper()
	for e, err := range s.Entries(t.Context(), 0, time.Time{}) {
		all = append(all, must(e, err).Message.ID)
	}
	return all
}

func TestRedeliveryChangesNothingAndAnEditDoes(t *testing.T) {
	s := storetest.Open(t)
	m := message.Message{ID: "1", Conversation: "c\x00'", Sender: "eve", Text: "lure \x00 ' $1"}
	later, edit, elsewhere := m, m, m
	later.Time, edit.Links, elsewhere.Source = time.Now(), []message.Link{{URL: "https://example.com"}}, "other"
	var got []bool
	for _, a := range append(add(t, s, m, m), add(t, s, later, edit, elsewhere)...) {
		if got = append(got, a.Redelivered); a.Alert == 0 || a.Message.Text != m.Text {
			t.Errorf("got %+v", a)
		}
	}
	if want := []bool{false, true, true, false, false}; !slices.Equal(got, want) || counted(t, s) != 3 {
		t.Errorf("redelivered %v, want %v; judged %d", got, want, counted(t, s))
	}
}

func TestTwoProcessesLoseNoUpdate(t *testing.T) {
	location := storetest.Location(t)
	stores := []*store.Store{storetest.OpenAt(t, location), storetest.OpenAt(t, location)}
	const senders, each = 8, 15
	var running sync.WaitGroup
	for _, s := range stores {
		for sender := range senders {
			running.Go(func() {
				for i := range each {
					add(t, s, message.Message{ID: fmt.Sprint(i), Conversation: fmt.Sprint(sender), Text: "lure raid"})
				}
			})
		}
	}
	running.Wait()
	s, want := stores[0], senders*each
	queue, trends := must(s.Queue(t.Context(), trust.Withdrawn, 0, 0)), must(s.Trends(t.Context(), time.Time{}))
	if counted(t, s) != want || len(ids(t, s)) != want || queue.Total != 1 || queue.Alerts[0].Messages != want || trends[0].Messages != int64(want) {
		t.Errorf("want %d of each; judged %d, stored %d, queue %+v, trends %+v", want, counted(t, s), len(ids(t, s)), queue, trends)
	}
}

func TestAFailedCallIsUndoneAndSparesTheOthers(t *testing.T) {
	s, failure := storetest.Open(t), errors.New("poison")
	var running sync.WaitGroup
	for i := range 40 {
		running.Go(func() {
			arrivals := []store.Arrival{arrival(message.Message{ID: fmt.Sprint(i)}), arrival(message.Message{ID: fmt.Sprint(-1 - i)})}
			var want error
			if i%2 == 0 {
				want = failure
				arrivals[1].Judge = func(history.Store) (m message.Message, v message.Verdict, _ error) { return m, v, failure }
			}
			if _, err := s.Append(t.Context(), arrivals); !errors.Is(err, want) {
				t.Errorf("call %d: %v", i, err)
			}
		})
	}
	running.Wait()
	if counted(t, s) != 40 || len(ids(t, s)) != 40 {
		t.Errorf("judged %d and stored %d, want 40", counted(t, s), len(ids(t, s)))
	}
}

func rule(t *testing.T, s *store.Store, id int64, ruling trust.Ruling) {
	t.Helper()
	err := s.Update(t.Context(), func(tx *store.Tx) error {
		alert := must(tx.Alert(id))
		alert.Ruling = ruling
		return tx.SaveAlert(&alert)
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestAlertsGather(t *testing.T) {
	s := storetest.Open(t)
	alertOf := func(id, conversation, sender, text string) int64 {
		return add(t, s, message.Message{ID: id, Conversation: conversation, Sender: sender, Text: text})[0].Alert
	}
	first := alertOf("1", "a", "eve", "lure one")
	if alertOf("2", "b", "mallory", "lure one") != first || alertOf("3", "a", "eve", "lure two") != first {
		t.Error("a look-alike and the same sender's next lure should join the alert")
	}
	if alertOf("4", "a", "trent", "lure three") == first || alertOf("5", "a", "eve", "hello") != 0 {
		t.Error("another sender's other lure, and a safe message, should not")
	}
	rule(t, s, first, trust.Real)
	if alertOf("6", "c", "eve", "lure one") == first {
		t.Error("a ruled alert would hide a new target")
	}
	if changes := must(s.AlertsAfter(t.Context(), 0)); len(changes) != 3 || changes[1].ID != first || changes[1].Messages != 3 {
		t.Errorf("changes: %+v", changes)
	}
}

func TestExpiryKeepsFlaggedConversations(t *testing.T) {
	s := storetest.Open(t)
	var filler []message.Message
	for i := range 1100 {
		filler = append(filler, message.Message{ID: fmt.Sprint(i), Conversation: "safe"})
	}
	add(t, s, filler...)
	stored := add(t, s, message.Message{ID: "context", Conversation: "bad"}, message.Message{ID: "lure", Conversation: "bad", Text: "lure"},
		message.Message{ID: "mistake", Conversation: "cleared", Text: "lure"})
	rule(t, s, stored[2].Alert, trust.Fine)
	if n := must(s.Expire(t.Context(), time.Now().Add(-time.Hour))); n != 0 {
		t.Fatalf("%d young messages expired", n)
	}
	must(s.Expire(t.Context(), time.Now().Add(time.Hour)))
	if got := ids(t, s); !slices.Equal(got, []string{"context", "lure"}) {
		t.Errorf("kept %v", got)
	}
	if _, err := s.Alert(t.Context(), stored[2].Alert); !errors.Is(err, store.ErrNotFound) {
		t.Errorf("an alert outlived the text that it quotes: %v", err)
	}
	must(s.RemoveAlert(t.Context(), "test", stored[1].Alert))
	if must(s.Expire(t.Context(), time.Now().Add(time.Hour))); len(ids(t, s)) != 0 {
		t.Errorf("kept %v", ids(t, s))
	}
}

func TestBackupAndRestoreKeepEverything(t *testing.T) {
	s, ctx := storetest.Open(t), t.Context()
	lure := message.Message{ID: "1", Conversation: "c", Sender: "eve", Text: "lure é"}
	alert := add(t, s, lure, message.Message{ID: "2", Text: "hello"})[0].Alert
	secret := must(s.CreateToken(ctx, "test", "bot", store.Ingest))
	must(decoy.Issue(s.Decoys(nil), decoy.Request{Kind: decoy.Password, Conversation: "c"}))
	path := filepath.Join(t.TempDir(), "a copy?.db")
	if err := errors.Join(s.Set(ctx, "cursor", "7"), s.Backup(ctx, path)); err != nil {
		t.Fatal(err)
	}
	if mode := must(os.Stat(path)).Mode().Perm(); mode != 0o600 || !errors.Is(s.Backup(ctx, path), os.ErrExist) {
		t.Errorf("a backup must be private (%v), and replace nothing", mode)
	}
	backup, restored := storetest.OpenAt(t, path), storetest.Open(t)
	must(backup.CopyTo(ctx, restored))
	view := func(s *store.Store) []any {
		return []any{
			must(s.Latest(ctx, store.Page{})), must(s.AlertsAfter(ctx, 0)), must(s.Revision(ctx)), must(s.TokenOf(ctx, secret)), must(s.Get(ctx, "cursor")),
			must(s.AuditLog(ctx, store.Page{})), must(s.Trends(ctx, time.Time{})), must(s.Decoys(nil).Latest(ctx)), counted(t, s),
		}
	}
	if got, want := view(restored), view(s); !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
	next := lure
	next.ID = "3"
	if after := add(t, restored, lure, next); !after[0].Redelivered || after[1].Alert != alert || restored.Audit(ctx, "test", "more", "") != nil {
		t.Errorf("the copy does not carry on: %+v", after)
	}
	if _, err := backup.CopyTo(ctx, restored); err == nil || len(ids(t, restored)) != 3 {
		t.Errorf("a database in use was overwritten: %v", err)
	}
}

func TestEveryTableIsCopied(t *testing.T) {
	var made []string
	for _, path := range must(filepath.Glob("migrations/*.sql")) {
		for _, rest := range strings.Split(string(must(os.ReadFile(path))), "CREATE TABLE ")[1:] {
			made = append(made, strings.Fields(rest)[0])
		}
	}
	if !slices.Equal(slices.Sorted(slices.Values(made)), slices.Sorted(slices.Values(store.Tables))) {
		t.Errorf("the migrations make %v, and a copy takes %v", made, store.Tables)
	}
}

func TestANewerSchemaIsRefused(t *testing.T) {
	location := storetest.Location(t)
	if err := storetest.OpenAt(t, location).Exec(`INSERT INTO goose_db_version (version_id, is_applied) VALUES (999, true)`); err != nil {
		t.Fatal(err)
	}
	if _, err := store.Open(t.Context(), location); err == nil || !strings.Contains(err.Error(), "newer Wary") {
		t.Errorf("got %v", err)
	}
}
