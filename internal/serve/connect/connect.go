// Package connect watches Slack, Telegram, Discord, mailboxes and Facebook Pages for a serve.Service.
//
// A connector confirms a message to its service, or moves its stored position, only once the message is durable. All
// that it does about an alert follows the stored alerts, so a restart loses none of it.
package connect

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/wary/wary/internal/message"
	"github.com/wary/wary/internal/report"
	"github.com/wary/wary/internal/serve"
)

// Connector is one configured account at a service.
type Connector interface {
	core() *base
	// prepare checks and completes the settings. It contacts nobody.
	prepare() error
	// start adds the jobs.
	start()
	// examine asks the service what the account can see, and changes nothing.
	examine(context.Context, *Checkup) error
}

// Attach adds the connectors' jobs to a service. Each first logs the problems that Examine finds.
func Attach(s *serve.Service, connectors []Connector) {
	for _, c := range connectors {
		b := c.core()
		b.service = s
		b.run("checkup", func(ctx context.Context) error {
			for _, finding := range Examine(ctx, c).Findings {
				if finding.Kind == Problem && ctx.Err() == nil {
					b.warn(finding.Text, nil)
				}
			}
			return nil
		})
		c.start()
	}
}

// base is what every connector has.
type base struct {
	// Name is the Source of the messages, and keys the stored positions.
	Name string `toml:"name"`
	URL  string `toml:"url"`

	service *serve.Service
	address *url.URL
	// rest is the least time between two posts to one chat. Telegram's limit, 20 a minute, is the lowest.
	rest time.Duration

	mu      sync.Mutex
	secrets []string
	// titles names the watched chats, by their read.Live Chat.
	titles sync.Map
}

func (b *base) core() *base { return b }

// keepSecret has a value removed from errors and logs.
func (b *base) keepSecret(value string) {
	const most = 32 // Access tokens keep coming. The configured secrets are first, and stay.
	b.mu.Lock()
	defer b.mu.Unlock()
	if value == "" || slices.Contains(b.secrets, value) {
		return
	}
	if len(b.secrets) == most {
		b.secrets = slices.Delete(b.secrets, most/2, most/2+1)
	}
	b.secrets = append(b.secrets, value)
}

// scrub makes a service's words fit for a log or a terminal.
func (b *base) scrub(text string) string {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, secret := range b.secrets {
		text = strings.NewReplacer(secret, "[secret]", url.QueryEscape(secret), "[secret]").Replace(text)
	}
	return report.Plain(clip(text, 600))
}

func (b *base) scrubbed(err error) error {
	if err == nil {
		return nil
	}
	return errors.New(b.scrub(err.Error()))
}

func (b *base) warn(what string, err error) {
	attributes := []any{"connector", b.Name}
	if err != nil {
		attributes = append(attributes, "error", b.scrubbed(err))
	}
	b.service.Log.Warn(b.scrub(what), attributes...)
}

// run adds a job that starts again after an error.
func (b *base) run(name string, job func(context.Context) error) {
	b.service.Go(b.Name+" "+name, func(ctx context.Context) error { return b.scrubbed(job(ctx)) })
}

// ingest returns once the messages are durable, and waits out a busy service. A message that the service cannot take
// is stored as unreadable, so that it neither passes unseen nor holds up those behind it.
func (b *base) ingest(ctx context.Context, messages ...message.Message) (results []serve.Result, err error) {
	for _, m := range messages {
		result, err := b.service.Ingest(ctx, m)
		for serve.IsPassing(err) && serve.Sleep(ctx, time.Second) {
			b.warn("waiting to store a message", err)
			result, err = b.service.Ingest(ctx, m)
		}
		if err != nil && ctx.Err() == nil {
			b.warn("cannot judge a message", err)
			result, err = b.service.Ingest(ctx, message.Message{
				ID: m.ID, Source: m.Source, Conversation: m.Conversation, Sender: m.Sender, Channel: m.Channel, Unreadable: "it could not be judged",
			})
		}
		if err != nil {
			return nil, err
		}
		results = append(results, result...)
	}
	return results, nil
}

// errands are answers to people. They wait apart from the messages, which a slow or flooded chat must not hold up.
type errands func(func(context.Context) error)

func (b *base) errands() errands {
	const mostWaiting, workers = 100, 4
	queue := make(chan func(context.Context) error, mostWaiting)
	for i := range workers {
		b.run(fmt.Sprint("answers ", i), func(ctx context.Context) error {
			for {
				select {
				case <-ctx.Done():
					return nil
				case errand := <-queue:
					if err := errand(ctx); err != nil && ctx.Err() == nil {
						b.warn("cannot answer", err)
					}
				}
			}
		})
	}
	return func(errand func(context.Context) error) {
		select {
		case queue <- errand:
		default:
			b.warn("too many answers are waiting, so one was dropped", nil)
		}
	}
}

// answerIn judges what somebody pasted or forwarded in a private chat with Wary, and stores nothing.
func (b *base) answerIn(ctx context.Context, chat string, messages []message.Message, post poster) error {
	c := newCard("Wary checks messages", "Forward or paste one here, and Wary says whether it looks like a con. It reads words, not pictures.")
	if len(messages) > 0 && messages[0].Text != "/start" {
		m := messages[0]
		if m.Text == "" {
			m.Text, m.Quoted = m.Quoted, ""
		}
		// Whoever asks is not the author, so their standing must not count.
		m.Sender, m.SenderName, m.Conversation = "", "", ""
		results, err := b.service.Check(ctx, m)
		if err != nil {
			return err
		}
		c = answer(results[0].Stored)
	}
	_, err := post(ctx, chat, "", c)
	return err
}
