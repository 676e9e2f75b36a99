// Gen merges the names of ATT&CK, MISP and Wikidata into tables/names.tsv, and lists well-known hosts.
package main

import (
	"cmp"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/wary/wary/internal/intel/entity"
	"github.com/wary/wary/internal/labelled"
)

type row struct {
	Type, Name, Source string
	Aliases            []string
	IDs                struct{ Attack, MISP, Wikidata string }
	others             []string
}

// sources are in order of trust, each with the entity types of the rows that are kept.
var sources = []struct {
	stem  string
	types map[string]string
}{
	{"attack", map[string]string{
		"group": entity.Actor, "malware": entity.Malware, "tool": entity.Software, "campaign": entity.Campaign, "technique": entity.AttackType,
	}},
	{"misp", map[string]string{
		"threat-actor": entity.Actor, "ransomware": entity.Malware, "tool": entity.Malware, "android-malware": entity.Malware,
		"rat": entity.Malware, "botnet": entity.Malware, "banker": entity.Malware, "exploit-kit": entity.Malware,
		"backdoor": entity.Malware, "stealer": entity.Malware, "vulnerability": entity.Vulnerability,
	}},
	{"wikidata_cyber", map[string]string{
		"malware": entity.Malware, "botnet": entity.Malware, "computer_vulnerability": entity.Vulnerability,
		"intelligence_agency": entity.Organization, "authentication_protocol": entity.Protocol, "cyberattack": entity.Campaign,
	}},
}

type table struct {
	rows  []*row
	byKey map[string]*row
}

func main() {
	shared := flag.String("shared", cmp.Or(os.Getenv("WARY_SHARED"), "../../../../shared"), "the folder that holds data/knowledge")
	flag.Parse()
	t := table{byKey: make(map[string]*row)}
	for _, source := range sources {
		err := labelled.Decode(filepath.Join(*shared, "data/knowledge", source.stem+".jsonl.gz"), func(r row) error {
			if r.Type = source.types[r.Type]; r.Type != "" && usable(r.Name) {
				r.Aliases = slices.DeleteFunc(r.Aliases, func(alias string) bool { return !usable(alias) })
				t.add(&r, source.stem == "attack")
			}
			return nil
		})
		if err != nil {
			log.Fatal(err)
		}
	}
	var out strings.Builder
	for _, r := range t.rows {
		fmt.Fprintln(&out, strings.Join([]string{
			r.Type, r.Name, r.IDs.Attack, r.IDs.MISP, r.IDs.Wikidata, strings.Join(r.Aliases, "|"), strings.Join(r.others, "|"),
		}, "\t"))
	}
	if err := os.WriteFile("tables/names.tsv", []byte(out.String()), 0o644); err != nil {
		log.Fatal(err)
	}
	if err := writeHosts(filepath.Join(*shared, "data/knowledge")); err != nil {
		log.Fatal(err)
	}
}

func usable(name string) bool {
	return len(name) < 60 && len(entity.Key(name)) > 1 && !strings.ContainsAny(name, "|\t\n,:")
}

// key scopes a name by its type. Malware and tools share a scope.
func key(kind, name string) string {
	if kind == entity.Software {
		kind = entity.Malware
	}
	return kind + " " + entity.Key(name)
}

func (t *table) add(r *row, curated bool) {
	spellings := append([]string{r.Name}, r.Aliases...)
	// Mobile and industrial techniques repeat the names of enterprise ones.
	if r.Type == entity.AttackType && r.Source != "attack-enterprise" {
		return
	}
	if curated {
		t.rows = append(t.rows, r)
		for i, name := range spellings {
			if i == 0 || t.byKey[key(r.Type, name)] == nil {
				t.byKey[key(r.Type, name)] = r
			}
		}
		return
	}
	// MISP's ransomware notes often add the kind to the name.
	if stem, cut := strings.CutSuffix(r.Name, " Ransomware"); cut && usable(stem) {
		spellings = append(spellings, stem)
	}
	same := cmp.Or(t.byKey[key(r.Type, r.Name)], t.soleAttackAlias(r))
	if same == nil {
		same = &row{Type: r.Type, Name: r.Name}
		t.rows = append(t.rows, same)
	}
	t.byKey[key(r.Type, r.Name)] = same
	same.IDs.MISP, same.IDs.Wikidata = cmp.Or(same.IDs.MISP, r.IDs.MISP), cmp.Or(same.IDs.Wikidata, r.IDs.Wikidata)
	for _, name := range spellings {
		known := slices.Concat([]string{same.Name}, same.Aliases, same.others)
		if !slices.ContainsFunc(known, func(k string) bool { return entity.Key(k) == entity.Key(name) }) {
			same.others = append(same.others, name)
		}
	}
}

// soleAttackAlias returns the ATT&CK entry whose name is among a row's aliases, if there is just one.
func (t *table) soleAttackAlias(r *row) *row {
	var found *row
	for _, alias := range r.Aliases {
		if e := t.byKey[key(r.Type, alias)]; e != nil && e.IDs.Attack != "" && entity.Key(e.Name) == entity.Key(alias) {
			if found != nil && found != e {
				return nil
			}
			found = e
		}
	}
	return found
}
