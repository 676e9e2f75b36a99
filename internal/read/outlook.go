package read

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"fmt"
	"io"
	"maps"
	"net/mail"
	"slices"
	"strings"
	"time"

	"github.com/richardlehane/mscfb"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
)

const compoundFileMagic = "\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"

// The MAPI properties that are read, from [MS-OXPROPS].
const (
	propSubject        = 0x0037
	propSubmitTime     = 0x0039
	propFromName       = 0x0042
	propFromAddress    = 0x0065
	propHeaders        = 0x007D
	propSenderName     = 0x0C1A
	propSenderAddress  = 0x0C1F
	propDeliveryTime   = 0x0E06
	propBody           = 0x1000
	propRTF            = 0x1009
	propHTML           = 0x1013
	propMessageID      = 0x1035
	propAddress        = 0x3003
	propAttachmentData = 0x3701
	propShortFileName  = 0x3704
	propFileName       = 0x3707
	propSMTPAddress    = 0x39FE
	propHTMLCodePage   = 0x3FDE
	propCodePage       = 0x3FFD
	propSenderSMTP     = 0x5D01
	propFromSMTP       = 0x5D02

	propertiesStream = "__properties_version1.0"
)

func readOutlook(in *input) error {
	data, cut, err := readAtMost(in.raw, maxMail)
	if err != nil {
		return err
	}
	if !bytes.Contains(data, []byte("_\x00_\x00s\x00u\x00b\x00s\x00t\x00g\x00")) && in.extension() != ".msg" {
		return fmt.Errorf("%w: save an old or encrypted workbook as .xlsx or CSV", errForeign)
	}
	if cut {
		return refusal(tooLarge("the mail", maxMail))
	}
	return in.mailbox().emitLetter(parseOutlook(bytes.NewReader(data), 0), 1)
}

// storage is a folder within a compound file: a message, a recipient or an attachment.
type storage struct {
	streams  map[string][]byte
	children map[string]*storage
	charset  encoding.Encoding
}

func newStorage() *storage {
	return &storage{streams: map[string][]byte{}, children: map[string]*storage{}, charset: charmap.Windows1252}
}

func parseOutlook(file *bytes.Reader, depth int) *letter {
	root := newStorage()
	err := root.load(file)
	l := root.letter(depth)
	if err != nil {
		l.problem = "the Outlook file is damaged: " + err.Error()
	}
	return l
}

func (s *storage) load(file *bytes.Reader) error {
	compound, err := mscfb.New(file)
	if err != nil {
		return err
	}
	// Streams that share sectors could add up to far more than the file.
	room := file.Size()
	for _, entry := range compound.File[1:] {
		if entry.FileInfo().IsDir() {
			continue
		}
		if room -= entry.Size; room < 0 || entry.Size < 0 {
			return io.ErrUnexpectedEOF
		}
		folder := s
		for _, name := range entry.Path {
			if folder.children[name] == nil {
				folder.children[name] = newStorage()
			}
			folder = folder.children[name]
		}
		data := make([]byte, entry.Size)
		if _, err := io.ReadFull(entry, data); err != nil {
			return err
		}
		folder.streams[entry.Name] = data
	}
	return nil
}

func streamName(property, kind int) string {
	return fmt.Sprintf("__substg1.0_%04X%04X", property, kind)
}

func (s *storage) binary(property int) []byte { return s.streams[streamName(property, 0x0102)] }

// text returns the first of the properties that is set.
func (s *storage) text(properties ...int) string {
	for _, property := range properties {
		wide := decode(unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM), s.streams[streamName(property, 0x001F)])
		if text := strings.TrimRight(cmp.Or(wide, decode(s.charset, s.streams[streamName(property, 0x001E)])), "\x00"); text != "" {
			return text
		}
	}
	return ""
}

// fixed returns a number or a time. The table's header varies in size, but its 16-byte entries end where it ends.
func (s *storage) fixed(property uint16) uint64 {
	table := s.streams[propertiesStream]
	for end := len(table); end >= 16+8; end -= 16 {
		if entry := table[end-16 : end]; binary.LittleEndian.Uint16(entry[2:]) == property {
			return binary.LittleEndian.Uint64(entry[8:])
		}
	}
	return 0
}

func decode(charset encoding.Encoding, data []byte) string {
	text, _ := charset.NewDecoder().Bytes(data) // decoders replace what they cannot read
	return string(text)
}

func codePage(number uint32) encoding.Encoding {
	name := map[uint32]string{65001: "utf-8", 932: "shift_jis", 936: "gbk", 949: "euc-kr", 950: "big5", 20866: "koi8-r", 50220: "iso-2022-jp", 51932: "euc-jp"}[number]
	if number > 28590 && number < 28607 {
		name = fmt.Sprint("iso-8859-", number-28590)
	}
	if charset, err := htmlindex.Get(cmp.Or(name, fmt.Sprint("windows-", number))); err == nil {
		return charset
	}
	return charmap.Windows1252
}

func (s *storage) letter(depth int) *letter {
	const secondsFrom1601To1970 = 11644473600
	s.charset = codePage(uint32(cmp.Or(s.fixed(propCodePage), s.fixed(propHTMLCodePage))))
	l := &letter{header: parseHeader([]byte(s.text(propHeaders) + "\r\n\r\n")), alternative: s.text(propBody)}
	fallBack := func(name, value string) { l.header.Set(name, cmp.Or(l.header.Get(name), value)) }
	l.header.Set("Subject", cmp.Or(s.text(propSubject), l.header.Get("Subject")))
	fallBack("Message-Id", s.text(propMessageID))
	from := mail.Address{Name: s.text(propFromName, propSenderName), Address: s.text(propFromSMTP, propSenderSMTP, propFromAddress, propSenderAddress)}
	if strings.Contains(from.Address, "@") {
		fallBack("From", from.String())
	}
	fallBack("From", from.Name)
	if ticks := cmp.Or(s.fixed(propSubmitTime), s.fixed(propDeliveryTime)); ticks > 0 {
		fallBack("Date", time.Unix(int64(ticks/1e7)-secondsFrom1601To1970, 0).UTC().Format(time.RFC3339))
	}
	if source := cmp.Or(s.text(propHTML), decode(codePage(uint32(s.fixed(propHTMLCodePage))), s.binary(propHTML))); source != "" {
		l.html = []string{source}
	} else if packed := s.binary(propRTF); packed != nil {
		l.addRTF(packed)
	}
	var recipients []string
	for _, name := range slices.Sorted(maps.Keys(s.children)) {
		child := s.children[name]
		child.charset = s.charset
		if strings.HasPrefix(name, "__recip") {
			recipients = append(recipients, child.text(propSMTPAddress, propAddress))
		} else if strings.HasPrefix(name, "__attach") {
			l.addOutlookAttachment(child, depth+1)
		}
	}
	fallBack("To", strings.Join(recipients, ", "))
	return l
}

func (l *letter) addOutlookAttachment(attachment *storage, depth int) {
	name := attachment.text(propFileName, propShortFileName)
	switch inner := attachment.children[streamName(propAttachmentData, 0x000D)]; {
	case depth > maxMIMEDepth:
		l.problem = tooDeep
	case inner != nil && inner.streams[propertiesStream] != nil:
		l.attached = append(l.attached, inner.letter(depth))
	case strings.HasSuffix(strings.ToLower(name), ".eml"):
		l.attached = append(l.attached, parseMail(attachment.binary(propAttachmentData), depth))
	default:
		l.name(name)
	}
}
