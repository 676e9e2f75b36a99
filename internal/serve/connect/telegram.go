package connect

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/go-telegram/bot"
	"github.com/tidwall/gjson"

	"github.com/wary/wary/internal/read"
)

type telegramBot struct {
	base
	moderating
	Token string `toml:"token"`
	// Groups are watched, and no others, since anybody can add a bot to a group of their own.
	Groups []identifier `toml:"groups"`

	api       *bot.Bot
	later     errands
	moderator *moderator
	// strange holds the unlisted groups that were logged.
	strange map[string]bool
}

func (t *telegramBot) prepare() error {
	err := cmp.Or(t.resolve("token", &t.Token), t.webAddress("https://api.telegram.org"), t.moderating.prepare(), numeric("groups", t.Groups...))
	if err == nil && (!strings.Contains(t.Token, ":") || url.PathEscape(t.Token) != t.Token) {
		err = errors.New("token must be as BotFather gave it: digits, a colon and letters")
	}
	if err == nil {
		t.api, err = bot.New(t.Token, bot.WithServerURL(t.URL), bot.WithHTTPClient(time.Minute, web{}), bot.WithSkipGetMe())
	}
	return err
}

func (t *telegramBot) start() {
	t.later, t.strange = t.errands(), map[string]bool{}
	t.moderator = newModerator(&desk{base: &t.base, post: t.post}, &t.moderating, t.act)
	t.run("updates", t.poll)
}

// call is for the methods whose answer is read as JSON. The library's own polling confirms an update before it is
// handled, and drops one that its types cannot hold.
func (t *telegramBot) call(ctx context.Context, method string, parameters object) (gjson.Result, error) {
	reply, response, err := web{}.call(ctx, http.MethodPost, t.URL+"/bot"+t.Token+"/"+method, nil, parameters)
	switch {
	case err != nil:
	case response.Status == http.StatusConflict:
		err = errors.New("another program polls with this token, or the bot has a webhook")
	case !reply.Get("ok").Bool():
		err = fmt.Errorf("%s: %s", method, cmp.Or(reply.Get("description").Str, http.StatusText(response.Status)))
	}
	return reply.Get("result"), err
}

// poll stores no position: Telegram keeps each update until a later offset confirms it.
func (t *telegramBot) poll(ctx context.Context) error {
	kinds := []string{"message", "edited_message", "channel_post", "edited_channel_post", "callback_query", "my_chat_member"}
	for offset := int64(0); ; {
		updates, err := t.call(ctx, "getUpdates", object{"offset": offset, "timeout": 30, "allowed_updates": kinds})
		if err != nil {
			return err
		}
		// After a quiet week ids start anew, and may be lower.
		offset = 0
		for _, update := range updates.Array() {
			for _, kind := range kinds {
				if item := update.Get(kind); item.Exists() {
					err = t.take(ctx, kind, item)
				}
			}
			if err != nil {
				return err
			}
			offset = update.Get("update_id").Int() + 1
		}
	}
}

func (t *telegramBot) take(ctx context.Context, kind string, item gjson.Result) error {
	const mostStrange = 100
	chat := item.Get("chat.id").Raw
	messages := read.Live{Source: t.Name, Chat: chat}.Telegram(item)
	switch isWatched := slices.Contains(t.Groups, identifier(chat)); {
	case kind == "callback_query":
		text, err := t.moderator.press(ctx, item.Get("message.chat.id").Raw, item.Get("from.id").Raw, item.Get("data").Str)
		if err != nil {
			return err
		}
		t.later(func(ctx context.Context) error {
			_, err := t.api.AnswerCallbackQuery(ctx, &bot.AnswerCallbackQueryParams{CallbackQueryID: item.Get("id").Str, Text: text})
			return err
		})
	case item.Get("chat.type").Str == "private":
		if kind == "message" {
			t.later(func(ctx context.Context) error { return t.answerIn(ctx, chat, messages, t.post) })
		}
	case item.Get("migrate_to_chat_id").Exists() && (isWatched || chat == string(t.Alerts)):
		t.warn(fmt.Sprintf("group %s is now %s: change its id in the configuration", chat, item.Get("migrate_to_chat_id").Raw), nil)
	case isWatched:
		t.titles.Store(chat, item.Get("chat.title").Str)
		_, err := t.ingest(ctx, messages...)
		return err
	case chat != string(t.Alerts) && !t.strange[chat] && len(t.strange) < mostStrange:
		t.strange[chat] = true
		t.warn(fmt.Sprintf("not watching %s (%s): to watch it, add its id to groups", chat, item.Get("chat.title").Str), nil)
	}
	return nil
}

func (t *telegramBot) examine(ctx context.Context, c *Checkup) error {
	self, err := t.call(ctx, "getMe", nil)
	if err != nil {
		return err
	}
	if hook, err := t.call(ctx, "getWebhookInfo", nil); err != nil {
		return err
	} else if hook.Get("url").Str != "" {
		c.add(Problem, "the bot has a webhook, which takes all its messages: remove it, or make another bot")
	}
	titleOf := func(chat string) (string, error) {
		found, err := t.call(ctx, "getChat", object{"chat_id": chat})
		return cmp.Or(found.Get("title").Str, chat), err
	}
	if len(t.Groups) == 0 {
		c.add(Blind, "any group, as groups is empty: wary serve logs the id of each group that the bot is added to")
	}
	for _, group := range t.Groups {
		title, errChat := titleOf(string(group))
		member, err := t.call(ctx, "getChatMember", object{"chat_id": group, "user_id": self.Get("id").Int()})
		switch status := member.Get("status").Str; {
		case cmp.Or(errChat, err) != nil:
			c.add(Problem, "%s: %v", title, cmp.Or(errChat, err))
		case status == "left" || status == "kicked":
			c.add(Problem, "the bot is not in %s", title)
		case status != "administrator" && !self.Get("can_read_all_group_messages").Bool():
			c.add(Problem, "privacy mode hides the messages of %s: make the bot an administrator, or turn it off with BotFather's /setprivacy and add the bot again", title)
		default:
			c.add(Sees, "%s", title)
			if len(t.Moderators) > 0 && (!member.Get("can_delete_messages").Bool() || !member.Get("can_restrict_members").Bool()) {
				c.add(Problem, "the buttons need the rights to delete messages and to ban users in %s", title)
			}
		}
	}
	c.add(Sees, "any message forwarded to @%s in private", self.Get("username").Str)
	c.add(Blind, "private chats between people, other bots' messages, and anything from before the bot joined")
	t.moderating.examine(c, titleOf)
	return nil
}
