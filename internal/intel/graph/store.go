package graph

import (
	"cmp"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"slices"
	"strings"
	"time"

	_ "modernc.org/sqlite" // The driver.

	"github.com/wary/wary/internal/intel/entity"
	"github.com/wary/wary/internal/intel/gazetteer"
)

const schema = `
CREATE TABLE IF NOT EXISTS sources (id TEXT PRIMARY KEY, title TEXT NOT NULL, added INTEGER NOT NULL);
CREATE TABLE IF NOT EXISTS nodes (id TEXT PRIMARY KEY, type TEXT, name TEXT, attack TEXT, misp TEXT, wikidata TEXT, country TEXT);
CREATE TABLE IF NOT EXISTS mentions (source TEXT, node TEXT, alias TEXT, hostile INTEGER, PRIMARY KEY (source, node, alias, hostile));
CREATE TABLE IF NOT EXISTS edges (source TEXT, head TEXT, type TEXT, tail TEXT, sentence TEXT, PRIMARY KEY (source, head, type, tail));
CREATE TABLE IF NOT EXISTS memory (key TEXT PRIMARY KEY, value TEXT NOT NULL);`

// Store is a graph's file. It also remembers what feeds and Wikidata have answered.
type Store struct{ db *sql.DB }

// Open opens a graph. With create, it makes one if there is none.
func Open(path string, create bool) (*Store, error) {
	mode := os.O_RDONLY
	if create {
		mode = os.O_CREATE | os.O_RDWR
	}
	file, err := os.OpenFile(path, mode, 0o600)
	if err != nil {
		return nil, err
	}
	file.Close()
	db, err := sql.Open("sqlite", "file:"+url.PathEscape(path)+"?_pragma=busy_timeout(30000)&_txlock=immediate")
	if err == nil {
		if _, err = db.Exec(schema); err == nil {
			return &Store{db}, nil
		}
		db.Close()
	}
	return nil, fmt.Errorf("%s: %w", path, err)
}

// Close closes the file.
func (s *Store) Close() error { return s.db.Close() }

// Recall returns a remembered value, or "".
func (s *Store) Recall(key string) (value string, err error) {
	if err = s.db.QueryRow(`SELECT value FROM memory WHERE key = ?`, key).Scan(&value); errors.Is(err, sql.ErrNoRows) {
		return "", nil
	}
	return value, err
}

// Remember keeps a value.
func (s *Store) Remember(key, value string) error {
	_, err := s.db.Exec(`REPLACE INTO memory VALUES (?, ?)`, key, value)
	return err
}

// Add writes a source in one transaction, in place of any earlier reading of it.
func (s *Store) Add(source Source) error {
	tx, err := s.db.Begin()
	if err != nil {
		return err
	}
	exec := func(query string, args ...any) {
		if err == nil {
			_, err = tx.Exec(query, args...)
		}
	}
	exec(`INSERT OR IGNORE INTO sources VALUES (?, ?, ?)`, source.ID, source.Title, time.Now().UnixMilli())
	exec(`DELETE FROM mentions WHERE source = ?`, source.ID)
	exec(`DELETE FROM edges WHERE source = ?`, source.ID)
	for _, n := range source.Nodes {
		exec(`INSERT INTO nodes VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET wikidata = excluded.wikidata WHERE wikidata = ''`,
			n.ID, n.Type, n.Name, n.Attack, n.MISP, n.Wikidata, n.Country)
		exec(`INSERT OR IGNORE INTO mentions VALUES (?, ?, ?, ?)`, source.ID, n.ID, strings.Join(n.Aliases, ", "), n.Hostile)
	}
	for _, e := range source.Edges {
		exec(`INSERT OR IGNORE INTO edges VALUES (?, ?, ?, ?, ?)`, source.ID, e.Head, e.Type, e.Tail, e.Sentence)
	}
	if err != nil {
		return errors.Join(err, tx.Rollback())
	}
	return tx.Commit()
}

// Graph is the whole of a store, in a fixed order. Its sources' nodes have only their ID, and their edges are in Edges.
type Graph struct {
	Sources []Source
	Nodes   []*Node
	Edges   []Edge
	ByID    map[string]*Node
}

// Load reads the graph.
func (s *Store) Load() (*Graph, error) {
	g := &Graph{ByID: make(map[string]*Node)}
	var n Node
	var source Source
	var added int64
	var alias string
	err := s.each(`SELECT s.id, s.title, s.added, n.*, alias, hostile FROM sources s JOIN mentions ON source = s.id JOIN nodes n ON n.id = node
		ORDER BY s.added, s.id, n.id, alias`,
		[]any{&source.ID, &source.Title, &added, &n.ID, &n.Type, &n.Name, &n.Attack, &n.MISP, &n.Wikidata, &n.Country, &alias, &n.Hostile},
		func() {
			source.Added = time.UnixMilli(added).UTC()
			g.mention(source, n, alias)
		})
	if err != nil {
		return nil, err
	}
	var e Edge
	err = s.each(`SELECT head, type, tail, title, sentence FROM edges JOIN sources ON id = source ORDER BY head, type, tail, added, id`,
		[]any{&e.Head, &e.Type, &e.Tail, &e.Source, &e.Sentence}, func() {
			// Another process may have added a source since the nodes were read.
			if g.ByID[e.Head] != nil && g.ByID[e.Tail] != nil {
				g.Edges = append(g.Edges, e)
			}
		})
	slices.SortFunc(g.Nodes, func(a, b *Node) int { return cmp.Or(cmp.Compare(a.Type, b.Type), cmp.Compare(a.ID, b.ID)) })
	return g, err
}

func (g *Graph) mention(source Source, n Node, alias string) {
	if len(g.Sources) == 0 || g.Sources[len(g.Sources)-1].ID != source.ID {
		g.Sources = append(g.Sources, source)
	}
	if named := &g.Sources[len(g.Sources)-1].Nodes; len(*named) == 0 || (*named)[len(*named)-1].ID != n.ID {
		*named = append(*named, Node{ID: n.ID})
	}
	node := g.ByID[n.ID]
	if node == nil {
		node, n.First = &n, source.Added
		g.Nodes, g.ByID[n.ID] = append(g.Nodes, node), node
	}
	node.Last, node.Hostile = source.Added, node.Hostile || n.Hostile
	if alias != "" && !slices.Contains(node.Aliases, alias) {
		node.Aliases = append(node.Aliases, alias)
	}
}

func (s *Store) each(query string, fields []any, visit func()) error {
	rows, err := s.db.Query(query)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		if err := rows.Scan(fields...); err != nil {
			return err
		}
		visit()
	}
	return rows.Err()
}

// Find returns the nodes that go by a name, in a report or in a catalogue.
func (g *Graph) Find(name string) []*Node {
	is := func(other string) bool { return entity.Key(other) == entity.Key(name) }
	return slices.DeleteFunc(slices.Clone(g.Nodes), func(n *Node) bool {
		return !is(n.Name) && !slices.ContainsFunc(n.Aliases, is) && (n.Attack == "" || !is(n.Attack)) && gazetteer.Resolve(n.Type, name).Name != n.Name
	})
}
