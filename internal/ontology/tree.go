package ontology

import (
	"cmp"
	_ "embed"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/BurntSushi/toml"
)

// The top level of the tree.
const (
	IT         = "IT"
	Enterprise = "ENTERPRISE"
	Personal   = "PERSONAL"
)

// Categories are in order of priority: where two fit, the earlier wins.
var Categories = []string{IT, Enterprise, Personal}

// Leaf is one kind of sensitive data. Its path is Category, Group, Name.
type Leaf struct {
	Category string   `toml:"-" json:"category"`
	Group    string   `toml:"-" json:"group"`
	Name     string   `toml:"-" json:"name"`
	About    string   `toml:"about" json:"about"`
	Terms    []string `toml:"terms" json:"terms"`
}

// Watch lists the words that per-sentence counters look for.
type Watch struct {
	Urgency []string `toml:"urgency" json:"urgency"`
	Verbs   []string `toml:"verbs" json:"verbs"`
	Bigrams []string `toml:"bigrams" json:"bigrams"`
}

// Ontology is the tree with its terms and relations. It does not change once made.
type Ontology struct {
	// Leaves are sorted by priority, group and name.
	Leaves []Leaf `json:"leaves"`
	Rules  []Rule `json:"relations"`
	Watch  Watch  `json:"watch"`

	categories map[string]string
	joins      map[leafPair][]join
	terms      func() termIndex
}

//go:embed ontology.toml
var builtin string

// Default returns the built-in ontology.
var Default = sync.OnceValue(func() *Ontology {
	o, err := Load()
	if err != nil {
		panic(err)
	}
	return o
})

// Load returns the built-in ontology extended by files of the same form.
func Load(paths ...string) (*Ontology, error) {
	o := &Ontology{categories: map[string]string{}, joins: map[leafPair][]join{}}
	if err := o.extend(builtin); err != nil {
		return nil, err
	}
	for _, path := range paths {
		content, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		if err := o.extend(string(content)); err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
	}
	slices.SortFunc(o.Leaves, func(a, b Leaf) int {
		return cmp.Or(Priority(a.Category)-Priority(b.Category), cmp.Compare(a.Group, b.Group), cmp.Compare(a.Name, b.Name))
	})
	o.indexRules()
	o.terms = sync.OnceValue(o.indexTerms)
	return o, nil
}

// Priority returns a category's rank. The lowest wins.
func Priority(category string) int { return slices.Index(Categories, category) }

// Category returns the category of a leaf. A category's own name, in any case, is a valid coarse label.
func (o *Ontology) Category(label string) (category string, known bool) {
	if category, known = o.categories[label]; known {
		return category, true
	}
	if upper := strings.ToUpper(label); slices.Contains(Categories, upper) {
		return upper, true
	}
	return "", false
}

func (o *Ontology) extend(content string) error {
	var file struct {
		Tree     map[string]map[string]map[string]Leaf
		Relation []Rule
		Watch    Watch
	}
	meta, err := toml.Decode(content, &file)
	if err != nil {
		return fmt.Errorf("%w (a leaf is written [tree.CATEGORY.group.leaf])", err)
	}
	if unknown := meta.Undecoded(); len(unknown) > 0 {
		return fmt.Errorf("unknown key %s: a leaf is [tree.CATEGORY.group.leaf], three levels at most, with about and terms", unknown[0])
	}
	for category, groups := range file.Tree {
		for group, leaves := range groups {
			for _, name := range slices.Sorted(maps.Keys(leaves)) {
				leaf := leaves[name]
				leaf.Category, leaf.Group, leaf.Name = strings.ToUpper(category), group, name
				if err := o.addLeaf(leaf); err != nil {
					return fmt.Errorf("tree.%s.%s.%s: %w", category, group, name, err)
				}
			}
		}
	}
	for _, rule := range file.Relation {
		if err := o.addRule(rule); err != nil {
			return fmt.Errorf("relation %q: %w", rule.Name, err)
		}
	}
	o.Watch.Urgency = append(o.Watch.Urgency, file.Watch.Urgency...)
	o.Watch.Verbs = append(o.Watch.Verbs, file.Watch.Verbs...)
	o.Watch.Bigrams = append(o.Watch.Bigrams, file.Watch.Bigrams...)
	return nil
}

func (o *Ontology) addLeaf(leaf Leaf) error {
	if Priority(leaf.Category) < 0 {
		return errors.New("the category is none of IT, ENTERPRISE and PERSONAL")
	}
	for _, name := range []string{leaf.Group, leaf.Name} {
		if !isName(name) || name != strings.ToLower(name) || Priority(strings.ToUpper(name)) >= 0 || leaf.Group == leaf.Name {
			return fmt.Errorf("%q must be a name of its own, in lower-case letters, digits and underscores", name)
		}
	}
	for i, old := range o.Leaves {
		sameGroup := old.Category == leaf.Category && old.Group == leaf.Group
		if sameGroup && old.Name == leaf.Name {
			o.Leaves[i].Terms, o.Leaves[i].About = slices.Concat(old.Terms, leaf.Terms), cmp.Or(leaf.About, old.About)
			return nil
		}
		if old.Name == leaf.Name || old.Name == leaf.Group || old.Group == leaf.Name || old.Group == leaf.Group && !sameGroup {
			return fmt.Errorf("the name is taken by tree.%s.%s.%s", old.Category, old.Group, old.Name)
		}
	}
	o.Leaves, o.categories[leaf.Name] = append(o.Leaves, leaf), leaf.Category
	return nil
}

// isName reports whether a name is safe in OWL, a DTD and an IOB tag.
func isName(name string) bool {
	const letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
	return name != "" && strings.Contains(letters, name[:1]) && strings.Trim(name, letters+"0123456789_") == ""
}

// under returns the leaves that some leaves, groups and categories stand for.
func (o *Ontology) under(names ...string) []string {
	var leaves []string
	for _, leaf := range o.Leaves {
		if slices.ContainsFunc(names, func(name string) bool { return name == leaf.Name || name == leaf.Group || name == leaf.Category }) {
			leaves = append(leaves, leaf.Name)
		}
	}
	return leaves
}
