package read

import (
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/wary/wary/internal/message"
)

const (
	mebibyte = 1 << 20

	// maxRecord bounds one line, table row or JSON value.
	maxRecord = 8 * mebibyte
	// maxMail bounds one mail with its attachments, one MMS part and one screenshot.
	maxMail = 50 * mebibyte
	// maxItems bounds each of a message's lists.
	maxItems = 5000

	// A compressed file may grow to freeExpansion bytes, and beyond that to maxRatio times its size.
	freeExpansion   = 256 * mebibyte
	maxRatio        = 200
	maxArchiveDepth = 3
)

// refusal is the error of a file that is past a limit or is built to harm its reader.
type refusal string

func (r refusal) Error() string { return string(r) }

func tooLarge(what string, limit int) string {
	return fmt.Sprintf("%s is over the limit of %d MiB", what, limit/mebibyte)
}

var errBomb = refusal(fmt.Sprintf("refused: unpacks to over %d MiB and %d times its size", freeExpansion/mebibyte, maxRatio))

// expansion is the budget that an archive shares with all the archives inside it.
type expansion struct {
	packed, unpacked int64
	depth            int
}

func (e *expansion) spend(size int64) error {
	e.unpacked += size
	if e.unpacked > max(freeExpansion, e.packed*maxRatio) {
		return errBomb
	}
	return nil
}

// meter tells count of every read, and fails when count does.
type meter struct {
	io.Reader
	count func(int64) error
}

func (m meter) Read(p []byte) (int, error) {
	n, err := m.Reader.Read(p)
	if over := m.count(int64(n)); over != nil {
		return 0, over
	}
	return n, err
}

// readAtMost returns the first limit bytes of r, and whether there were more.
func readAtMost(r io.Reader, limit int) (data []byte, cut bool, err error) {
	data, err = io.ReadAll(io.LimitReader(r, int64(limit)+1))
	return data[:min(len(data), limit)], len(data) > limit, err
}

// markUnreadable keeps the first reason that a message could not be read.
func markUnreadable(m *message.Message, reason string) {
	if m.Unreadable == "" {
		m.Unreadable = reason
	}
}

// Bound cuts a message down to the limits and makes its text valid UTF-8, setting Unreadable if that changes it.
func Bound(m *message.Message) {
	for _, field := range [...]*string{&m.Text, &m.Subject, &m.Quoted, &m.Hidden, &m.Sender, &m.SenderName} {
		if !utf8.ValidString(*field) {
			*field = strings.ToValidUTF8(*field, "\uFFFD")
			markUnreadable(m, "the text is not UTF-8: save it as UTF-8, or name its character set, as in --encoding windows-1252")
		}
		if len(*field) > message.MaxText {
			*field = strings.ToValidUTF8((*field)[:message.MaxText], "")
			markUnreadable(m, tooLarge("the text", message.MaxText))
		}
	}
	m.Links = boundList(m, m.Links, "links")
	m.Attachments = boundList(m, m.Attachments, "attachments")
	m.Recipients = boundList(m, m.Recipients, "recipients")
	m.Mentions = boundList(m, m.Mentions, "mentions")
}

func boundList[T any](m *message.Message, list []T, what string) []T {
	if len(list) <= maxItems {
		return list
	}
	markUnreadable(m, fmt.Sprintf("over the limit of %d %s", maxItems, what))
	return list[:maxItems]
}
