package connect

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/slack-go/slack"
	"github.com/tidwall/gjson"

	"github.com/wary/wary/internal/store"
)

func slackBlocks(c card) []slack.Block {
	section := func(kind, text string) slack.Block {
		return slack.NewSectionBlock(slack.NewTextBlockObject(kind, text, false, false), nil, nil)
	}
	blocks := []slack.Block{section(slack.MarkdownType, "*"+c.Title+"*"), section(slack.PlainTextType, c.Body)}
	if c.Link != "" {
		blocks = append(blocks, section(slack.MarkdownType, "<"+c.Link+"|Open in Wary>"))
	}
	return blocks
}

func slackOptions(c card) slack.MsgOption {
	return slack.MsgOptionCompose(slack.MsgOptionText(c.Title, true), slack.MsgOptionBlocks(slackBlocks(c)...),
		slack.MsgOptionDisableLinkUnfurl(), slack.MsgOptionDisableMediaUnfurl())
}

func (s *slackApp) post(ctx context.Context, channel, id string, c card) (_ string, err error) {
	if id == "" {
		_, id, err = s.api.PostMessageContext(ctx, channel, slackOptions(c))
		return id, err
	}
	if _, _, _, err = s.api.UpdateMessageContext(ctx, channel, id, slackOptions(c)); err != nil && err.Error() == "message_not_found" {
		err = errGone
	}
	return id, err
}

// warnTargets warns each person whom an attack names or answers, once an alert. Slack drops an ephemeral message
// unless its reader is looking, so a direct one goes too.
func (s *slackApp) warnTargets(ctx context.Context, e *store.Entry, f *file) error {
	const mostPerMessage, mostPerAlert = 10, 200
	if e.Message.Reporter != "" {
		return nil
	}
	c := newCard("Careful: a message to you looks like a con", describe(e)...)
	targets := slices.Concat(e.Message.Recipients, e.Message.Mentions)
	for _, account := range targets[:min(len(targets), mostPerMessage)] {
		if account == e.Message.Sender || slices.Contains(f.Warned, checksum(account)) || len(f.Warned) == mostPerAlert {
			continue
		}
		user := strings.TrimPrefix(account, "slack:")
		// Slack takes a channel in the same place, and a forged mention must not reach one.
		if !strings.HasPrefix(user, "U") && !strings.HasPrefix(user, "W") {
			continue
		}
		// Somebody outside a private channel must not be shown what was said in it.
		_, err := s.api.PostEphemeralContext(ctx, targetOf(e).chat, user, slackOptions(c))
		if err == nil {
			_, err = s.post(ctx, user, "", c)
		}
		if errors.Is(err, errUnavailable) {
			return err
		}
		if f.Warned = append(f.Warned, checksum(account)); err != nil {
			s.warn("cannot warn "+account, err)
		}
	}
	return nil
}

// answerShortcut judges a message that may come from a conversation that the app cannot see. Only a flagged one is stored.
func (s *slackApp) answerShortcut(ctx context.Context, payload gjson.Result, isOwn bool) error {
	user := payload.Get("user.id").Str
	messages := s.read(ctx, payload.Get("channel.id").Str, payload.Get("message"))
	c := newCard("Wary cannot check this", "It is a notice, or one of Wary's own messages.")
	if len(messages) > 0 && !isOwn {
		messages[0].Reporter = "slack:" + user
		results, err := s.service.Check(ctx, messages[0])
		if err == nil && isFlagged(&results[0].Verdict) {
			results, err = s.ingest(ctx, messages[0])
		}
		if err != nil {
			return err
		}
		c = answer(results[0].Stored)
	}
	if address, err := url.Parse(payload.Get("response_url").Str); err == nil &&
		(s.isOwn(address) || address.Scheme == "https" && address.Host == "hooks."+s.address.Host) {
		_, response, err := web{}.call(ctx, http.MethodPost, address.String(), nil, object{"response_type": "ephemeral", "text": c.Title, "blocks": slackBlocks(c)})
		if err == nil && response.Status == http.StatusOK {
			return nil
		}
	}
	_, err := s.post(ctx, user, "", c)
	return err
}
