package serve

import (
	"context"
	"fmt"
	"net/http"
	"sync"
	"time"

	"github.com/wary/wary/internal/counter/decoy"
	"github.com/wary/wary/internal/message"
	"github.com/wary/wary/internal/store"
)

// DecoySource is the source of the messages that tell of a visit to a decoy link.
const DecoySource = "decoy"

// IssueDecoy makes a decoy for a conversation, named as its messages name it. A link leads to this server.
func (s *Service) IssueDecoy(ctx context.Context, actor string, kind decoy.Kind, conversation string) (decoy.Decoy, error) {
	d, err := decoy.Issue(s.Decoys, decoy.Request{Kind: kind, Conversation: conversation, Server: s.URL})
	switch {
	case err == nil:
		err = s.Store.Audit(ctx, actor, "issue decoy", string(kind))
	case !IsPassing(err):
		err = fmt.Errorf("%w: %w", ErrInvalid, err)
	}
	return d, err
}

// handleDecoyLinks turns a visit into a message that holds the decoy, and so into an alert. The visitor sees a missing
// page whether or not the link is known.
func (s *Service) handleDecoyLinks() {
	// Whoever holds a link could otherwise fill the disk.
	const restBetweenVisits = time.Minute
	var lastVisits sync.Map
	note := func(r *http.Request) error {
		sightings, err := decoy.Find(s.Decoys, r.PathValue("token"))
		if err != nil || len(sightings) == 0 {
			return err
		}
		d, period := sightings[0], time.Now().Truncate(restBetweenVisits).Unix()
		if last, _ := lastVisits.Swap(d.Token, period); last == period {
			return nil
		}
		_, err = s.Ingest(context.WithoutCancel(r.Context()), message.Message{
			Source: DecoySource, Conversation: d.Conversation,
			Text: fmt.Sprintf("The decoy link %s was opened from %s with %.200q.", d.Token, r.RemoteAddr, r.UserAgent()),
		})
		if err != nil {
			lastVisits.Delete(d.Token)
		}
		return err
	}
	s.Handle(Route{Pattern: "GET " + decoy.LinkPath + "{token}", Role: store.Anyone, Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if err := note(r); err != nil {
			s.metrics.logFailure.Do(func() { s.Log.Error("cannot note a visit to a decoy link", "error", err) })
		}
		http.NotFound(w, r)
	})})
}
