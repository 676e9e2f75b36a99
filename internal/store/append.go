package store

import (
	"context"
	"errors"
	"strconv"
	"time"

	"github.com/wary/wary/internal/detect/history"
	"github.com/wary/wary/internal/detect/social"
	"github.com/wary/wary/internal/message"
)

// groupSize is the number of messages from which a commit takes on no more calls.
const groupSize = 512

// Arrival is a message that is ready to be judged.
type Arrival struct {
	// Message is as it came, and has an ID. Only a keyed hash of it is stored.
	Message *message.Message
	// Records are those that Judge is expected to load, so that a group's can be fetched together.
	Records []history.Record
	// Judge returns the message and the verdict to store. It runs again if its transaction has to.
	Judge func(history.Store) (message.Message, message.Verdict, error)
}

// Appended is what became of an Arrival. Its Seq is set only when it had been stored by an earlier commit.
type Appended struct {
	Entry
	// Redelivered is true when the message was already stored. Nothing changed, and Entry is the first delivery's.
	Redelivered bool
}

type appendCall struct {
	arrivals []Arrival
	digests  [][]byte
	results  []Appended
	done     chan error
}

// Append judges and stores messages in order, all or none, and returns once they are durable. Concurrent calls share a
// commit.
func (s *Store) Append(ctx context.Context, arrivals []Arrival) ([]Appended, error) {
	call := &appendCall{arrivals: arrivals, done: make(chan error, 1)}
	for _, a := range arrivals {
		call.digests = append(call.digests, s.digestOf(a.Message))
	}
	select {
	case s.appends <- call:
	case <-ctx.Done():
		return nil, ctx.Err()
	case <-s.closing:
		return nil, unavailable(errors.New("it is closed"))
	}
	if err := <-call.done; err != nil {
		return nil, err
	}
	return call.results, nil
}

// digestOf covers all that an edit can change. It leaves out the time, which a redelivery may take from the clock.
func (s *Store) digestOf(m *message.Message) []byte {
	parts := []string{
		history.ConversationOf(m), m.ID, m.Sender, strconv.FormatBool(m.Own), m.Text, m.Subject, m.Quoted, m.Hidden, m.Reporter,
		strconv.Itoa(len(m.Links)),
	}
	for _, link := range m.Links {
		parts = append(parts, link.URL, link.Label)
	}
	return s.digest(append(parts, m.Attachments...)...)
}

func (s *Store) commitGroups() {
	for {
		select {
		case <-s.closing:
			return
		case call := <-s.appends:
			s.commit(s.gather(call))
		}
	}
}

func (s *Store) gather(first *appendCall) []*appendCall {
	calls := []*appendCall{first}
	for size := len(first.arrivals); size < groupSize; {
		select {
		case call := <-s.appends:
			calls, size = append(calls, call), size+len(call.arrivals)
		default:
			return calls
		}
	}
	return calls
}

func (s *Store) commit(calls []*appendCall) {
	write := func(t *Tx) error { return t.append(calls) }
	err := s.transact(context.Background(), false, write)
	if isConflict(err) {
		err = s.transact(context.Background(), true, write)
	}
	// One call's bad message must not fail the others.
	apart := err != nil && !errors.Is(err, ErrUnavailable) && len(calls) > 1
	for i, call := range calls {
		if apart {
			s.commit(calls[i : i+1])
		} else {
			call.done <- err
		}
	}
}

func (t *Tx) append(calls []*appendCall) error {
	var digests [][]any
	var records []history.Record
	for _, call := range calls {
		for i, a := range call.arrivals {
			digests, records = append(digests, []any{call.digests[i]}), append(records, a.Records...)
		}
	}
	known := make(map[string]*Entry, len(digests))
	err := t.queryEach(selectEntries+`WHERE digest = $1`, digests, func(i int, row scanner) error {
		entry, err := scanEntry(row)
		if err == nil {
			known[string(digests[i][0].([]byte))] = &entry
		}
		return err
	})
	if err == nil {
		err = t.fetch(records)
	}
	if err != nil {
		return err
	}

	now := time.Now().Truncate(time.Millisecond).UTC()
	var fresh []*Entry
	var freshDigests [][]byte
	for _, call := range calls {
		call.results = make([]Appended, len(call.arrivals))
		for i, a := range call.arrivals {
			result := &call.results[i]
			if result.Redelivered = known[string(call.digests[i])] != nil; result.Redelivered {
				continue
			}
			if result.Message, result.Verdict, err = a.Judge(t); err != nil {
				return err
			}
			result.Received, result.Conversation = now, t.store.ConversationOf(a.Message)
			known[string(call.digests[i])] = &result.Entry
			fresh, freshDigests = append(fresh, &result.Entry), append(freshDigests, call.digests[i])
		}
	}
	if err := t.insert(fresh, freshDigests); err != nil {
		return err
	}
	for _, call := range calls {
		for i := range call.results {
			call.results[i].Entry = *known[string(call.digests[i])]
		}
	}
	return nil
}

// insert takes its locks in the same order in every transaction: records, the clock, messages, trends.
func (t *Tx) insert(entries []*Entry, digests [][]byte) error {
	if err := t.flushRecords(); err != nil {
		return err
	}
	if err := t.raiseAlerts(entries); err != nil {
		return err
	}
	rows := make([][]any, len(entries))
	for i, e := range entries {
		m, v, err := e.encode()
		if err != nil {
			return err
		}
		rows[i] = []any{digests[i], int64(e.Conversation), int64(social.IDOf(e.Message.Sender)), e.Received.UnixMilli(), e.Alert, m, v}
	}
	err := t.execEach(`INSERT INTO messages (digest, conversation, sender, received, alert, message, verdict)
		VALUES ($1, $2, $3, $4, $5, $6, $7) ON CONFLICT DO NOTHING`, rows)
	if err != nil {
		return err
	}
	return t.countTrends(entries)
}
