package export

import (
	"html/template"
	"io"

	"github.com/wary/wary/internal/intel/graph"
	"github.com/wary/wary/internal/text/indicator"
)

const page = `<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Wary knowledge graph</title>
<style>
:root{color-scheme:light dark}body{font:16px/1.5 system-ui;max-width:60rem;margin:2rem auto;padding:0 1rem;overflow-wrap:anywhere}
section{border-top:1px solid #8884;padding:.3rem .6rem}section:target{background:#fc03}h2{font-size:1.1rem;margin:.3rem 0}
small,q{opacity:.7;font-weight:400}q{display:block}
</style>
<h1>Wary knowledge graph</h1>
<p>{{len .Sources}} sources, {{len .Nodes}} nodes, {{len .Edges}} relations.
{{range .Nodes}}<section id="{{anchor .ID}}"><h2>{{defang .Name}} <small>{{.Type}} {{.Attack}} {{.Wikidata}}{{if .Hostile}} hostile{{end}}</small></h2>
{{with .Aliases}}<p>Also {{range $i, $a := .}}{{if $i}}, {{end}}{{defang $a}}{{end}}{{end}}
{{with index $.Around .ID}}<ul>{{range .}}<li><a href="#{{anchor .Head}}">{{name .Head}}</a> {{.Type}} <a href="#{{anchor .Tail}}">{{name .Tail}}</a>
<small>{{defang .Source}}</small>{{with .Sentence}}<q>{{defang .}}</q>{{end}}{{end}}</ul>{{end}}</section>
{{end}}</html>
`

// writeHTML writes one page without scripts, on which each node links to its neighbours.
func writeHTML(w io.Writer, g *graph.Graph) error {
	around := make(map[string][]graph.Edge)
	for _, e := range g.Edges {
		around[e.Head], around[e.Tail] = append(around[e.Head], e), append(around[e.Tail], e)
	}
	view := template.Must(template.New("graph").Funcs(template.FuncMap{
		"anchor": stableID, "defang": indicator.Defang, "name": func(id string) string { return indicator.Defang(g.ByID[id].Name) },
	}).Parse(page))
	return view.Execute(w, struct {
		*graph.Graph
		Around map[string][]graph.Edge
	}{g, around})
}
