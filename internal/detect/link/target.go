package link

import (
	"net/url"
	"strings"

	"github.com/wary/wary/internal/message"
	"github.com/wary/wary/internal/text/indicator"
)

// target is a place that a message sends its reader to.
type target struct {
	span message.Span
	// written is the link as it stands in the message, and value the same refanged.
	written, value string
	host           string
	// shown is the host that the link's label names, if it names one.
	shown string
	// redirects is true when the link holds another.
	redirects bool
	mangled   bool
}

func isLink(found indicator.Indicator) bool {
	return (found.Kind == indicator.URL || found.Kind == indicator.Domain) && found.Host != ""
}

func targets(m *message.Message, found []Found) []target {
	var links []target
	shown := ""
	for i, f := range found {
		if !isLink(f.Indicator) {
			continue
		}
		span := message.Span{Start: f.Start, End: f.End, Field: f.Field}
		text := m.Part(span)
		if i+1 < len(found) && found[i+1].Field == f.Field && isLink(found[i+1].Indicator) && joinsLabel(text[f.End:found[i+1].Start]) {
			shown = f.Host
			continue
		}
		links = follow(links, target{span: span, written: text[f.Start:f.End], value: f.Value, host: f.Host, shown: shown, mangled: f.Mangled})
		shown = ""
	}
	for i, l := range m.Links {
		// Browsers drop tabs and line breaks from a link.
		scanned := indicator.Scan(lineBreaks.Replace(l.URL))
		if len(scanned) == 0 || !isLink(scanned[0]) {
			continue
		}
		span := message.Span{End: len(l.URL), Field: message.FieldLinks, Item: i}
		links = follow(links, target{span: span, value: scanned[0].Value, host: scanned[0].Host, shown: labelHost(l.Label)})
	}
	return links
}

var lineBreaks = strings.NewReplacer("\n", "", "\r", "", "\t", "")

// joinsLabel tells what stands between a label and its target: in Markdown, or in the plain part of a mail.
func joinsLabel(between string) bool {
	switch strings.Trim(between, "/*_") {
	case "](", "](<", "<", " <":
		return true
	}
	return false
}

// labelHost returns the host of a label that is little but a link.
func labelHost(label string) string {
	for _, found := range indicator.Scan(label) {
		if isLink(found) && 2*(found.End-found.Start) > len(strings.TrimSpace(label)) {
			return found.Host
		}
	}
	return ""
}

// follow appends t and the links that it redirects to, as far as they are spelt out in it.
func follow(links []target, t target) []target {
	const deepest = 3
	for range deepest {
		inner, ok := t.inner()
		if !ok {
			break
		}
		next := target{span: t.span, value: inner.Value, host: inner.Host}
		// Only a known service can be believed about where it sends the reader.
		if outer := lookUp(t.host); outer.isEstablished() || outer.is(tracker) {
			next.shown, t.shown = t.shown, ""
		}
		t.redirects = true
		links, t = append(links, t), next
	}
	return append(links, t)
}

func (t target) inner() (indicator.Indicator, bool) {
	path := t.path()
	if rest, ok := strings.CutPrefix(path, "/amp/"); ok && strings.Contains(t.host, "google.") {
		path = "https://" + strings.TrimPrefix(rest, "s/")
	}
	at := strings.Index(path, "http")
	if at < 0 {
		return indicator.Indicator{}, false
	}
	path, _, _ = strings.Cut(path[at:], "&")
	if decoded, err := url.PathUnescape(path); err == nil {
		path = decoded
	}
	if found := indicator.Scan(path); len(found) > 0 && found[0].Kind == indicator.URL && strings.Contains(found[0].Host, ".") {
		return found[0], true
	}
	return indicator.Indicator{}, false
}

// split returns the user, host and port, and then all that follows them.
func (t target) split() (authority, path string) {
	rest := t.value
	if scheme, after, ok := strings.Cut(rest, "://"); ok && len(scheme) <= len("https") {
		rest = after
	}
	if at := strings.IndexAny(rest, "/?#"); at >= 0 {
		return rest[:at], rest[at:]
	}
	return rest, ""
}

func (t target) path() string {
	_, path := t.split()
	return path
}

// disguise says how the link hides its host from a reader or a filter. Defanging is no disguise.
func (t target) disguise() string {
	authority, _ := t.split()
	user, name, hasUser := strings.Cut(authority, "@")
	if !hasUser {
		user, name = "", authority
	}
	switch {
	case strings.ContainsAny(t.written, "\r\n") && !strings.Contains(t.written, "://"+authority):
		return "its start is split over lines"
	case strings.Contains(user, ".") || strings.Contains(user, "%"):
		return "what stands before the @ is not its host"
	case strings.Contains(name, "%"):
		return "its host is percent-encoded"
	case isNumeric(t.host) && strings.Count(t.host, ".") != 3 && len(t.host) > 7, strings.HasPrefix(t.host, "0x") && isNumeric(t.host):
		return "its host is an IP address written as a number"
	case !isASCII(name) && isASCII(t.host):
		return "its host has styled or invisible characters"
	}
	return ""
}
