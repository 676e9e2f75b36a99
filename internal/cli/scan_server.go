package cli

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"net/http"
	"net/url"
	"time"

	"github.com/spf13/cobra"

	"github.com/wary/wary/internal/detect/history"
	"github.com/wary/wary/internal/engine"
	"github.com/wary/wary/internal/fetch"
	"github.com/wary/wary/internal/message"
	"github.com/wary/wary/internal/serve"
	"github.com/wary/wary/internal/serve/api"
)

// streamer returns what judges a scan's messages: the server if one is named, and otherwise an engine.
func (a *app) streamer(cmd *cobra.Command, judging *engineFlags, server string) (func(iter.Seq[message.Message], engine.Sink) error, error) {
	if server == "" {
		e, err := a.engine(judging)
		return func(messages iter.Seq[message.Message], sink engine.Sink) error {
			return e.Stream(messages, new(history.Memory), sink)
		}, err
	}
	skipped := false
	r, err := newRemote(server, func(problem string) {
		skipped = true
		fmt.Fprintln(cmd.ErrOrStderr(), "error:", printable(problem))
	})
	return func(messages iter.Seq[message.Message], sink engine.Sink) error {
		err := r.stream(cmd.Context(), messages, sink)
		if err == nil && skipped {
			a.recordSkipped = true
		}
		return err
	}, err
}

// remote has a server judge and store messages, where an engine would judge them.
type remote struct {
	address string
	client  *fetch.Client
	// skip is told of a message that no request can carry.
	skip func(problem string)
}

func newRemote(server string, skip func(string)) (*remote, error) {
	address, err := url.Parse(server)
	if err != nil || address.Host == "" || address.Scheme != "http" && address.Scheme != "https" {
		return nil, errors.New("--server takes a URL, such as http://127.0.0.1:8477")
	}
	if adminToken() == "" {
		return nil, errors.New("--server needs a token in WARY_TOKEN\nhint: make one with wary token create NAME")
	}
	client := fetch.New(fetch.Policy{AllowPrivate: true, KeepRedirects: true, Timeout: 5 * time.Minute, MaxBytes: 256 << 20})
	return &remote{address.JoinPath("/v1/messages/batch").String(), client, skip}, nil
}

// stream sends one batch at a time, which keeps the order. A batch closes when it is full or the input pauses.
func (r *remote) stream(ctx context.Context, messages iter.Seq[message.Message], sink engine.Sink) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	queue := make(chan message.Message, 256)
	go func() {
		defer close(queue)
		for m := range messages {
			select {
			case queue <- m:
			case <-ctx.Done():
				return
			}
		}
	}()
	var batch serve.Batch
	var held []message.Message
	send := func() error {
		if len(held) == 0 {
			return nil
		}
		verdicts, err := r.post(ctx, &batch)
		for i := 0; i < len(verdicts) && err == nil; i++ {
			err = sink.Write(&held[i], &verdicts[i])
		}
		batch, held = serve.Batch{}, nil
		return errors.Join(err, sink.Flush())
	}
	var latest time.Time
	for m := range queue {
		if m.Time.IsZero() {
			m.Time = latest
		}
		latest = m.Time
		encoded, err := serve.Encode(&m)
		if err != nil {
			r.skip(placeOf(m) + ": " + err.Error())
			continue
		}
		fits := batch.Add(encoded, serve.MaxBody)
		if !fits {
			err, fits = send(), batch.Add(encoded, serve.MaxBody)
		}
		if fits {
			held = append(held, m)
		} else {
			r.skip(fmt.Sprintf("%s: over the server's limit of %d bytes", placeOf(m), serve.MaxBody))
		}
		if err == nil && len(queue) == 0 {
			err = send()
		}
		if err != nil {
			return err
		}
	}
	return send()
}

// post waits out a busy server for about a minute.
func (r *remote) post(ctx context.Context, batch *serve.Batch) ([]message.Verdict, error) {
	const tries = 8
	body := batch.Bytes()
	for try := 1; ; try++ {
		request, err := http.NewRequestWithContext(ctx, http.MethodPost, r.address, bytes.NewReader(body))
		if err != nil {
			return nil, err
		}
		request.Header = http.Header{"Authorization": {"Bearer " + adminToken()}, "Content-Type": {"application/json"}}
		response, err := r.client.Do(request)
		if err != nil {
			return nil, err
		}
		busy := response.Status == http.StatusTooManyRequests || response.Status == http.StatusServiceUnavailable
		if busy && try < tries && serve.Sleep(ctx, 250*time.Millisecond<<try) {
			continue
		}
		var answer struct {
			api.Verdicts
			Detail string
		}
		err = json.Unmarshal(response.Body, &answer)
		if refusal := response.Err(); refusal != nil {
			return nil, fmt.Errorf("%w: %s", refusal, printable(answer.Detail))
		}
		if err != nil || len(answer.Verdicts.Verdicts) != batch.Count {
			return nil, fmt.Errorf("%s did not answer as Wary does", response.URL.Redacted())
		}
		return answer.Verdicts.Verdicts, nil
	}
}
