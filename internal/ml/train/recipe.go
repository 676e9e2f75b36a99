package train

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/BurntSushi/toml"
)

// Paths resolves the file names of a recipe.
type Paths struct {
	// Folder holds the recipe, and Data is what $DATA stands for.
	Folder, Data string
}

// Resolve returns the path that a recipe means by name.
func (p Paths) Resolve(name string) string {
	if rest, inData := strings.CutPrefix(name, "$DATA"); inData {
		return filepath.Join(p.Data, rest)
	}
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(p.Folder, name)
}

// Glob returns the files that some patterns name. A pattern that names none is an error.
func (p Paths) Glob(patterns ...string) ([]string, error) {
	var files []string
	for _, pattern := range patterns {
		matches, err := filepath.Glob(p.Resolve(pattern))
		if err != nil || len(matches) == 0 {
			return nil, fmt.Errorf("no file matches %s", p.Resolve(pattern))
		}
		files = append(files, matches...)
	}
	return files, nil
}

// ReadTOML fills target from a file, and refuses a key that target lacks.
func ReadTOML(path string, target any) error {
	content, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	meta, err := toml.Decode(string(content), target)
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	if unknown := meta.Undecoded(); len(unknown) > 0 {
		return fmt.Errorf("%s: unknown setting %q", path, unknown[0])
	}
	return nil
}
