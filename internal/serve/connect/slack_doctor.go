package connect

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// SlackManifest describes the app that the Slack connector needs.
//
//go:embed slack-manifest.yaml
var SlackManifest string

func slackScopes() []string {
	_, scopes, _ := strings.Cut(SlackManifest, "    bot:\n")
	scopes, _, _ = strings.Cut(scopes, "settings:")
	return strings.Fields(strings.ReplaceAll(scopes, "- ", ""))
}

func (s *slackApp) examine(ctx context.Context, c *Checkup) error {
	self, response, err := web{}.call(ctx, http.MethodPost, s.URL+"/auth.test", bearer(s.BotToken), nil)
	if err != nil {
		return err
	}
	if !self.Get("ok").Bool() {
		return fmt.Errorf("bot_token was refused: %s", self.Get("error").Str)
	}
	if _, _, err := s.api.StartSocketModeContext(ctx); err != nil {
		c.add(Problem, "app_token cannot open Socket Mode, for which it needs the scope connections:write: %v", err)
	}
	granted := strings.Split(strings.ReplaceAll(response.Header.Get("X-OAuth-Scopes"), " ", ""), ",")
	if missing := slices.DeleteFunc(slackScopes(), func(scope string) bool { return slices.Contains(granted, scope) }); len(missing) > 0 {
		c.add(Problem, "the app lacks the scopes %s: install it again from wary doctor --slack-manifest", strings.Join(missing, ", "))
	}
	channels, err := s.joined(ctx)
	if err != nil {
		return err
	}
	if len(channels) == 0 {
		c.add(Problem, "the app is in no channel of %s: type /invite @%s in each", self.Get("team").Str, self.Get("user").Str)
	}
	titles := map[string]string{}
	for _, channel := range channels {
		titles[channel.Get("id").Str] = "#" + channel.Get("name").Str
		c.add(Sees, "#%s", channel.Get("name").Str)
	}
	c.add(Sees, `any message given to the shortcut "Check this message", or sent to the app`)
	err = s.pages(ctx, "conversations.list", "channels", url.Values{"exclude_archived": {"true"}}, func(channel gjson.Result) {
		if titles[channel.Get("id").Str] == "" {
			c.add(Blind, "#%s, until the app is invited", channel.Get("name").Str)
		}
	})
	c.add(Blind, "direct messages between people, and private channels that the app is not in")
	s.alerting.examine(c, func(channel string) (string, error) {
		if titles[channel] == "" {
			return "", errors.New("invite the app there")
		}
		return titles[channel], nil
	})
	if s.Warn {
		c.add(Does, "warn in private whom an attack mentions or answers")
	}
	return err
}
