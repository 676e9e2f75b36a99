package read

import (
	"cmp"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"

	"github.com/wary/wary/internal/message"
)

// meta reads a thread from the download of Facebook or Instagram, which lists the newest message first.
type meta struct {
	in     *input
	thread object
	timeline
}

func metaPage(name string) int {
	return number(strings.TrimSuffix(strings.TrimPrefix(name, "message_"), ".json"))
}

func isMetaPage(name string) bool { return strings.HasPrefix(name, "message_") && metaPage(name) > 0 }

// readMetaThread reads the oldest page first, and leaves the thread's media alone.
func (t *tree) readMetaThread(folder string, entries []fs.DirEntry) error {
	slices.SortStableFunc(entries, func(a, b fs.DirEntry) int { return cmp.Compare(metaPage(b.Name()), metaPage(a.Name())) })
	for _, entry := range entries {
		if entry.IsDir() || isPicture(entry.Name()) {
			continue
		}
		if err := t.readFile(path.Join(folder, entry.Name()), (*input).read); err != nil {
			return err
		}
	}
	return nil
}

func (t *meta) add(m message.Message, e object) error {
	t.in.setAuthor(&m, "meta", "", mendMojibake(cmp.Or(e["sender_name"].Str, e["senderName"].Str)))
	m.Time = unixTime(cmp.Or(e["timestamp_ms"].Float(), e["timestamp"].Float()))
	m.Text = mendMojibake(cmp.Or(e["content"].Str, e["text"].Str))
	m.Quoted = mendMojibake(e["share"].Get("share_text").Str)
	addLink(&m, mendMojibake(e["share"].Get("link").Str), "")
	for _, kind := range []string{"files", "photos", "videos", "audio_files", "gifs", "media"} {
		for _, uri := range list(e[kind].Get("#.uri")) {
			addAttachment(&m, mendMojibake(uri))
		}
	}
	return t.timeline.add(m)
}

func (t *meta) finish() error {
	if isMetaPage(filepath.Base(t.in.name)) {
		t.in.source = filepath.Dir(t.in.name)
	}
	title := mendMojibake(cmp.Or(t.thread["title"].Str, t.thread["threadName"].Str))
	c := t.in.chat(title)
	for _, person := range t.thread["participants"].Array() {
		c.meet(mendMojibake(cmp.Or(person.Str, person.Get("name").Str)))
	}
	// A direct thread is named for the other person, and lists the owner of the download last.
	owner := ""
	if len(c.people) == 2 && c.people[0] == title && len(t.in.Me) == 0 {
		owner = c.people[1]
	}
	return cmp.Or(t.drain(func(m message.Message) error {
		m.Own = m.Own || owner != "" && m.Sender == owner
		return c.add(m)
	}), c.flush())
}

// mendMojibake undoes Meta's habit of writing each byte of UTF-8 as a character of its own.
func mendMojibake(text string) string {
	if bytes, err := charmap.ISO8859_1.NewEncoder().String(text); err == nil && utf8.ValidString(bytes) {
		return bytes
	}
	return text
}
