package read

import (
	"cmp"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/wary/wary/internal/message"
)

// workspace is what the index files of a Slack export say.
type workspace struct {
	source string
	users  map[string]slackUser
	// pairs gives the two members of each direct conversation.
	pairs map[string][]string
}

type slackUser struct{ name, handle, email string }

func isSlackDay(name string) bool {
	_, err := time.Parse("2006-01-02.json", name)
	return err == nil
}

// slackDays lists the day files of the export in a folder, oldest first, or nothing when it is no export.
func (t *tree) slackDays(folder string, entries []fs.DirEntry) (days []string) {
	if !slices.ContainsFunc(entries, func(e fs.DirEntry) bool {
		return slices.Contains([]string{"channels.json", "users.json", "org_users.json", "dms.json", "groups.json", "mpims.json"}, e.Name())
	}) {
		return nil
	}
	for _, channel := range entries {
		if !channel.IsDir() {
			continue
		}
		files, err := fs.ReadDir(t.files, path.Join(folder, channel.Name()))
		if err != nil {
			days = append(days, path.Join(folder, channel.Name(), "2000-01-01.json")) // opening it reports the cause
		}
		for _, file := range files {
			if isSlackDay(file.Name()) {
				days = append(days, path.Join(folder, channel.Name(), file.Name()))
			}
		}
	}
	slices.SortStableFunc(days, func(a, b string) int { return cmp.Compare(path.Base(a), path.Base(b)) })
	return days
}

func (t *tree) readSlackExport(folder string, days []string) error {
	t.workspace = t.loadWorkspace(folder)
	for _, day := range days {
		if err := t.readFile(day, (*input).read); err != nil {
			return err
		}
	}
	return nil
}

// loadWorkspace reads the index files, each of which is optional.
func (t *tree) loadWorkspace(folder string) *workspace {
	w := &workspace{source: t.nameOf(folder), users: map[string]slackUser{}, pairs: map[string][]string{}}
	for _, index := range []string{"users.json", "org_users.json", "dms.json"} {
		_ = t.withFile(path.Join(folder, index), func(in *input) error {
			scan := &in.document().scan
			if c, _ := scan.peek(); c != '[' {
				return nil
			}
			for scan.skip(1); scan.more(); {
				raw, _ := scan.value()
				entry := gjson.Parse(raw)
				field := func(path string) string { return strings.Clone(entry.Get(path).Str) }
				if index == "dms.json" {
					w.pairs[field("id")] = list(entry.Get("members"))
				} else {
					name := cmp.Or(field("profile.display_name"), field("real_name"), field("profile.real_name"), field("name"))
					w.users[field("id")] = slackUser{name, field("name"), field("profile.email")}
				}
			}
			return nil
		})
	}
	return w
}

type slack struct {
	*chat
	*workspace
}

// slackDay starts on a day file. Its folder is the channel, and the folder above that is the export.
func (d *document) slackDay() dialect {
	if !isSlackDay(filepath.Base(d.name)) {
		c := d.chat("")
		c.group = true
		return slack{c, &workspace{}}
	}
	root, channel := filepath.Join(d.name, "..", ".."), filepath.Base(filepath.Dir(d.name))
	if d.workspace == nil || d.workspace.source != root {
		d.workspace = &workspace{source: root}
		if d.archive == nil {
			d.workspace = (&tree{run: d.run, files: os.DirFS(root), name: root}).loadWorkspace(".")
		}
	}
	d.source = root
	c := d.chat(channel)
	for _, member := range d.workspace.pairs[channel] {
		c.meet(account("slack", member))
	}
	c.group, c.settled = len(c.people) != 2, true
	return slack{c, d.workspace}
}

func (s slack) finish() error { return s.flush() }

func (s slack) add(m message.Message, e object) error {
	switch e["subtype"].Str {
	case "channel_join", "channel_leave", "group_join", "group_leave", "channel_archive", "channel_unarchive", "message_deleted":
		return nil
	case "message_changed":
		if e["message"].IsObject() {
			e = objectOf(e["message"])
		}
	}
	id := cmp.Or(e["user"].Str, e["bot_id"].Str)
	user, profile := s.users[id], e["user_profile"]
	name := cmp.Or(e["username"].Str, profile.Get("display_name").Str, profile.Get("real_name").Str, user.name, e["bot_profile"].Get("name").Str)
	s.in.setAuthor(&m, "slack", id, name, user.handle, user.email)
	m.ID, m.Time = scalar(e["ts"]), unixTime(e["ts"].Float())
	if parent := e["thread_ts"].Str; parent != m.ID {
		m.InReplyTo = parent
	}
	m.Text = s.markup(&m, e["text"].Str)
	// Slack shows the blocks, and the text only in notifications. Both are judged.
	if shown := s.blocks(&m, e["blocks"]); m.Text == "" || saysMore(shown, m.Text) {
		m.Text = joinLines(m.Text, shown)
	}
	var cards []string
	for _, card := range e["attachments"].Array() {
		cards = append(cards, cmp.Or(s.blocks(&m, card), s.markup(&m, card.Get("fallback").Str)))
	}
	if m.Quoted = paragraphs(cards...); m.Text == "" && e.has("bot_id") {
		m.Text, m.Quoted = m.Quoted, ""
	}
	for _, file := range append(e["files"].Array(), e["file"].Array()...) {
		addAttachment(&m, file.Get("name").Str)
	}
	return s.chat.add(m)
}

// blocks returns the words of blocks or of an attachment, and adds their links and buttons.
func (s slack) blocks(m *message.Message, value gjson.Result) string {
	var words []string
	label := ""
	eachString(value, func(key, text string) {
		switch key {
		case "text", "title", "pretext", "footer", "value":
			label = s.markup(m, text)
			words = append(words, label)
		case "url", "title_link":
			if !strings.Contains(m.Text, text) && !slices.ContainsFunc(m.Links[:min(len(m.Links), 20)], func(l message.Link) bool { return l.URL == text }) {
				addLink(m, withoutToken(text), label)
			}
		}
	})
	return joinLines(words...)
}

var (
	slackTag   = pattern(`<[^<>]+>`)
	slackToken = pattern(`[?&]t=xox[a-z]-[\w-]+`)
	slackText  = strings.NewReplacer("&lt;", "<", "&gt;", ">", "&amp;", "&")
)

// withoutToken drops the access token that an export puts in the address of a file.
func withoutToken(url string) string { return slackToken().ReplaceAllString(url, "") }

func (s slack) markup(m *message.Message, text string) string {
	if strings.Contains(text, "<") {
		text = slackTag().ReplaceAllStringFunc(text, func(tag string) string {
			target, label, _ := strings.Cut(tag[1:len(tag)-1], "|")
			switch {
			case strings.HasPrefix(target, "@"):
				m.Mentions = append(m.Mentions, account("slack", target[1:]))
				return "@" + cmp.Or(label, s.users[target[1:]].name, target[1:])
			case strings.HasPrefix(target, "#"):
				return "#" + cmp.Or(label, target[1:])
			case strings.HasPrefix(target, "!"):
				return cmp.Or(label, "@"+target[1:])
			case label == "":
				return withoutToken(target)
			}
			addLink(m, slackText.Replace(withoutToken(target)), slackText.Replace(label))
			return label
		})
	}
	return slackText.Replace(text)
}
