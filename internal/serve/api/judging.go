package api

import (
	"context"
	"net/http"

	"github.com/wary/wary/internal/intel/entity"
	"github.com/wary/wary/internal/intel/extract"
	"github.com/wary/wary/internal/message"
	"github.com/wary/wary/internal/serve"
	"github.com/wary/wary/internal/store"
	"github.com/wary/wary/internal/text/restore"
)

// Queue takes messages for workers to judge, and returns once they are durable.
type Queue interface {
	Enqueue(context.Context, []message.Message) error
}

// Verdicts answers a batch, in its order.
type Verdicts struct {
	Verdicts []message.Verdict `json:"verdicts"`
}

// Accepted answers a batch that was left for the workers.
type Accepted struct {
	IDs []string `json:"ids"`
}

// Restored is a text with its disguise undone.
type Restored struct {
	ID         string `json:"id"`
	Restored   string `json:"restored"`
	Obfuscated bool   `json:"obfuscated"`
}

// Extracted lists a text's entities, with offsets in code points.
type Extracted struct {
	ID       string          `json:"id"`
	Entities []entity.Entity `json:"entities"`
}

func (a *api) judging() []operation {
	batch := answer("POST /v1/messages/batch", store.Ingest, "Judge and store up to 1,000 messages in order, all or none", a.ingestBatch, "source")
	batch.in = new([]message.Message)
	operations := []operation{
		onMessage("POST /v1/messages", "Judge a message, and answer once it and its verdict are durable", verdictBy(a.Ingest)),
		batch,
		onMessage("POST /v1/check", "Judge a message or, with own set, a draft, and store nothing", verdictBy(a.Check)),
		onMessage("POST /v1/restore", "Undo a text's disguise", a.restore),
		onMessage("POST /v1/extract", "Find the entities in a text", a.extract),
	}
	if a.queue == nil {
		return operations
	}
	return append(operations, operation{
		pattern: "POST /v1/queue", role: store.Ingest, summary: "Leave up to 1,000 messages for the workers", query: batch.query,
		in: batch.in, out: new(Accepted), status: http.StatusAccepted, handle: a.enqueue,
	})
}

func onMessage[Out any](pattern, summary string, handle func(context.Context, message.Message) (Out, error)) operation {
	o := answer(pattern, store.Ingest, summary, func(r *http.Request) (out Out, err error) {
		messages, err := messagesOf(r, false)
		if err != nil {
			return out, err
		}
		return handle(r.Context(), messages[0])
	}, "source")
	o.in = new(message.Message)
	return o
}

func verdictBy(judge func(context.Context, ...message.Message) ([]serve.Result, error)) func(context.Context, message.Message) (message.Verdict, error) {
	return func(ctx context.Context, m message.Message) (message.Verdict, error) {
		results, err := judge(ctx, m)
		if err != nil {
			return message.Verdict{}, err
		}
		return results[0].Verdict, nil
	}
}

func (a *api) ingestBatch(r *http.Request) (Verdicts, error) {
	messages, err := messagesOf(r, true)
	if err != nil {
		return Verdicts{}, err
	}
	results, err := a.Ingest(r.Context(), messages...)
	verdicts := make([]message.Verdict, len(results))
	for i := range results {
		verdicts[i] = results[i].Verdict
	}
	return Verdicts{verdicts}, err
}

func (a *api) enqueue(w http.ResponseWriter, r *http.Request) error {
	messages, err := messagesOf(r, true)
	if err == nil {
		err = a.queue.Enqueue(r.Context(), messages)
	}
	if err != nil {
		return err
	}
	ids := make([]string, len(messages))
	for i := range messages {
		ids[i] = messages[i].ID
	}
	return writeJSON(w, http.StatusAccepted, Accepted{ids})
}

func (a *api) restore(ctx context.Context, m message.Message) (out Restored, err error) {
	err = a.OnCore(ctx, func() error {
		result := restore.Text(m.Text)
		out = Restored{m.ID, result.Text, result.Obfuscated}
		return nil
	})
	return out, err
}

func (a *api) extract(ctx context.Context, m message.Message) (Extracted, error) {
	out := Extracted{m.ID, []entity.Entity{}}
	err := a.OnCore(ctx, func() error {
		tagger, err := a.tagger()
		if err != nil {
			return err
		}
		offsets := message.NewOffsets(m.Text)
		for _, e := range tagger.Entities(extract.Prepare(m.Text)) {
			e.Start, e.End = offsets.Point(e.Start), offsets.Point(e.End)
			out.Entities = append(out.Entities, e)
		}
		return nil
	})
	return out, err
}
