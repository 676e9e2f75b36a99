package decoy

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"sync"

	"github.com/wary/wary/internal/labelled"
)

// File is a Store in a JSON Lines file that only its owner can read. It sees what other processes add.
type File struct {
	path    string
	mutex   sync.Mutex
	loaded  fs.FileInfo
	decoys  []Decoy
	byToken map[string]Decoy
}

// OpenFile checks a file of decoys, which need not exist yet.
func OpenFile(path string) (*File, error) {
	f := &File{path: path}
	return f, f.refresh()
}

func (f *File) refresh() error {
	info, err := os.Stat(f.path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return err
	case f.loaded != nil && info.Size() == f.loaded.Size() && info.ModTime().Equal(f.loaded.ModTime()):
		return nil
	}
	var decoys []Decoy
	byToken := make(map[string]Decoy)
	err = labelled.Decode(f.path, func(d Decoy) error {
		if d.Token == "" {
			return errors.New("not a decoy: it has no token")
		}
		decoys, byToken[d.Token] = append(decoys, d), d
		return nil
	})
	if err == nil {
		f.loaded, f.decoys, f.byToken = info, decoys, byToken
	}
	return err
}

// Add implements Store.
func (f *File) Add(d Decoy) error {
	line, err := json.Marshal(d)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(f.path), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(f.path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	// The first line break mends a file that an editor left without its last.
	_, err = file.WriteString("\n" + string(line) + "\n")
	return errors.Join(err, file.Sync(), file.Close())
}

// Find implements Store.
func (f *File) Find(tokens []string) (found []Decoy, err error) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	err = f.refresh()
	for _, token := range tokens {
		if d, ok := f.byToken[token]; ok {
			found = append(found, d)
		}
	}
	return found, err
}

// All returns the decoys, oldest first.
func (f *File) All() ([]Decoy, error) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	err := f.refresh()
	return f.decoys, err
}
