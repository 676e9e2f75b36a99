// Package config reads Wary's TOML configuration file.
package config

import (
	"fmt"
	"os"

	"github.com/BurntSushi/toml"
)

// File is a configuration file. Each top-level table is claimed by the code that understands it.
type File struct {
	path   string
	meta   toml.MetaData
	tables map[string]toml.Primitive
}

// Load reads the file at path. An empty path gives an empty configuration.
func Load(path string) (*File, error) {
	file := &File{path: path}
	if path == "" {
		return file, nil
	}
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("configuration: %w", err)
	}
	if file.meta, err = toml.Decode(string(content), &file.tables); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return file, nil
}

// Path returns where the file was read from.
func (f *File) Path() string { return f.path }

// Tables lists the top-level names in the file.
func (f *File) Tables() []string {
	var names []string
	for name := range f.tables {
		names = append(names, name)
	}
	return names
}

// Table decodes one table into target, which keeps its values when the table is absent.
// A key that target lacks is an error, since a misspelt setting would otherwise protect nobody.
func (f *File) Table(name string, target any) error {
	table, found := f.tables[name]
	if !found {
		return nil
	}
	if err := f.meta.PrimitiveDecode(table, target); err != nil {
		return fmt.Errorf("%s: %w", f.path, err)
	}
	if _, free := target.(*map[string]any); free {
		return nil
	}
	for _, key := range f.meta.Undecoded() {
		if len(key) > 1 && key[0] == name {
			return fmt.Errorf("%s: unknown setting %q", f.path, key)
		}
	}
	return nil
}
