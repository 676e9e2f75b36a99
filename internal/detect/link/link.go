// Package link draws evidence from a message's links, sender and attachments. It never touches the network.
package link

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/wary/wary/internal/message"
	"github.com/wary/wary/internal/text/indicator"
)

//go:generate go run ./gen

// Found is an indicator in one field of a message: its text, subject or quoted text.
type Found struct {
	Field string
	indicator.Indicator
}

// Check returns the evidence about m, heaviest first and at most one a code. found holds each field's indicators in
// the order that indicator.Scan gave them. Spans count bytes, and are empty for a header that has no field.
func Check(m *message.Message, found []Found) []message.Evidence {
	c := checker{m: m}
	c.checkSender()
	c.checkAttachments()
	c.checkLinks(targets(m, found), found)
	slices.SortStableFunc(c.evidence, func(a, b message.Evidence) int { return cmp.Compare(b.Weight, a.Weight) })
	return c.evidence
}

// shortText is the length of two SMS. Longer honest messages link to all sorts of places.
const shortText = 320

type checker struct {
	m *message.Message
	// sender is the host of the sender's address. Its name is empty when there is none.
	sender   host
	evidence []message.Evidence
}

func (c *checker) has(code string) bool {
	return slices.ContainsFunc(c.evidence, func(e message.Evidence) bool { return e.Code == code })
}

func (c *checker) add(code string, span message.Span, format string, args ...any) {
	if !c.has(code) {
		c.evidence = append(c.evidence, message.Evidence{Code: code, Detail: fmt.Sprintf(format, args...), Weight: weights[code], Span: span})
	}
}

func (c *checker) checkLinks(links []target, found []Found) {
	if len(links) == 0 {
		return
	}
	var (
		seen     = map[string]host{}
		strange  []target
		allKnown = true
	)
	for _, t := range links {
		h, again := seen[t.host]
		if !again {
			h = lookUp(t.host)
			seen[t.host] = h
			c.checkHost(h, t.span)
		}
		c.checkAddress(t, h)
		c.checkLabel(t, h)
		allKnown = allKnown && h.isOwnSite() && !t.redirects
		if !again && !h.isEstablished() && !h.is(tracker) {
			strange = append(strange, t)
		}
	}
	if len(strange) > 0 {
		c.checkClaim(seen, strange[0])
		c.checkMassMention()
		if h := seen[strange[0].host]; len(c.m.Text) <= shortText && h.traits&^cheap == 0 && !c.has(CodeTracked) {
			c.add(CodeUnknown, strange[0].span, "A short message that leads to %s, a site that is not well known.", h)
		}
	}
	if allKnown && !c.hasDoubts() && !slices.ContainsFunc(found, leadsElsewhere) {
		c.add(CodeKnown, links[0].span, "Every link goes to a well-known organisation's own site, such as %s.", seen[links[0].host])
	}
}

// checkMassMention looks for the ping with which a stolen chat account spreads a link.
func (c *checker) checkMassMention() {
	for _, ping := range [...]string{"@everyone", "@here"} {
		text := c.m.Text
		if at := strings.Index(text, ping); at >= 0 && (at == 0 || !isAlnum(text[at-1])) && wordEnd(text, at+1) == at+len(ping) {
			c.add(CodeMassMention, message.Span{Start: at, End: at + len(ping)}, "Calls the whole room to a link on a site that is not well known.")
		}
	}
}

func (c *checker) hasDoubts() bool {
	return slices.ContainsFunc(c.evidence, func(e message.Evidence) bool { return e.Weight > weights[CodeHiddenText] })
}

// leadsElsewhere tells a wallet or a free mailbox. Beside one, an honest link is only a prop.
func leadsElsewhere(f Found) bool {
	return f.Kind == indicator.Wallet || f.Kind == indicator.Email && lookUp(f.Host).is(freeMail)
}

// checkHost judges a host by what kind it is and, when it is unknown, by its spelling.
func (c *checker) checkHost(h host, span message.Span) {
	switch {
	case h.is(local):
		return
	case h.is(address):
		c.add(CodeRawIP, span, "The link goes to a bare IP address, %s, not to a named site.", h)
		return
	case h.is(messenger):
		c.add(CodeMessenger, span, "The link, on %s, leads to a private chat or a group invitation.", h)
	case h.is(tracker):
	case h.is(shortener):
		c.add(CodeShortener, span, "The link is shortened by %s, which hides where it goes.", h)
	case h.is(subdomains):
		c.add(CodeFreeHosting, span, "%s is on a service where anyone can set up a site.", h)
	case h.is(files):
		c.add(CodeFileSharing, span, "The link goes to %s, where anyone can publish a file or a form.", h)
	}
	if h.owned == "" {
		return
	}
	if h.is(cheap) && !h.is(subdomains) {
		c.add(CodeSuspiciousTLD, span, "%s has an ending that throwaway sites favour.", h)
	}
	if code, b := imitation(h); b != nil {
		c.add(code, span, imitationDetails[code], h, b.name)
		return
	}
	if hasForeignLookalikes(h) {
		c.add(CodeIDN, span, "%s is spelt with letters that only look like ordinary ones.", h)
	}
	if word := lureWord(h); word != "" {
		c.add(CodeLureWords, span, "%s is not a known site, and its name leans on the word %q.", h, word)
	} else if looksRandom(h) {
		c.add(CodeRandomHost, span, "The name %s looks machine-made.", h)
	}
	if !h.is(subdomains|reserved) && resemblesPhishing(h) {
		c.add(CodeHostModel, span, "%s is spelt like the sites of known phishing.", h)
	}
}

// checkAddress judges how one link is written and what its path holds.
func (c *checker) checkAddress(t target, h host) {
	if t.mangled {
		c.add(CodeMangled, t.span, "The link to %s is mangled so that filters miss it, though a click still opens it.", h)
	} else if how := t.disguise(); how != "" && !h.is(local) {
		c.add(CodeDisguised, t.span, "The link to %s is disguised: %s.", h, how)
	}
	path, _, _ := strings.Cut(strings.ToLower(t.path()), "?")
	if strings.HasPrefix(path, "/invite/") && h.brand != nil && h.brand.name == "Discord" {
		c.checkHost(lookUp("discord.gg"), t.span)
	}
	if h.isEstablished() || h.is(local|tracker) {
		return
	}
	if ending := extension(path); isDownloadedProgram(ending) {
		c.add(CodeProgram, t.span, "The link downloads a program (%s) from %s.", ending, h)
	}
	if b := brandInPath(path); b != nil && !h.is(shortener|files) {
		c.add(CodeBrandInPath, t.span, "The link names %s after its host, but goes to %s.", b.name, h)
	}
}

// checkLabel compares the site that a link shows with the one that it opens.
func (c *checker) checkLabel(t target, h host) {
	if t.shown == "" {
		return
	}
	shown := lookUp(t.shown)
	if shown.site == h.site || shown.brand != nil && shown.brand == h.brand {
		return
	}
	code := CodeMismatch
	switch famous := shown.brand != nil || shown.is(known); {
	case h.is(tracker) || h.isOwnSite(), looksLikeTracker(h) && (!famous || h.site == c.sender.site):
		c.add(CodeTracked, t.span, "A link that shows %s passes through %s, as click tracking does.", shown, h)
		return
	case famous && !looksLikeTracker(h):
		code = CodeMismatchKnown
	}
	c.add(code, t.span, "A link shows %s but opens %s.", shown, h)
}

// checkClaim looks for a text that speaks as a brand and has no link to it.
func (c *checker) checkClaim(hosts map[string]host, elsewhere target) {
	// An unchecked From line is easily forged, so it excuses only what looks like the brand's click tracking.
	if c.sender.isOwnSite() && (c.m.Auth == message.AuthPass || c.m.Auth == "" && looksLikeTracker(hosts[elsewhere.host])) {
		return
	}
	for _, field := range [...]string{message.FieldSenderName, message.FieldSubject, message.FieldText} {
		b, span := claimedBrand(c.m, field)
		if b == nil {
			continue
		}
		for _, h := range hosts {
			if b.owns(h) {
				return
			}
		}
		c.add(CodeBrandClaim, span, "The message speaks as %s, but its link goes to %s.", b.name, hosts[elsewhere.host])
		return
	}
}
