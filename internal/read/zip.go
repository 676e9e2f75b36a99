package read

import (
	"archive/zip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"path"
	"strings"
)

// readZip reads an archive as a folder, without unpacking anything to a path that the archive names.
func readZip(in *input) error {
	budget, leave, err := in.enterArchive()
	if err != nil {
		return err
	}
	defer leave()
	return in.withRandomAccess(func(content *io.SectionReader) error {
		archive, err := zip.NewReader(content, content.Size())
		if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
			return err
		}
		if in.archive == nil {
			budget.packed = content.Size()
		}
		for _, file := range archive.File {
			name := path.Clean(strings.ReplaceAll(file.Name, `\`, "/"))
			if strings.HasPrefix(name+"/", "../") || path.IsAbs(name) || strings.Index(name, ":/") == 1 {
				return refusal(fmt.Sprintf("refused: the path %q leads outside the archive", shorten(file.Name)))
			}
			// archive/zip fails an entry that outgrows the size it declares.
			if err := budget.spend(int64(min(file.UncompressedSize64, math.MaxInt64/4))); err != nil {
				return err
			}
		}
		if _, err := fs.Stat(archive, "xl/workbook.xml"); err == nil {
			return readWorkbook(in, content)
		}
		for _, mark := range []string{"[Content_Types].xml", "mimetype"} {
			if _, err := fs.Stat(archive, mark); err == nil {
				return errForeign // an office document
			}
		}
		if len(archive.File) > 0 && archive.File[len(archive.File)-1].Flags&1 != 0 {
			return refusal("refused: the archive is encrypted")
		}
		return in.readTree(archive, in.name, budget)
	})
}
