package message

// Fields of a message that a span can lie in. The empty name is Text.
const (
	FieldText        = ""
	FieldSubject     = "subject"
	FieldQuoted      = "quoted"
	FieldSenderName  = "sender_name"
	FieldLinks       = "links"
	FieldHidden      = "hidden"
	FieldAttachments = "attachments"
)

// Span is a stretch of one field of a message, end exclusive. A Verdict counts code points; everything before it
// counts bytes.
type Span struct {
	Start int    `json:"start"`
	End   int    `json:"end"`
	Field string `json:"field,omitempty"`
	// Item says which link or attachment is meant. Offsets count within its URL or name.
	Item int `json:"item,omitempty"`
}

// Empty reports whether the span covers nothing.
func (s Span) Empty() bool { return s.End <= s.Start }

// Part returns the string that the span's offsets count in.
func (m *Message) Part(s Span) string {
	switch s.Field {
	case FieldText:
		return m.Text
	case FieldSubject:
		return m.Subject
	case FieldQuoted:
		return m.Quoted
	case FieldSenderName:
		return m.SenderName
	case FieldHidden:
		return m.Hidden
	case FieldLinks:
		if s.Item < len(m.Links) {
			return m.Links[s.Item].URL
		}
	case FieldAttachments:
		if s.Item < len(m.Attachments) {
			return m.Attachments[s.Item]
		}
	}
	return ""
}
