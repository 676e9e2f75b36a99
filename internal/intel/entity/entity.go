// Package entity holds the things that threat reports name.
package entity

import (
	"cmp"
	"slices"
	"sort"
	"strings"
	"unicode"
)

// The types of entity.
const (
	Malware       = "Malware_Name"
	MalwareType   = "Malware_Type"
	Actor         = "Threat_Actor"
	Campaign      = "Campaign"
	AttackType    = "Attack_Type"
	Vulnerability = "Vulnerability"
	CVE           = "CVE"
	Software      = "Software_Name"
	System        = "Operating_System"
	Version       = "Version_Tag"
	Language      = "Programming_Language"
	Protocol      = "Protocol"
	Port          = "Port"
	IP            = "IP_Address"
	URL           = "URL"
	Domain        = "Domain"
	Email         = "Email"
	Hash          = "Hash"
	Path          = "Path"
	Filename      = "Filename"
	Extension     = "File_Extension"
	Function      = "Function"
	Wallet        = "Wallet"
	Phone         = "Phone"
	Organization  = "ORG"
	Person        = "PERSON"
	Place         = "GPE"
	Nationality   = "NORP"
	Date          = "DATE"
)

// Entity is one mention. Start and End count bytes until a report is printed, and code points then.
type Entity struct {
	Start int    `json:"start"`
	End   int    `json:"end"`
	Type  string `json:"type"`
	// Value is the mention, refanged.
	Value string `json:"value"`
	// Link is the address of the thing's page in a catalogue.
	Link string `json:"link,omitempty"`
	Identity
	// Parts are the hosts, addresses and hashes inside a URL.
	Parts []Part `json:"parts,omitempty"`
}

// Part is an indicator inside another.
type Part struct {
	Type  string `json:"type"`
	Value string `json:"value"`
}

// Identity says which known thing is meant.
type Identity struct {
	Name     string `json:"name,omitempty"`
	Attack   string `json:"attack,omitempty"`
	MISP     string `json:"misp,omitempty"`
	Wikidata string `json:"wikidata,omitempty"`
	// Country is an ISO 3166 code.
	Country string `json:"country,omitempty"`
}

// Address returns the best page about the thing, or "".
func (id Identity) Address() string {
	if id.Attack != "" {
		folder := map[byte]string{'G': "groups", 'S': "software", 'C': "campaigns", 'T': "techniques"}[id.Attack[0]]
		return "https://attack.mitre.org/" + folder + "/" + strings.ReplaceAll(id.Attack, ".", "/")
	}
	if id.Wikidata != "" {
		return "http://www.wikidata.org/entity/" + id.Wikidata
	}
	if id.MISP != "" {
		return "urn:uuid:" + id.MISP
	}
	return ""
}

// Canonical returns the catalogue's name for the entity, or else its own.
func (e *Entity) Canonical() string { return cmp.Or(e.Name, e.Value) }

// IsIndicator reports whether things of a type can be watched for or blocked.
func IsIndicator(kind string) bool {
	return slices.Contains([]string{URL, Domain, IP, Email, Hash, Wallet, Phone}, kind)
}

// Key spells a name without its case, spaces and punctuation, so that "APT 28" and "apt-28" meet.
func Key(name string) string { return string(AppendKey(nil, name)) }

// AppendKey adds the Key of name to key.
func AppendKey(key []byte, name string) []byte {
	for _, r := range name {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || r == '+' || r == '#' {
			key = append(key, string(unicode.ToLower(r))...)
		}
	}
	return key
}

// Within returns the bounds of the entities that overlap a stretch. The entities must be in order and apart.
func Within(entities []Entity, start, end int) (first, last int) {
	first = sort.Search(len(entities), func(i int) bool { return entities[i].End > start })
	for last = first; last < len(entities) && entities[last].Start < end; {
		last++
	}
	return first, last
}

// Merge returns the entities of all lists in order, without any that overlaps one of an earlier list.
func Merge(lists ...[]Entity) []Entity {
	var merged []Entity
	for _, list := range lists {
		earlier := merged
		for _, e := range list {
			if first, last := Within(earlier, e.Start, e.End); first == last {
				merged = append(merged, e)
			}
		}
		slices.SortFunc(merged, func(a, b Entity) int { return a.Start - b.Start })
	}
	return merged
}
