package read

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"io"
	"os"
	"slices"

	"github.com/wary/wary/internal/message"
)

// spool holds bytes for random access: in memory while they are few, then in a private temporary file.
type spool struct {
	memory bytes.Buffer
	file   *os.File
	writer *bufio.Writer
	size   int64
}

func (s *spool) Write(p []byte) (n int, err error) {
	s.size += int64(len(p))
	if s.size <= maxHeldBytes {
		return s.memory.Write(p)
	}
	if s.file == nil {
		if s.file, err = os.CreateTemp("", "wary-"); err != nil {
			return 0, err
		}
		// Where an open file can be unlinked, not even a crash leaves messages behind.
		_ = os.Remove(s.file.Name())
		s.writer = bufio.NewWriterSize(s.file, headSize)
		if _, err := s.memory.WriteTo(s.writer); err != nil {
			return 0, err
		}
		s.memory = bytes.Buffer{}
	}
	return s.writer.Write(p)
}

func (s *spool) content() (*io.SectionReader, error) {
	if s.file == nil {
		return io.NewSectionReader(bytes.NewReader(s.memory.Bytes()), 0, s.size), nil
	}
	return io.NewSectionReader(s.file, 0, s.size), s.writer.Flush()
}

func (s *spool) close() {
	if s.file != nil {
		_ = s.file.Close()
		_ = os.Remove(s.file.Name())
	}
}

// withRandomAccess calls use with all of the file, copying it first unless it lies on a disk.
func (in *input) withRandomAccess(use func(*io.SectionReader) error) error {
	if file, ok := in.origin.(*os.File); ok && !in.live {
		info, err := file.Stat()
		if err != nil {
			return err
		}
		return use(io.NewSectionReader(file, 0, info.Size()))
	}
	var copied spool
	defer copied.close()
	if _, err := io.Copy(&copied, in.raw); err != nil {
		return err
	}
	content, err := copied.content()
	if err != nil {
		return err
	}
	return use(content)
}

// timeline puts messages in order of time, keeping only an index of them in memory.
type timeline struct {
	spool
	index []timelineEntry
}

type timelineEntry struct{ time, start, size int64 }

func (t *timeline) add(m message.Message) error {
	Bound(&m)
	entry := timelineEntry{time: m.Time.UnixMicro(), start: t.size}
	if m.Time.IsZero() && len(t.index) > 0 {
		entry.time = t.index[len(t.index)-1].time
	}
	err := json.NewEncoder(&t.spool).Encode(m)
	entry.size = t.size - entry.start
	t.index = append(t.index, entry)
	return err
}

// drain passes the messages on, oldest first.
func (t *timeline) drain(next func(message.Message) error) error {
	defer t.close()
	content, err := t.content()
	if err != nil {
		return err
	}
	if n := len(t.index); n > 1 && t.index[0].time > t.index[n-1].time {
		slices.Reverse(t.index) // so that messages of one instant are turned round too
	}
	slices.SortStableFunc(t.index, func(a, b timelineEntry) int { return cmp.Compare(a.time, b.time) })
	for _, entry := range t.index {
		data := make([]byte, entry.size)
		if _, err := content.ReadAt(data, entry.start); err != nil {
			return err
		}
		var m message.Message
		if err := json.Unmarshal(data, &m); err != nil {
			return err
		}
		if err := next(m); err != nil {
			return err
		}
	}
	return nil
}
