package export

import (
	"encoding/json"
	"io"
	"net/netip"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/wary/wary/internal/intel/entity"
	"github.com/wary/wary/internal/intel/graph"
	"github.com/wary/wary/internal/intel/relation"
	"github.com/wary/wary/internal/labelled"
)

type object map[string]any

// stableID names one of our own objects. STIX keeps its namespace for observables.
func stableID(name string) string {
	return uuid.NewSHA1(uuid.NameSpaceURL, []byte("https://github.com/wary/wary/"+name)).String()
}

var stixTypes = map[string]string{
	entity.Actor: "intrusion-set", entity.Malware: "malware", entity.Campaign: "campaign", entity.AttackType: "attack-pattern",
	entity.CVE: "vulnerability", entity.Vulnerability: "vulnerability", entity.Organization: "identity",
}

// stixRelations lists the relationships that STIX defines, as "source type target". Any other is exported as related-to.
const stixRelations = `,intrusion-set uses malware,intrusion-set uses tool,intrusion-set uses attack-pattern,campaign uses malware,` +
	`campaign uses tool,campaign uses attack-pattern,malware uses malware,malware uses tool,malware uses attack-pattern,` +
	`intrusion-set targets identity,intrusion-set targets location,intrusion-set targets vulnerability,campaign targets identity,` +
	`campaign targets location,campaign targets vulnerability,malware targets identity,malware targets location,` +
	`malware exploits vulnerability,malware variant-of malware,malware authored-by intrusion-set,campaign attributed-to intrusion-set,` +
	`indicator indicates malware,indicator indicates intrusion-set,indicator indicates campaign,`

var hashNames = map[int]string{32: "MD5", 40: "SHA-1", 64: "SHA-256", 128: "SHA-512"}

type bundle struct {
	objects []object
	// of holds the object that stands for each node in relationships.
	of map[string]object
}

func (b *bundle) add(kind, name string, first, last time.Time, o object) object {
	const layout = "2006-01-02T15:04:05.000Z"
	o["type"], o["spec_version"], o["id"] = kind, "2.1", kind+"--"+stableID(name)
	o["created"], o["modified"] = first.Format(layout), last.Format(layout)
	b.objects = append(b.objects, o)
	return o
}

func writeSTIX(w io.Writer, g *graph.Graph) error {
	b := bundle{of: make(map[string]object)}
	for _, n := range g.Nodes {
		if err := b.addNode(n); err != nil {
			return err
		}
	}
	seen := make(map[string]bool)
	for _, e := range g.Edges {
		head, tail := b.of[e.Head], b.of[e.Tail]
		if head == nil || tail == nil {
			continue
		}
		kind := relationshipType(head["type"].(string), e.Type, tail["type"].(string))
		if name := e.Head + " " + kind + " " + e.Tail; !seen[name] {
			seen[name] = true
			from, to := g.ByID[e.Head], g.ByID[e.Tail]
			b.add("relationship", name, latest(from.First, to.First), latest(from.Last, to.Last), object{
				"relationship_type": kind, "source_ref": head["id"], "target_ref": tail["id"],
				"description": strings.TrimSpace(e.Sentence + " (" + e.Source + ")"),
			})
		}
	}
	name := "bundle"
	for _, s := range g.Sources {
		var references []any
		for _, n := range s.Nodes {
			if o := b.of[n.ID]; o != nil {
				references = append(references, o["id"])
			}
		}
		if name += s.ID; len(references) > 0 {
			report := b.add("report", s.ID, s.Added, s.Added, object{"name": s.Title, "report_types": []string{"threat-report"}, "object_refs": references})
			report["published"] = report["created"]
		}
	}
	whole := object{"type": "bundle", "id": "bundle--" + stableID(name)}
	if len(b.objects) > 0 {
		whole["objects"] = b.objects
	}
	return json.NewEncoder(w).Encode(whole)
}

func latest(times ...time.Time) time.Time { return slices.MaxFunc(times, time.Time.Compare) }

func relationshipType(head, kind, tail string) string {
	for _, candidate := range []string{kind, map[string]string{relation.Exploits: "targets", relation.AttributedTo: "authored-by"}[kind]} {
		if strings.Contains(stixRelations, ","+head+" "+candidate+" "+tail+",") {
			return candidate
		}
	}
	return "related-to"
}

func (b *bundle) addNode(n *graph.Node) error {
	if n.Hostile {
		return b.addIndicator(n)
	}
	kind, o := stixTypes[n.Type], object{"name": n.Name}
	switch {
	case n.Type == entity.Software && n.Attack != "":
		kind = "tool"
	case n.Type == entity.Place && n.Country != "":
		kind, o["country"] = "location", n.Country
	case kind == "":
		return nil
	case kind == "malware":
		o["is_family"] = true
	case kind == "identity":
		o["identity_class"] = "organization"
	}
	if len(n.Aliases) > 0 && slices.Contains([]string{"intrusion-set", "malware", "campaign", "tool"}, kind) {
		o["aliases"] = n.Aliases
	}
	var references []object
	cve := map[string]string{entity.CVE: n.Name}[n.Type]
	for _, id := range [][2]string{{"mitre-attack", n.Attack}, {"misp-galaxy", n.MISP}, {"wikidata", n.Wikidata}, {"cve", cve}} {
		if id[1] != "" {
			references = append(references, object{"source_name": id[0], "external_id": id[1]})
		}
	}
	if references != nil {
		o["external_references"] = references
	}
	b.of[n.ID] = b.add(kind, n.ID, n.First, n.Last, o)
	return nil
}

// addIndicator adds an indicator and its observable. STIX has none for a wallet or a telephone number.
func (b *bundle) addIndicator(n *graph.Node) error {
	kind, path, observable := "", "value", object{"value": n.Name}
	switch address, _ := netip.ParseAddr(n.Name); {
	case n.Type == entity.Domain:
		kind = "domain-name"
	case n.Type == entity.URL:
		kind, observable["value"] = "url", absolute(n.Name)
	case n.Type == entity.Email:
		kind = "email-addr"
	case address.Is4():
		kind = "ipv4-addr"
	case address.Is6():
		kind = "ipv6-addr"
	case n.Type == entity.Hash && hashNames[len(n.Name)] != "":
		algorithm := hashNames[len(n.Name)]
		kind, path, observable = "file", "hashes.'"+algorithm+"'", object{"hashes": object{algorithm: n.Name}}
	default:
		return nil
	}
	canonical, err := labelled.Marshal(observable)
	if err != nil {
		return err
	}
	value := n.Name
	if kind == "url" {
		value = absolute(value)
	}
	namespace := uuid.MustParse("00abedb4-aa42-466c-9c01-fed23315a9b7")
	observable["type"], observable["spec_version"], observable["id"] = kind, "2.1", kind+"--"+uuid.NewSHA1(namespace, canonical).String()
	if b.of[observable["id"].(string)] == nil {
		b.objects, b.of[observable["id"].(string)] = append(b.objects, observable), observable
	}
	indicator := b.add("indicator", n.ID, n.First, n.Last, object{
		"name": n.Name, "description": "Found by Wary.", "indicator_types": []string{"malicious-activity"}, "pattern_type": "stix",
		"pattern": "[" + kind + ":" + path + " = '" + strings.NewReplacer(`\`, `\\`, `'`, `\'`).Replace(value) + "']",
	})
	indicator["valid_from"], b.of[n.ID] = indicator["created"], indicator
	return nil
}

// absolute spells a link as RFC 3986 requires: with a scheme, and without the characters that it forbids.
func absolute(link string) string {
	if !strings.Contains(link, "://") {
		link = "http://" + link
	}
	const digits = "0123456789ABCDEFabcdef"
	var out []byte
	fragments := 0
	for i, c := range []byte(link) {
		if c == '#' {
			fragments++
		}
		stray := c == '%' && (i+2 >= len(link) || strings.Trim(link[i+1:i+3], digits) != "") || c == '#' && fragments > 1 ||
			(c == '[' || c == ']') && strings.Count(link[:min(i, 512)], "/") > 2
		if c <= ' ' || c > '~' || stray || strings.IndexByte("\"<>\\^`{|}", c) >= 0 {
			out = append(out, '%', digits[c>>4], digits[c&15])
		} else {
			out = append(out, c)
		}
	}
	return string(out)
}
