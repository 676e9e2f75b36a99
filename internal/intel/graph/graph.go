// Package graph is the knowledge graph: what reports and scans say, merged by name and kept in SQLite.
package graph

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/wary/wary/internal/intel"
	"github.com/wary/wary/internal/intel/entity"
	"github.com/wary/wary/internal/intel/extract"
	"github.com/wary/wary/internal/intel/gazetteer"
	"github.com/wary/wary/internal/intel/relation"
	"github.com/wary/wary/internal/text/token"
)

// Event is the type of a node that stands for something that happened.
const Event = "Event"

// Node is one thing.
type Node struct {
	ID   string
	Type string
	entity.Identity
	Aliases []string
	// Hostile marks an indicator that was presented as an attacker's, and that is safe to block.
	Hostile bool
	// First and Last are when the earliest and the latest of its sources were added.
	First, Last time.Time
}

// Edge is a relation between two nodes, and where it was read.
type Edge struct{ Head, Type, Tail, Source, Sentence string }

// Source is a report or a scan, with the nodes that it names.
type Source struct {
	ID, Title string
	Added     time.Time
	Nodes     []Node
	Edges     []Edge
}

func newNode(e entity.Entity) Node {
	if e.Type == entity.Nationality {
		e.Type, e.Value = entity.Place, e.Canonical()
	}
	n := Node{Type: e.Type, Identity: e.Identity}
	n.Name = e.Canonical()
	key := entity.Key(n.Name)
	switch e.Type {
	case entity.Domain, entity.Email, entity.Hash, entity.IP:
		n.Name = strings.ToLower(n.Name)
		key = n.Name
	case entity.CVE:
		n.Name = strings.ToUpper(n.Name)
	case entity.URL, entity.Wallet, entity.Path, entity.Filename:
		key = n.Name
	}
	if n.ID = e.Type + ":" + key; e.Attack != "" {
		n.ID = "attack:" + e.Attack
	}
	if !strings.EqualFold(e.Value, n.Name) {
		n.Aliases = []string{e.Value}
	}
	return n
}

// blockable keeps well-known services and private networks from being called hostile.
func blockable(e entity.Entity) bool {
	switch e.Type {
	case entity.Domain, entity.IP:
		whole, _ := gazetteer.Blockable(e.Value)
		return whole
	case entity.URL:
		whole, page := gazetteer.Blockable(e.Parts[0].Value)
		return whole || page && pagePath(e.Value) != ""
	}
	return true
}

// pagePath returns a link's path without its query and outer slashes.
func pagePath(link string) string {
	if end := strings.IndexAny(link, "?#"); end >= 0 {
		link = link[:end]
	}
	_, path, _ := strings.Cut(strings.Replace(link, "://", "", 1), "/")
	return strings.Trim(path, "/")
}

// FromReport returns what a report adds to the graph. The same text always has the same ID.
func FromReport(r intel.Report) Source {
	s := Source{ID: digest(r.Text), Title: r.Title}
	if s.Title == "" {
		s.Title = r.ID
	}
	nodes := make([]Node, len(r.Entities))
	for i, e := range r.Entities {
		nodes[i] = newNode(e)
	}
	mergeAliases(nodes, r.Relations)
	for start, end := range token.Sentences(r.Text) {
		first, last := entity.Within(r.Entities, start, end)
		for i := first; i < last; i++ {
			e := r.Entities[i]
			nodes[i].Hostile = entity.IsIndicator(e.Type) && blockable(e) && relation.Suspect(r.Text, e, relation.Quote(r.Text, start, end, e.Start))
		}
	}
	for _, link := range r.Relations {
		if head, tail := nodes[link.Head], nodes[link.Tail]; head.ID != tail.ID && (link.Type != relation.Indicates || head.Hostile) {
			s.Edges = append(s.Edges, Edge{head.ID, link.Type, tail.ID, s.Title, link.Sentence})
		}
	}
	minor := []string{entity.Date, entity.Version, entity.Function, entity.Extension, entity.Port}
	for _, event := range r.Events {
		node, before := Node{ID: Event + ":" + digest(event.Type+event.Sentence), Type: Event}, len(s.Edges)
		node.Name = event.Type + ": " + event.Text
		for _, argument := range event.Arguments {
			first, last := entity.Within(r.Entities, argument.Start, argument.End)
			for _, n := range nodes[first:last] {
				if !slices.Contains(minor, n.Type) {
					s.Edges = append(s.Edges, Edge{node.ID, strings.ToLower(argument.Type), n.ID, s.Title, event.Sentence})
				}
			}
		}
		if len(s.Edges) > before {
			s.Nodes = append(s.Nodes, node)
		}
	}
	s.Nodes = append(s.Nodes, slices.DeleteFunc(nodes, func(n Node) bool { return slices.Contains(minor, n.Type) })...)
	return s
}

// mergeAliases folds a name that no catalogue knows into the one that the report says it stands for.
func mergeAliases(nodes []Node, relations []relation.Relation) {
	into := make(map[string]Node)
	for _, r := range relations {
		alias, main := nodes[r.Head], nodes[r.Tail]
		if main.Address() == "" && alias.Address() != "" {
			alias, main = main, alias
		}
		if _, moved := into[main.ID]; r.Type == relation.AliasOf && alias.Address() == "" && !moved {
			main.Aliases = []string{alias.Name}
			into[alias.ID] = main
		}
	}
	for i, n := range nodes {
		if main, found := into[n.ID]; found {
			nodes[i] = main
		}
	}
}

func digest(text string) string { return fmt.Sprintf("%.16x", sha256.Sum256([]byte(text))) }

// Attack is one message that a scan caught.
type Attack struct{ Text, Campaign string }

// Privacy says what of a scan may be kept.
type Privacy struct {
	// Domains are the protected organisation's.
	Domains []string
	// Contacts keeps mail addresses and telephone numbers, although one may be the victim's.
	Contacts bool
}

// FromScan returns the campaigns and indicators of attacks. No sentence is kept, nor a link's path or query, which may
// name the victim. On a shortener or a file host the path is all that tells pages apart, so there it stays.
func FromScan(attacks []Attack, privacy Privacy) Source {
	s := Source{Title: "Attacks caught by Wary"}
	var ids strings.Builder
	for _, attack := range attacks {
		campaign := newNode(entity.Entity{Type: entity.Campaign, Value: "Wary campaign " + attack.Campaign})
		if attack.Campaign != "" {
			s.Nodes = append(s.Nodes, campaign)
			ids.WriteString(campaign.ID)
		}
		for _, e := range extract.Indicators(attack.Text) {
			if e = privacy.reduce(e); e.Type == "" || !blockable(e) {
				continue
			}
			n := newNode(e)
			n.Hostile = true
			s.Nodes = append(s.Nodes, n)
			ids.WriteString(n.ID)
			if attack.Campaign != "" {
				s.Edges = append(s.Edges, Edge{Head: n.ID, Type: relation.Indicates, Tail: campaign.ID, Source: s.Title})
			}
		}
	}
	s.ID = digest(ids.String())
	return s
}

// reduce returns what may be shared of an indicator, or the zero Entity.
func (p Privacy) reduce(e entity.Entity) entity.Entity {
	switch e.Type {
	case entity.URL:
		host, path := e.Parts[0], pagePath(e.Value)
		if whole, _ := gazetteer.Blockable(host.Value); whole || strings.ContainsAny(path, "@%=") {
			e = entity.Entity{Type: host.Type, Value: host.Value}
		} else {
			e.Value = "https://" + host.Value + "/" + path
		}
	case entity.Email, entity.Phone:
		if !p.Contacts {
			return entity.Entity{}
		}
	case entity.Hash, entity.CVE:
		return entity.Entity{}
	}
	// This also drops a host such as ours.example.evil.test, which says who was attacked.
	labels := "." + strings.NewReplacer("@", ".", "/", ".").Replace(strings.ToLower(e.Value)) + "."
	if slices.ContainsFunc(p.Domains, func(domain string) bool { return strings.Contains(labels, "."+strings.ToLower(domain)+".") }) {
		return entity.Entity{}
	}
	return e
}
