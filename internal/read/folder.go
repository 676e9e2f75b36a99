package read

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// tree is a folder or a zip archive.
type tree struct {
	*run
	files   fs.FS
	name    string
	archive *expansion
	// passed lists the files that hold no messages.
	passed []string
}

func (r *run) readTree(files fs.FS, name string, archive *expansion) error {
	t := &tree{run: r, files: files, name: name, archive: archive}
	before := r.yielded
	if err := t.readFolder("."); err != nil {
		return err
	}
	if n := len(t.passed); n > 0 {
		r.note("%s: passed over %d of its files, in no format that Wary reads: %s", name, n, strings.Join(t.passed[:min(n, 5)], ", "))
	}
	if r.yielded == before {
		return errors.New("no messages found")
	}
	return nil
}

func (t *tree) nameOf(file string) string { return filepath.Join(t.name, filepath.FromSlash(file)) }

func (t *tree) readFolder(folder string) error {
	entries, err := fs.ReadDir(t.files, folder)
	if err != nil {
		return t.settle(t.nameOf(folder), err)
	}
	has := func(match func(string) bool) bool {
		return slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return match(e.Name()) })
	}
	if days := t.slackDays(folder, entries); len(days) > 0 {
		return t.readSlackExport(folder, days)
	}
	if has(isMetaPage) {
		return t.readMetaThread(folder, entries)
	}
	maildir := has(func(name string) bool { return name == "cur" }) && has(func(name string) bool { return name == "new" })
	// The pictures beside a chat are its attachments, not screenshots.
	besideChat := has(func(name string) bool { return name == "result.json" || isWhatsAppName(name) })
	for _, entry := range entries {
		name := entry.Name()
		file := path.Join(folder, name)
		switch {
		case maildir && (name == "cur" || name == "new"):
			err = t.readMailFolder(file)
		case maildir && (name == "tmp" || !entry.IsDir()), !maildir && (name[0] == '.' || name == "__MACOSX"):
			continue
		case entry.IsDir():
			err = t.readFolder(file)
		case isPicture(name) && (besideChat || isMediaFolder(folder)):
			continue
		default:
			err = t.readFile(file, (*input).read)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func isPicture(name string) bool {
	return slices.Contains([]string{".png", ".jpg", ".jpeg", ".webp", ".gif"}, strings.ToLower(path.Ext(name)))
}

// isMediaFolder knows where Telegram, Meta and DiscordChatExporter keep attachments.
func isMediaFolder(folder string) bool {
	return slices.ContainsFunc(strings.Split(folder, "/"), func(name string) bool {
		return strings.HasSuffix(name, "_Files") ||
			slices.Contains([]string{"photos", "stickers", "stickers_used", "video_files", "profile_pictures", "media"}, name)
	})
}

func (t *tree) readMailFolder(folder string) error {
	entries, err := fs.ReadDir(t.files, folder)
	if err != nil {
		return t.settle(t.nameOf(folder), err)
	}
	for _, entry := range entries {
		if err := t.readFile(path.Join(folder, entry.Name()), func(in *input) error { return in.readAs("eml") }); err != nil {
			return err
		}
	}
	return nil
}

func (t *tree) readFile(name string, read reader) error {
	err := t.withFile(name, read)
	if errors.Is(err, errForeign) {
		t.passed = append(t.passed, name)
		return nil
	}
	return t.settle(t.nameOf(name), err)
}

func (t *tree) withFile(name string, read reader) error {
	info, err := fs.Stat(t.files, name)
	if err != nil {
		return err
	}
	if !info.Mode().IsRegular() {
		return errForeign // opening a pipe would wait for ever
	}
	file, err := t.files.Open(name)
	if err != nil {
		return fmt.Errorf("cannot open: %w", cmp.Or(errors.Unwrap(err), err))
	}
	defer file.Close()
	in := t.open(t.nameOf(name), file, t.archive)
	in.found = true
	return read(in)
}
