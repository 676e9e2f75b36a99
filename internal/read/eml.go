package read

import (
	"bufio"
	"bytes"
	"cmp"
	"fmt"
	"io"
	"net/textproto"
	"path"
	"slices"
	"strings"

	"github.com/jhillyerd/enmime/v2"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	maxMIMEDepth = 20
	maxMIMEParts = 1000
	// maxMultiparts is checked before parsing, whose time grows with the depth.
	maxMultiparts = 200
	// maxMailHeader bounds the header block.
	maxMailHeader = mebibyte
)

var tooDeep = fmt.Sprintf("the mail nests over the limit of %d MIME levels", maxMIMEDepth)

func readEML(in *input) error {
	data, cut, err := readAtMost(in.mailBytes(), maxMail)
	if err != nil {
		return err
	}
	return in.mailbox().emitRaw(data, cut, 1)
}

// mailBytes leaves the character set to the mail's own headers, unless an editor saved it with a byte-order mark.
func (in *input) mailBytes() io.Reader {
	return transform.NewReader(in.raw, unicode.BOMOverride(transform.Nop))
}

var mailHeaders = []string{
	"from", "to", "cc", "subject", "date", "received", "return-path", "delivered-to", "message-id", "mime-version",
	"content-type", "reply-to", "dkim-signature", "authentication-results",
}

func isMailHeader(line string) bool {
	name, _, ok := strings.Cut(strings.ToLower(line[:min(len(line), 100)]), ":")
	return ok && (slices.Contains(mailHeaders, name) || strings.HasPrefix(name, "x-") && !strings.Contains(name, " "))
}

func hasFieldName(line string) bool {
	name, _, ok := strings.Cut(line, ":")
	return ok && name != "" && !strings.ContainsFunc(name, func(r rune) bool { return r <= ' ' || r > '~' || r == '"' })
}

// isMail looks for two of the usual headers in an unbroken block of them.
func isMail(lines []string) bool {
	first := ""
	for _, line := range lines {
		name, _, _ := strings.Cut(line, ":")
		switch {
		case isMailHeader(line) && first != "" && first != name:
			return true
		case isMailHeader(line):
			first = name
		case !hasFieldName(line) && line[0] != ' ' && line[0] != '\t':
			return false
		}
	}
	return strings.EqualFold(first, "content-type")
}

// parseMail never fails: what cannot be parsed is kept as plain text, beside the problem.
func parseMail(data []byte, depth int) *letter {
	data = bytes.TrimLeft(data, "\r\n")
	if !bytes.Contains(data, []byte("\n")) {
		data = append(bytes.ReplaceAll(data, []byte("\r"), []byte("\n")), '\n')
	}
	if bytes.HasPrefix(data, []byte("From ")) {
		_, data, _ = bytes.Cut(data, []byte("\n"))
	}
	if first, _, _ := bytes.Cut(data, []byte("\n")); !hasFieldName(string(first)) {
		return &letter{header: textproto.MIMEHeader{}, plain: string(data)}
	}
	if problem := shapeProblem(data); problem != "" {
		return salvage(data, problem)
	}
	root, err := enmime.NewParser(
		enmime.SkipMalformedParts(true), enmime.MultipartWOBoundaryAsSinglePart(true), enmime.DisableCharacterDetection(true),
		enmime.SetReadPartErrorPolicy(enmime.AllowCorruptTextPartErrorPolicy), enmime.MaxStoredPartErrors(10), enmime.MaxMIMEParts(maxMIMEParts),
	).ReadParts(bytes.NewReader(data))
	if err != nil {
		return salvage(data, "the mail cannot be parsed: "+shorten(err.Error()))
	}
	l := &letter{header: root.Header}
	if l.addPart(root, depth); root.Boundary != "" && root.FirstChild == nil {
		return salvage(data, "the mail has none of the parts that its header promises")
	}
	return l
}

// shapeProblem counts the parts that could hold others, however their type is disguised.
func shapeProblem(data []byte) string {
	if len(headerOf(data)) > maxMailHeader {
		return tooLarge("the mail's header", maxMailHeader)
	}
	containers := 0
	for line := range bytes.Lines(data) {
		const name = "content-type"
		if len(line) < len(name) || !bytes.EqualFold(line[:len(name)], []byte(name)) {
			continue
		}
		kind, _, _ := bytes.Cut(bytes.ToLower(bytes.TrimLeft(line[len(name):], ": \t")), []byte("/"))
		if string(kind) != "text" && string(kind) != "image" {
			containers++
		}
	}
	if containers > maxMultiparts {
		return fmt.Sprintf("the mail is over the limit of %d nested MIME parts and attachments", maxMultiparts)
	}
	return ""
}

func headerOf(data []byte) []byte {
	size := 0
	for line := range bytes.Lines(data) {
		if size += len(line); len(bytes.TrimRight(line, "\r\n")) == 0 {
			break
		}
	}
	return data[:size]
}

func parseHeader(data []byte) textproto.MIMEHeader {
	header, err := enmime.ReadHeader(bufio.NewReader(bytes.NewReader(data[:min(len(data), maxMailHeader)])), forgiving{})
	if err != nil || header == nil {
		return textproto.MIMEHeader{}
	}
	return header
}

// forgiving ignores the small faults that enmime mends in a header.
type forgiving struct{}

func (forgiving) AddError(string, string, ...any)   {}
func (forgiving) AddWarning(string, string, ...any) {}

func salvage(data []byte, problem string) *letter {
	header := headerOf(data)
	body := data[len(header):]
	return &letter{header: parseHeader(header), plain: string(body[:min(len(body), maxRecord)]), problem: problem}
}

func (l *letter) addPart(part *enmime.Part, depth int) {
	if depth > maxMIMEDepth {
		l.problem = tooDeep
		if depth > maxMultiparts {
			return
		}
	}
	kind, extension := strings.ToLower(part.ContentType), strings.ToLower(path.Ext(part.FileName))
	isBody := part.Disposition != "attachment" && part.FileName == "" || part.Parent == nil
	for _, fault := range part.Errors {
		if fault.Name == enmime.ErrorMalformedChildPart || fault.Name == enmime.ErrorMalformedBase64 && isBody && len(part.Content) == 0 {
			l.problem = cmp.Or(l.problem, "a part of the mail cannot be parsed: "+shorten(fault.Detail))
		}
	}
	switch {
	case kind == "multipart/encrypted", strings.HasSuffix(kind, "pkcs7-mime"):
		l.problem = cmp.Or(l.problem, "the mail is encrypted or sealed with S/MIME")
	case part.FirstChild != nil:
		l.bounce = l.bounce || kind == "multipart/report"
		for child := part.FirstChild; child != nil; child = child.NextSibling {
			l.addPart(child, depth+1)
		}
	case len(part.Content) > 0 && depth <= maxMIMEDepth && (kind == "message/rfc822" || kind == "message/global" || extension == ".eml"):
		l.attached = append(l.attached, parseMail(part.Content, depth+1))
	case depth <= maxMIMEDepth && extension == ".msg" && bytes.HasPrefix(part.Content, []byte(compoundFileMagic)):
		l.attached = append(l.attached, parseOutlook(bytes.NewReader(part.Content), depth+1))
	case kind == "text/html" && (isBody || part.Disposition == "inline"):
		l.html = append(l.html, mailText(string(part.Content)))
		l.name(part.FileName)
	case !isMedia(kind) && (isBody || part.Disposition == "inline"):
		if kind != "text/calendar" && kind != "text/rfc822-headers" && kind != "text/x-amp-html" || l.plain == "" && l.html == nil {
			l.addPlain(mailText(string(part.Content)), part.Parent != nil && part.Parent.ContentType == "multipart/alternative")
		}
		l.name(part.FileName)
	default:
		l.name(part.FileName)
	}
}

// isMedia names the types that are not text, so that a misspelt type, which mail programs show as text, is read.
func isMedia(kind string) bool {
	kind, _, _ = strings.Cut(kind, "/")
	return slices.Contains([]string{"application", "audio", "font", "image", "message", "video"}, kind)
}
