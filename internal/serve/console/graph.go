package console

import (
	"errors"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/wary/wary/internal/intel/extract"
	"github.com/wary/wary/internal/intel/graph"
	"github.com/wary/wary/internal/store"
)

// knowledge is the graph of wary intel, indexed for pages. Its Nodes have the best connected first.
type knowledge struct {
	*graph.Graph
	edges   map[string][]graph.Edge
	sources map[string][]string
	// names holds each node's names in lower case.
	names map[string]string
	file  fs.FileInfo
}

// knowledgeCache reads the graph again only when its file has changed.
type knowledgeCache struct {
	sync.Mutex
	latest *knowledge
}

// load returns nil when there is no graph yet.
func (c *knowledgeCache) load(path string) (*knowledge, error) {
	c.Lock()
	defer c.Unlock()
	file, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case err != nil:
		return nil, err
	case c.latest != nil && c.latest.file.ModTime().Equal(file.ModTime()) && c.latest.file.Size() == file.Size():
		return c.latest, nil
	}
	db, err := graph.Open(path, false)
	if err != nil {
		return nil, err
	}
	defer db.Close()
	g, err := db.Load()
	if err != nil {
		return nil, err
	}
	k := &knowledge{g, map[string][]graph.Edge{}, map[string][]string{}, map[string]string{}, file}
	for _, e := range g.Edges {
		k.edges[e.Head], k.edges[e.Tail] = append(k.edges[e.Head], e), append(k.edges[e.Tail], e)
	}
	for _, source := range slices.Backward(g.Sources) {
		for _, n := range source.Nodes {
			k.sources[n.ID] = append(k.sources[n.ID], source.Title)
		}
	}
	for _, n := range g.Nodes {
		k.names[n.ID] = strings.ToLower(strings.Join(append([]string{n.Name, n.Attack}, n.Aliases...), "\n"))
	}
	slices.SortStableFunc(g.Nodes, func(a, b *graph.Node) int { return len(k.edges[b.ID]) - len(k.edges[a.ID]) })
	c.latest = k
	return k, nil
}

// paged is one page of a list that is in memory.
type paged[T any] struct {
	Rows                  []T
	Total, Previous, Next int
}

func pageAt[T any](all []T, r *http.Request) paged[T] {
	at := min(number(r.FormValue("at")), len(all))
	return paged[T]{all[at:min(at+pageSize, len(all))], len(all), at - pageSize, at + pageSize}
}

type graphView struct {
	paged[*graph.Node]
	Find string
	*knowledge
}

// Relations counts a node's edges.
func (k *knowledge) Relations(n *graph.Node) int { return len(k.edges[n.ID]) }

func (c *console) graph(r *http.Request) (http.Handler, error) {
	k, err := c.knowledge.load(c.options.Graph)
	p := page{Template: "graph", Title: "Knowledge graph", Section: "/graph"}
	if k == nil {
		return p, err
	}
	find := strings.TrimSpace(r.FormValue("find"))
	wanted := strings.ToLower(find)
	// What was copied from a page is defanged.
	if found := extract.Indicators(find); len(found) == 1 {
		wanted = strings.ToLower(found[0].Value)
	}
	nodes := slices.DeleteFunc(slices.Clone(k.Nodes), func(n *graph.Node) bool { return !strings.Contains(k.names[n.ID], wanted) })
	p.Data = graphView{pageAt(nodes, r), find, k}
	return p, nil
}

type nodeView struct {
	*graph.Node
	ByID    map[string]*graph.Node
	Edges   paged[graph.Edge]
	Picture *picture
	// Sources are the latest, of SourceCount.
	Sources     []string
	SourceCount int
}

func (c *console) node(r *http.Request) (http.Handler, error) {
	k, err := c.knowledge.load(c.options.Graph)
	if err != nil {
		return nil, err
	}
	id := r.FormValue("id")
	if k == nil || k.ByID[id] == nil {
		return nil, store.ErrNotFound
	}
	view := nodeView{Node: k.ByID[id], ByID: k.ByID, Edges: pageAt(k.edges[id], r), SourceCount: len(k.sources[id])}
	view.Sources = k.sources[id][:min(view.SourceCount, pageSize)]
	var spokes []spoke
	for _, e := range view.Edges.Rows {
		other := k.ByID[e.Tail]
		if e.Tail == id {
			other = k.ByID[e.Head]
		}
		s := spoke{Label: other.Name, Note: words(e.Type), Link: "/graph/node?id=" + url.QueryEscape(other.ID), Tone: "tie"}
		if other.Hostile {
			s.Tone = "attack"
		}
		if !slices.Contains(spokes, s) {
			spokes = append(spokes, s)
		}
	}
	view.Picture = draw(view.Name, spokes)
	return page{Template: "node", Title: "Knowledge graph", Section: "/graph", Data: view}, nil
}
