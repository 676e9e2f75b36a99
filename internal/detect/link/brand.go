package link

import (
	"slices"
	"strings"
	"sync"

	"github.com/wary/wary/internal/message"
)

type brand struct {
	name    string
	domains []string
}

func (b *brand) owns(h host) bool {
	return h.brand == b || slices.ContainsFunc(b.domains, func(domain string) bool {
		return h.name == domain || strings.HasSuffix(h.name, "."+domain)
	})
}

// term is a brand's name in a text or its word in a host.
type term struct {
	text string
	// shape is a host word's skeleton.
	shape string
	// ordinary is true when the term is also an ordinary word.
	ordinary bool
	brand    *brand
}

type brandTable struct {
	all    []*brand
	words  []term
	byWord map[string]*brand
	// names holds the names by their first word in lower case.
	names map[string][]term
}

var brands = sync.OnceValue(func() *brandTable {
	t := &brandTable{byWord: map[string]*brand{}, names: map[string][]term{}}
	byName := map[string]*brand{}
	for row := range rows(listedBrands + generatedBrands) {
		columns := strings.Split(row, "|")
		names := strings.Split(strings.TrimSpace(columns[0]), ", ")
		name, domains := strings.TrimSuffix(names[0], "?"), strings.Fields(columns[2])
		if b := byName[name]; b != nil {
			b.domains = append(b.domains, domains...)
			continue
		}
		b := &brand{name, domains}
		byName[name], t.all = b, append(t.all, b)
		for _, name := range names {
			name, ordinary := strings.CutSuffix(name, "?")
			first := strings.ToLower(name[:wordEnd(name, 0)])
			t.names[first] = append(t.names[first], term{text: name, ordinary: ordinary, brand: b})
		}
		for word := range strings.FieldsSeq(columns[1]) {
			word, ordinary := strings.CutSuffix(word, "?")
			t.words, t.byWord[word] = append(t.words, term{word, skeleton(word), ordinary, b}), b
		}
	}
	return t
})

func isAlnum(c byte) bool { return c >= '0' && c <= '9' || c|0x20 >= 'a' && c|0x20 <= 'z' }

func wordEnd(text string, at int) int {
	for at < len(text) && isAlnum(text[at]) {
		at++
	}
	return at
}

// claimedBrand finds the first place near the start of a field where it speaks as a brand, and not merely about one.
func claimedBrand(m *message.Message, field string) (*brand, message.Span) {
	const reach = 600
	text := m.Part(message.Span{Field: field})
	head := []byte(text[:min(len(text), reach)])
	for i, c := range head {
		if c >= 'A' && c <= 'Z' {
			head[i] |= 0x20
		}
	}
	lower, names, previous := string(head), brands().names, ""
	for at := 0; at < len(lower); at++ {
		end := wordEnd(lower, at)
		if end == at {
			continue
		}
		for _, name := range names[lower[at:end]] {
			stop := at + len(name.text)
			if stop > len(lower) || !strings.EqualFold(lower[at:stop], name.text) || wordEnd(lower, stop) > stop {
				continue
			}
			if name.ordinary && text[at] != name.text[0] || isInLink(lower, at, stop) {
				continue
			}
			if speaksAs(field, name, previous, lower[stop:]) {
				return name.brand, message.Span{Start: at, End: stop, Field: field}
			}
		}
		previous, at = lower[at:end], end
	}
	return nil, message.Span{}
}

func isInLink(text string, start, end int) bool {
	return start > 0 && strings.IndexByte("/@#=-", text[start-1]) >= 0 ||
		end+1 < len(text) && text[end] == '.' && isAlnum(text[end+1])
}

// speaksAs judges a brand's name by the word before it and the text after it.
func speaksAs(field string, name term, previous, after string) bool {
	rest := strings.TrimLeft(after, " ®™-")
	next := rest[:wordEnd(rest, 0)]
	official := false
	switch next {
	case "support", "security", "team", "alert", "alerts", "notice", "notification", "customer", "billing", "service", "services",
		"fraud", "helpdesk", "account", "online", "bank", "delivery":
		official = true
	}
	switch {
	case field == message.FieldSenderName:
		// "Chase Miller" is a person, and "Pat via Dropbox" names the carrier.
		return previous != "via" && (official || previous == "" && (rest == "" || !name.ordinary))
	case previous == "":
		return official || rest != "" && strings.IndexByte(":])", rest[0]) >= 0 || next == "your"
	case previous == "your":
		switch next {
		case "package", "parcel", "shipment", "id", "wallet", "card", "order", "payment", "subscription", "membership", "refund", "password":
			return true
		}
		return official
	}
	return previous == "dear" && (official || next == "user" || next == "member") || previous == "from" && official
}

// brandInPath finds a brand's word beside a lure word in a path, as in "/paypal/login".
func brandInPath(path string) *brand {
	const reach = 200
	var named *brand
	lured := false
	for part := range strings.FieldsFuncSeq(path[:min(len(path), reach)], func(r rune) bool { return r == '/' || r == '.' || r == '_' }) {
		if b := brands().byWord[part]; b != nil && len(part) > 3 {
			named = b
		}
		lured = lured || lures()[part] == strongLure
	}
	if !lured {
		return nil
	}
	return named
}
