package report

import (
	"cmp"
	"slices"
	"strings"

	"github.com/wary/wary/internal/detect/social"
	"github.com/wary/wary/internal/message"
)

// Bounds on what a page remembers of people.
const (
	// mostListed bounds each list of names.
	mostListed = 60
	// mostTracked bounds the lures, groups and people that are followed, and mostTies the pairs that are counted.
	mostTracked = 20_000
	mostTies    = 100_000
)

// party is a person, or a conversation that stands for its readers.
type party struct{ account, name string }

func partyOf(account, name string) party {
	return party{strings.Clone(clip(social.Account(account), nameSize)), strings.Clone(clip(cmp.Or(name, account), nameSize))}
}

func senderOf(m *message.Message) party {
	if m.Own && m.Sender == "" {
		return party{"you", "you"}
	}
	return partyOf(m.Sender, m.SenderName)
}

// String shows the account too, since a name is whatever its sender chose.
func (p party) String() string {
	if social.Account(p.name) == p.account || p.account == "" {
		return inert(p.name)
	}
	return inert(p.name + " (" + p.account + ")")
}

func addOnce[T comparable](list []T, items ...T) []T {
	for _, item := range items {
		if len(list) < mostListed && !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}

// target is somebody who got a lure, and what they did about it.
type target struct {
	party
	// place is true while only the conversation is known.
	place    bool
	answered bool
	gave     []string
}

// lure is a message that was flagged or that looks like others, while its conversation may still answer it.
type lure struct {
	id      string
	sender  party
	targets []*target
	risk    float64
	flagged bool
	group   *group
}

// group is like lures. It is a campaign once a verdict says so.
type group struct {
	id       string
	campaign bool
	messages int
	risk     float64
	sample   string
	lures    []*lure
}

// exposure is what one protected person has disclosed to outsiders.
type exposure struct {
	person          party
	kinds, labels   []string
	to              []party
	messages, leaks int
}

// people follows who got which lure, who answered, who gave what away, and who writes to whom.
type people struct {
	insider func(string) bool
	// open holds each conversation's lure, and partners the last outsider to write in it.
	open      recent[conversationKey, *lure]
	partners  recent[conversationKey, party]
	groups    recent[string, *group]
	campaigns []*group
	// lures are flagged ones, among them the riskiest.
	lures     []*lure
	exposures map[string]*exposure
	ties      map[[2]string]int
	// partial is true once a campaign or an exposure had to be left out.
	partial bool
}

// recent is a map that forgets the half of its entries that was used longest ago.
type recent[K comparable, V any] struct{ newer, older map[K]V }

func (r *recent[K, V]) get(key K) V {
	if value, found := r.newer[key]; found {
		return value
	}
	return r.older[key]
}

func (r *recent[K, V]) set(key K, value V) {
	if r.newer == nil || len(r.newer) >= mostTracked {
		r.newer, r.older = map[K]V{}, r.newer
	}
	r.newer[key] = value
}

func (p *people) add(m *message.Message, v *message.Verdict, showSecrets bool) {
	sender, key := senderOf(m), conversationKey{m.Source, m.Conversation}
	readers := p.readers(m, key)
	if open := p.open.get(key); open != nil && open.sender.account != sender.account {
		open.hear(m, v, sender)
	}
	for _, reader := range readers {
		if pair := [2]string{min(sender.account, reader.account), max(sender.account, reader.account)}; len(p.ties) < mostTies || p.ties[pair] > 0 {
			p.ties[pair]++
		}
	}
	switch {
	case m.Own:
		p.expose(v, sender, readers)
		return
	case m.Conversation != "":
		p.partners.set(key, sender)
	}
	if v.Level != message.Safe || v.Group != "" {
		p.addLure(m, v, sender, readers, showSecrets)
	}
}

// readers returns a message's recipients or, for an own one without any, whoever it answers.
func (p *people) readers(m *message.Message, key conversationKey) (readers []party) {
	for _, recipient := range m.Recipients[:min(len(m.Recipients), mostListed)] {
		readers = append(readers, partyOf(recipient, ""))
	}
	if partner := p.partners.get(key); len(readers) == 0 && m.Own && partner.account != "" {
		readers = append(readers, partner)
	}
	return readers
}

func (p *people) addLure(m *message.Message, v *message.Verdict, sender party, readers []party, showSecrets bool) {
	key := conversationKey{m.Source, m.Conversation}
	l := p.open.get(key)
	if l == nil || l.sender.account != sender.account {
		replaces := l == nil || !l.flagged || v.Level != message.Safe
		l = &lure{sender: sender}
		if len(readers) == 0 && m.Conversation != "" {
			l.targets = []*target{{party: party{"#" + m.Source + m.Conversation, clip(m.Conversation, nameSize)}, place: true}}
		}
		if m.Conversation != "" && replaces {
			p.open.set(key, l)
		}
	}
	for _, reader := range readers {
		if l.find(reader) == nil && len(l.targets) < mostListed {
			l.targets = append(l.targets, &target{party: reader})
		}
	}
	l.id, l.risk = m.ID, max(l.risk, v.Risk)
	if v.Level != message.Safe && !l.flagged {
		l.flagged = true
		if p.lures = append(p.lures, l); len(p.lures) > 4*mostListed {
			p.lures = riskiest(p.lures)[:mostListed]
		}
	}
	if v.Group == "" {
		return
	}
	g := p.groups.get(v.Group)
	if g == nil {
		g = &group{id: v.Group}
	}
	p.groups.set(v.Group, g)
	if g.messages++; v.Risk > g.risk {
		g.risk, g.sample = v.Risk, strings.Clone(clip(newMasker(m, v, showSecrets).text, sentenceSize))
	}
	if l.group != g {
		l.group, g.lures = g, addOnce(g.lures, l)
	}
	if v.Campaign != "" && !g.campaign {
		if g.campaign = true; len(p.campaigns) < mostTracked/10 {
			p.campaigns = append(p.campaigns, g)
		} else {
			p.partial = true
		}
	}
}

// riskiest sorts lures, with those that drew something out first.
func riskiest(lures []*lure) []*lure {
	harm := func(l *lure) float64 {
		if slices.ContainsFunc(l.targets, func(t *target) bool { return len(t.gave) > 0 }) {
			return 1 + l.risk
		}
		return l.risk
	}
	slices.SortStableFunc(lures, func(a, b *lure) int { return cmp.Compare(harm(b), harm(a)) })
	return lures
}

func (l *lure) find(who party) *target {
	if at := slices.IndexFunc(l.targets, func(t *target) bool { return t.account == who.account }); at >= 0 {
		return l.targets[at]
	}
	return nil
}

// hear notes an answer. In a group, other people's talk is an answer only when it says so.
func (l *lure) hear(m *message.Message, v *message.Verdict, speaker party) {
	t := l.find(speaker)
	switch {
	case t != nil:
	case !m.Own && (m.InReplyTo == "" || m.InReplyTo != l.id), len(l.targets) >= mostListed:
		return
	case m.Own && len(l.targets) == 1 && (l.targets[0].place || m.Sender == ""):
		if t = l.targets[0]; t.place {
			t.party, t.place = speaker, false
		}
	default:
		t = &target{party: speaker}
		l.targets = append(l.targets, t)
	}
	t.answered, t.gave = true, addOnce(t.gave, v.Discloses...)
}

func (p *people) expose(v *message.Verdict, person party, readers []party) {
	outsiders := slices.DeleteFunc(slices.Clone(readers), func(r party) bool { return p.insider != nil && p.insider(r.account) })
	if len(v.Discloses) == 0 || len(readers) > 0 && len(outsiders) == 0 && !v.Leak {
		return
	}
	e := p.exposures[person.account]
	if e == nil {
		if len(p.exposures) >= mostTracked {
			p.partial = true
			return
		}
		e = &exposure{person: person}
		p.exposures[person.account] = e
	}
	e.kinds, e.to = addOnce(e.kinds, v.Discloses...), addOnce(e.to, outsiders...)
	for _, tag := range v.Tags {
		e.labels = addOnce(e.labels, tag.Label)
	}
	if e.messages++; v.Leak {
		e.leaks++
	}
}
