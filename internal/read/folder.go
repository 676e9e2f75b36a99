package read

import (
	"io/fs"
	"path/filepath"
)

func (r *run) readTree(files fs.FS, name string, archive *expansion) error {
	return fs.WalkDir(files, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		file, err := files.Open(path)
		if err != nil {
			return err
		}
		defer file.Close()
		path = filepath.Join(name, path)
		return r.settle(path, r.open(path, file, archive).read())
	})
}
