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

	"github.com/tidwall/gjson"

	"github.com/wary/wary/internal/read"
)

type discordBot struct {
	base
	moderating
	Token string `toml:"token"`
	// Servers are watched, and no others, since anybody can add a public bot to a server of their own.
	Servers []identifier `toml:"servers"`

	later     errands
	moderator *moderator
	session   discordSession
}

func (d *discordBot) prepare() error {
	err := cmp.Or(d.resolve("token", &d.Token), d.webAddress("https://discord.com/api/v10"), d.moderating.prepare(), numeric("servers", d.Servers...))
	if err == nil && len(d.Servers) == 0 {
		err = errors.New("servers is missing: list the ids of those to watch")
	}
	return err
}

func (d *discordBot) start() {
	d.later = d.errands()
	d.moderator = newModerator(&desk{base: &d.base, post: d.post}, &d.moderating, d.act)
	d.run("gateway", d.listen)
}

// Codes of Discord's refusals.
const (
	discordUnknownMessage = 10008
	discordUnknownBan     = 10026
	discordNoAccess       = 50001
)

type discordError struct {
	code int64
	text string
}

func (e discordError) Error() string { return e.text }

func hasCode(err error, code int64) bool {
	refusal, ok := errors.AsType[discordError](err)
	return ok && refusal.code == code
}

func (d *discordBot) call(ctx context.Context, method, path string, body object) (gjson.Result, error) {
	header := http.Header{"Authorization": {"Bot " + d.Token}, "User-Agent": {"DiscordBot (https://github.com/wary/wary, 1)"}}
	reply, response, err := web{}.call(ctx, method, d.URL+path, header, body)
	if err == nil && response.Status/100 != 2 {
		err = discordError{reply.Get("code").Int(), cmp.Or(reply.Get("message").Str, http.StatusText(response.Status))}
	}
	return reply, err
}

func (d *discordBot) get(ctx context.Context, path string) (gjson.Result, error) {
	return d.call(ctx, http.MethodGet, path, nil)
}

func (d *discordBot) take(ctx context.Context, self, event string, item gjson.Result) error {
	const buttonPress, reply, ephemeral = 3, 4, 64
	server, channel := item.Get("guild_id").Str, item.Get("channel_id").Str
	switch {
	case event == "INTERACTION_CREATE" && item.Get("type").Int() == buttonPress:
		text, err := d.moderator.press(ctx, channel, cmp.Or(item.Get("member.user.id").Str, item.Get("user.id").Str), item.Get("data.custom_id").Str)
		if err != nil {
			return err
		}
		d.later(func(ctx context.Context) error {
			path := "/interactions/" + url.PathEscape(item.Get("id").Str) + "/" + url.PathEscape(item.Get("token").Str) + "/callback"
			_, err := d.call(ctx, http.MethodPost, path, object{"type": reply, "data": object{"content": text, "flags": ephemeral}})
			return err
		})
	case event == "MESSAGE_CREATE" && server == "" && !item.Get("author.bot").Bool():
		d.later(func(ctx context.Context) error {
			return d.answerIn(ctx, channel, read.Live{Source: d.Name, Chat: channel}.Discord(item), d.post)
		})
	case (event == "MESSAGE_CREATE" || event == "MESSAGE_UPDATE") && slices.Contains(d.Servers, identifier(server)):
		return d.judge(ctx, self, server, item)
	}
	return nil
}

// judge passes over the moderators' channel, where lures are discussed.
func (d *discordBot) judge(ctx context.Context, self, server string, item gjson.Result) error {
	author, channel := item.Get("author.id").Str, item.Get("channel_id").Str
	if author == "" || author == self || channel == string(d.Alerts) {
		return nil
	}
	_, err := d.ingest(ctx, read.Live{Source: d.Name, Chat: server + "/" + channel}.Discord(item)...)
	return err
}

// channels returns those of a server that hold messages, with its active threads.
func (d *discordBot) channels(ctx context.Context, server identifier) ([]gjson.Result, error) {
	channels, err := d.get(ctx, "/guilds/"+string(server)+"/channels")
	if err != nil {
		return nil, err
	}
	threads, err := d.get(ctx, "/guilds/"+string(server)+"/threads/active")
	const category, directory, forum, media = 4, 14, 15, 16
	return slices.DeleteFunc(append(channels.Array(), threads.Get("threads").Array()...), func(channel gjson.Result) bool {
		return slices.Contains([]int64{category, directory, forum, media}, channel.Get("type").Int())
	}), err
}

func (d *discordBot) readHistory(ctx context.Context, self string, since time.Time) error {
	// An id starts with the milliseconds since 2015.
	first := uint64(since.UnixMilli()-1420070400000) << 22
	isPassing := func(what string, err error) bool {
		if _, refused := errors.AsType[discordError](err); !refused {
			return err != nil
		}
		if !hasCode(err, discordNoAccess) {
			d.warn("cannot catch up on "+what, err)
		}
		return false
	}
	for _, server := range d.Servers {
		channels, err := d.channels(ctx, server)
		if isPassing(string(server), err) {
			return err
		}
		for _, channel := range channels {
			id := channel.Get("id").Str
			if d.titles.Store(string(server)+"/"+id, "#"+channel.Get("name").Str); channel.Get("last_message_id").Uint() <= first {
				continue
			}
			if err := d.readChannel(ctx, self, string(server), id, first); isPassing(id, err) {
				return err
			}
		}
	}
	return nil
}

func (d *discordBot) readChannel(ctx context.Context, self, server, channel string, after uint64) error {
	const limit = 100
	for {
		page, err := d.get(ctx, fmt.Sprintf("/channels/%s/messages?limit=%d&after=%d", url.PathEscape(channel), limit, after))
		if err != nil {
			return err
		}
		items := page.Array()
		slices.SortFunc(items, func(a, b gjson.Result) int { return cmp.Compare(a.Get("id").Uint(), b.Get("id").Uint()) })
		for _, item := range items {
			if err := d.judge(ctx, self, server, item); err != nil {
				return err
			}
			after = item.Get("id").Uint()
		}
		if len(items) < limit {
			return nil
		}
	}
}

// post sets the body as a code block, in which Discord reads no Markdown.
func (d *discordBot) post(ctx context.Context, channel, id string, c card) (string, error) {
	const row, plainButton, grey, noEmbeds = 1, 2, 2, 4
	rows := []object{}
	for buttons := range slices.Chunk(c.Buttons, 3) {
		var keys []object
		for _, b := range buttons {
			keys = append(keys, object{"type": plainButton, "style": grey, "label": b.Label, "custom_id": b.Data})
		}
		rows = append(rows, object{"type": row, "components": keys})
	}
	body := object{
		"content": "**" + c.Title + "**\n```\n" + c.Body + "\n```" + c.Link, "components": rows, "flags": noEmbeds, "allowed_mentions": object{"parse": []string{}},
	}
	method, path := http.MethodPost, "/channels/"+url.PathEscape(channel)+"/messages"
	if id != "" {
		method, path = http.MethodPatch, path+"/"+url.PathEscape(id)
	}
	sent, err := d.call(ctx, method, path, body)
	if hasCode(err, discordUnknownMessage) {
		err = errGone
	}
	return sent.Get("id").Str, err
}

func (d *discordBot) act(ctx context.Context, v verb, on target) (err error) {
	server, channel, _ := strings.Cut(on.chat, "/")
	if !slices.Contains(d.Servers, identifier(server)) || numeric("", identifier(channel), identifier(on.message), identifier(on.user)) != nil {
		return errors.New("the message is not from a watched server")
	}
	member, ban := "/guilds/"+server+"/members/"+on.user, "/guilds/"+server+"/bans/"+on.user
	switch v {
	case verbDelete:
		_, err = d.call(ctx, http.MethodDelete, "/channels/"+channel+"/messages/"+on.message, nil)
	case verbMute:
		_, err = d.call(ctx, http.MethodPatch, member, object{"communication_disabled_until": time.Now().Add(muteSpan).UTC().Format(time.RFC3339)})
	case verbUnmute:
		_, err = d.call(ctx, http.MethodPatch, member, object{"communication_disabled_until": nil})
	case verbBan:
		_, err = d.call(ctx, http.MethodPut, ban, object{"delete_message_seconds": 0})
	case verbUnban:
		_, err = d.call(ctx, http.MethodDelete, ban, nil)
	}
	if hasCode(err, discordUnknownMessage) || hasCode(err, discordUnknownBan) {
		return nil
	}
	return err
}

func (d *discordBot) examine(ctx context.Context, c *Checkup) error {
	const contentIntent = 1<<18 | 1<<19
	const administrator, toModerate = 1 << 3, 1<<2 | 1<<13 | 1<<40
	application, err := d.get(ctx, "/applications/@me")
	if err != nil {
		return err
	}
	if application.Get("flags").Int()&contentIntent == 0 {
		c.add(Problem, "%s", noContentIntent)
	}
	joined, err := d.get(ctx, "/users/@me/guilds")
	if err != nil {
		return err
	}
	for _, id := range d.Servers {
		server := joined.Get(`#(id=="` + string(id) + `")`)
		if !server.Exists() {
			c.add(Problem, "the bot is not in the server %s", id)
			continue
		}
		name, rights := server.Get("name").Str, server.Get("permissions").Uint()
		if len(d.Moderators) > 0 && rights&administrator == 0 && rights&toModerate != toModerate {
			c.add(Problem, "the buttons need Manage Messages, Timeout Members and Ban Members in %s", name)
		}
		channels, err := d.channels(ctx, id)
		if err != nil {
			return err
		}
		for _, channel := range channels {
			if _, err := d.get(ctx, "/channels/"+url.PathEscape(channel.Get("id").Str)); hasCode(err, discordNoAccess) {
				c.add(Blind, "#%s in %s, which the bot may not view", channel.Get("name").Str, name)
			} else if err != nil {
				return err
			} else if channel.Get("id").Str != string(d.Alerts) {
				c.add(Sees, "#%s in %s", channel.Get("name").Str, name)
			}
		}
	}
	c.add(Sees, "any message forwarded to the bot in private")
	c.add(Blind, "direct messages between people")
	d.moderating.examine(c, func(id string) (string, error) {
		channel, err := d.get(ctx, "/channels/"+id)
		return "#" + channel.Get("name").Str, err
	})
	return nil
}
