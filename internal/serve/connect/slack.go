package connect

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/slack-go/slack"
	"github.com/slack-go/slack/socketmode"
	"github.com/tidwall/gjson"

	"github.com/wary/wary/internal/message"
	"github.com/wary/wary/internal/read"
)

// slackApp is an app in one workspace, in Socket Mode.
type slackApp struct {
	base
	alerting
	AppToken string `toml:"app_token"`
	BotToken string `toml:"bot_token"`
	// Warn sends a private warning to whom an attack addresses.
	Warn bool `toml:"warn"`

	api   *slack.Client
	later errands
	// user and bot are the app's own ids.
	user, bot string

	namesLock sync.Mutex
	names     map[string]string
	namesTime time.Time
}

func (s *slackApp) prepare() error {
	err := cmp.Or(s.resolve("app_token", &s.AppToken), s.resolve("bot_token", &s.BotToken), s.webAddress("https://slack.com/api"), s.alerting.prepare())
	switch {
	case err != nil:
		return err
	case !strings.HasPrefix(s.AppToken, "xapp-") || !strings.HasPrefix(s.BotToken, "xoxb-"):
		return errors.New("app_token must start with xapp-, and bot_token with xoxb-")
	case string(s.Alerts) != strings.ToUpper(string(s.Alerts)) || strings.HasPrefix(string(s.Alerts), "#"):
		return errors.New("alerts takes a channel's id, such as C0123456789, which is at the foot of the channel's details")
	}
	s.api = slack.New(s.BotToken, slack.OptionAppLevelToken(s.AppToken), slack.OptionAPIURL(s.URL+"/"), slack.OptionHTTPClient(web{}))
	return nil
}

func (s *slackApp) start() {
	s.later = s.errands()
	d := &desk{base: &s.base, alerting: &s.alerting, post: s.post}
	if s.Warn {
		d.react = s.warnTargets
	}
	d.start()
	s.run("events", s.listen)
}

func (s *slackApp) listen(ctx context.Context) error {
	self, err := s.api.AuthTestContext(ctx)
	if err != nil {
		return fmt.Errorf("bot_token: %w", err)
	}
	s.user, s.bot = self.UserID, self.BotID
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	socket, ended := socketmode.New(s.api, socketmode.OptionDialer(s.dialer())), make(chan error, 1)
	go func() { ended <- socket.RunContext(ctx) }()
	stop := func() {}
	defer func() { stop() }()
	for {
		var event socketmode.Event
		select {
		case err := <-ended:
			return fmt.Errorf("app_token: %w", err)
		case event = <-socket.Events:
		}
		var envelope string
		var payload gjson.Result
		if event.Request != nil {
			envelope, payload = event.Request.EnvelopeID, gjson.ParseBytes(event.Request.Payload)
		}
		switch data := event.Data.(type) {
		case *slack.ConnectingEvent:
			stop()
		case *socketmode.ConnectedEvent:
			stop = s.keepUp(ctx, s.readHistory)
		case *slack.ConnectionErrorEvent:
			s.warn("cannot connect", data.ErrorObj)
		case *socketmode.ErrorBadMessage:
			// What the library's types cannot hold must still be judged.
			envelope, payload = gjson.GetBytes(data.Message, "envelope_id").Str, gjson.GetBytes(data.Message, "payload")
		}
		if envelope == "" {
			continue
		}
		if err := s.take(ctx, payload); err != nil {
			return err
		}
		if err := socket.AckCtx(ctx, envelope, nil); err != nil {
			return err
		}
	}
}

func (s *slackApp) take(ctx context.Context, payload gjson.Result) error {
	event := payload.Get("event")
	channel := event.Get("channel").Str
	switch {
	case payload.Get("type").Str == "message_action" && payload.Get("callback_id").Str == "wary_check":
		isOwn := s.isSelf(payload.Get("message"))
		s.later(func(ctx context.Context) error { return s.answerShortcut(ctx, payload, isOwn) })
	case event.Get("type").Str != "message" || s.isSelf(event) || isPreview(event):
	case event.Get("channel_type").Str == "im":
		if subtype := event.Get("subtype").Str; subtype != "" && subtype != "file_share" {
			break
		}
		s.later(func(ctx context.Context) error { return s.answerIn(ctx, channel, s.read(ctx, channel, event), s.post) })
	default:
		_, err := s.ingest(ctx, s.read(ctx, channel, event)...)
		return err
	}
	return nil
}

func (s *slackApp) isSelf(event gjson.Result) bool {
	return cmp.Or(event.Get("message.user").Str, event.Get("user").Str) == s.user ||
		s.bot != "" && cmp.Or(event.Get("message.bot_id").Str, event.Get("bot_id").Str) == s.bot
}

// isPreview tells a change that only adds Slack's own preview of a link.
func isPreview(event gjson.Result) bool {
	now, before := event.Get("message"), event.Get("previous_message")
	return before.Exists() && now.Get("text").Str == before.Get("text").Str && now.Get("blocks").Raw == before.Get("blocks").Raw &&
		len(now.Get("attachments").Array()) == len(now.Get("attachments.#.from_url").Array())
}

func (s *slackApp) read(ctx context.Context, channel string, event gjson.Result) []message.Message {
	// Slack wants its acknowledgement within three seconds.
	ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	messages := read.Live{Source: s.Name, Chat: channel}.Slack(event, func(id string) string { return s.nameOf(ctx, id) })
	parent := cmp.Or(event.Get("message.parent_user_id").Str, event.Get("parent_user_id").Str)
	if len(messages) > 0 && parent != "" && "slack:"+parent != messages[0].Sender {
		messages[0].Recipients = []string{"slack:" + parent}
	}
	return messages
}

// nameOf forgets names after a few minutes, since an impostor changes theirs.
func (s *slackApp) nameOf(ctx context.Context, id string) string {
	s.namesLock.Lock()
	if time.Since(s.namesTime) > 5*time.Minute {
		s.names, s.namesTime = map[string]string{}, time.Now()
	}
	name, known := s.names[id]
	s.namesLock.Unlock()
	if known {
		return name
	}
	user, err := s.api.GetUserInfoContext(ctx, id)
	if err == nil {
		name = cmp.Or(user.Profile.DisplayName, user.RealName, user.Profile.RealName, user.Name)
	}
	if !errors.Is(err, errUnavailable) {
		s.namesLock.Lock()
		defer s.namesLock.Unlock()
		s.names[id] = name
	}
	return name
}
