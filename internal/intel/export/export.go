// Package export writes a knowledge graph for other tools and for people.
package export

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/wary/wary/internal/detect/trust"
	"github.com/wary/wary/internal/intel/entity"
	"github.com/wary/wary/internal/intel/graph"
	"github.com/wary/wary/internal/text/indicator"
	"github.com/wary/wary/internal/text/spreadsheet"
)

var writers = map[string]func(io.Writer, *graph.Graph) error{
	"stix": writeSTIX, "misp": writeMISP, "turtle": writeTurtle, "csv": writeCSV, "html": writeHTML, "list": writeList,
}

// Formats lists the formats that Write takes.
func Formats() string { return strings.Join(slices.Sorted(maps.Keys(writers)), ", ") }

// Write exports a graph.
func Write(w io.Writer, format string, g *graph.Graph) error {
	write, known := writers[format]
	if !known {
		return fmt.Errorf("format %q is none of %s", format, Formats())
	}
	var out bytes.Buffer
	if err := write(&out, g); err != nil {
		return err
	}
	_, err := out.WriteTo(w)
	return err
}

// writeList writes the hostile indicators that a block list takes.
func writeList(w io.Writer, g *graph.Graph) error {
	var list trust.List
	for _, n := range g.Nodes {
		if n.Hostile && n.Type != entity.Hash && list.Add(n.Name) == nil {
			fmt.Fprintln(w, n.Name)
		}
	}
	return nil
}

func mispType(n *graph.Node) (kind, category string) {
	const network, payload = "Network activity", "Payload delivery"
	switch {
	case n.Type == entity.CVE:
		return "vulnerability", "External analysis"
	case n.Type == entity.Actor:
		return "threat-actor", "Attribution"
	case n.Type == entity.Campaign:
		return "campaign-name", "Attribution"
	case n.Type == entity.Malware:
		return "malware-type", payload
	case !n.Hostile:
		return "", ""
	case n.Type == entity.Hash:
		return strings.ToLower(strings.ReplaceAll(hashNames[len(n.Name)], "-", "")), payload
	case n.Type == entity.Phone:
		return "phone-number", "Other"
	case n.Type == entity.Wallet && (strings.HasPrefix(n.Name, "bc1") || n.Name[0] == '1' || n.Name[0] == '3'):
		return "btc", "Financial fraud"
	case n.Type == entity.Wallet:
		return "text", "Financial fraud"
	}
	return map[string]string{entity.Domain: "domain", entity.URL: "url", entity.IP: "ip-dst", entity.Email: "email"}[n.Type], network
}

// writeMISP writes one unpublished event, shared with the user's organisation alone.
func writeMISP(w io.Writer, g *graph.Graph) error {
	name, title, date := "event", "Threat intelligence from Wary", time.Now()
	if len(g.Sources) > 0 {
		name, date = name+g.Sources[0].ID, g.Sources[len(g.Sources)-1].Added
	}
	if len(g.Sources) == 1 {
		title = g.Sources[0].Title
	}
	attributes := []object{}
	for _, n := range g.Nodes {
		if kind, category := mispType(n); kind != "" {
			attributes = append(attributes, object{"uuid": stableID(name + n.ID), "type": kind, "category": category, "value": n.Name, "to_ids": n.Hostile})
		}
	}
	return json.NewEncoder(w).Encode(object{"Event": object{
		"uuid": stableID(name), "info": title, "date": date.Format(time.DateOnly), "timestamp": strconv.FormatInt(date.Unix(), 10),
		"threat_level_id": "4", "analysis": "0", "distribution": "0", "published": false, "Attribute": attributes,
	}})
}

func writeTurtle(w io.Writer, g *graph.Graph) error {
	// Every JSON string is a Turtle string.
	literal := func(text string) []byte {
		quoted, _ := json.Marshal(text)
		return quoted
	}
	iri := func(id string) string { return "<urn:uuid:" + stableID(id) + ">" }
	fmt.Fprint(w, `@prefix : <https://github.com/wary/wary/intel#> .
@prefix rdf: <http://www.w3.org/1999/02/22-rdf-syntax-ns#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
`)
	for _, n := range g.Nodes {
		fmt.Fprintf(w, "%s a :%s ; rdfs:label %s", iri(n.ID), n.Type, literal(n.Name))
		for _, alias := range n.Aliases {
			fmt.Fprintf(w, " ; :alias %s", literal(alias))
		}
		if n.Hostile {
			fmt.Fprint(w, " ; :hostile true")
		}
		if page := n.Address(); page != "" {
			fmt.Fprintf(w, " ; rdfs:seeAlso <%s>", page)
		}
		fmt.Fprintln(w, " .")
	}
	for _, e := range g.Edges {
		head, tail := iri(e.Head), iri(e.Tail)
		fmt.Fprintf(w, "%s :%s %s .\n[] rdf:subject %[1]s ; rdf:predicate :%[2]s ; rdf:object %[3]s ; :source %s ; :sentence %s .\n",
			head, e.Type, tail, literal(e.Source), literal(e.Sentence))
	}
	return nil
}

// writeCSV writes a row for each node, then one for each edge.
func writeCSV(w io.Writer, g *graph.Graph) error {
	rows := [][]string{{"type", "name", "hostile", "link", "relation", "object_type", "object", "source", "sentence"}}
	for _, n := range g.Nodes {
		rows = append(rows, []string{n.Type, cell(n.Name), strconv.FormatBool(n.Hostile), n.Address(), "", "", "", "", ""})
	}
	for _, e := range g.Edges {
		head, tail := g.ByID[e.Head], g.ByID[e.Tail]
		rows = append(rows, []string{head.Type, cell(head.Name), "", "", e.Type, tail.Type, cell(tail.Name), cell(e.Source), cell(e.Sentence)})
	}
	return csv.NewWriter(w).WriteAll(rows)
}

// cell keeps a spreadsheet from running a value or making a link of it, whether it splits at commas or at semicolons.
func cell(value string) string {
	return spreadsheet.Escape(indicator.Defang(strings.Join(strings.Fields(value), " ")))
}
