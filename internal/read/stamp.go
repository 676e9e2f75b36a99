package read

import (
	"cmp"
	"math"
	"net/mail"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
	"unicode"
)

// The orders of a date's fields.
const (
	dayFirst   = "dmy"
	monthFirst = "mdy"
	yearFirst  = "ymd"
)

// stamp is a date and time as written, before the order of day and month is known. With no zone it is taken as UTC.
type stamp struct {
	fields [3]int
	// order is set when the spelling leaves no doubt, and usual is the order that such a spelling mostly has.
	order, usual string
	clock        time.Duration
	zone         *time.Location
}

func pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

var (
	numericDate = pattern(`^(\d{1,4})([./-]) ?(\d{1,2})[./-] ?(\d{1,4})\.?`)
	spokenDate  = pattern(`(?i)^(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?` +
		`(?:(\d\d?)(?:st|nd|rd|th|\.)?[ -]?([a-z]{3,9})|([a-z]{3,9})\.? (\d\d?)(?:st|nd|rd|th)?)[ ,.-]*(\d{4}|\d\d)`)
	clockTime = pattern(`(?i)^[,T_ ]+(?:(?:klo|kl\.|at|um|à|às) )?(上午|下午|午前|午後|오전|오후|凌晨|早上|清晨|中午|傍晚|晚上)? ?` +
		`(\d\d?)[:.](\d\d)(?:[:.](\d\d(?:\.\d+)?))?(?: ?([ap])\.? ?m\b\.?)?`)
)

// cutDate reads the date at the start of text, whose spaces must be folded.
func cutDate(text string) (s stamp, rest string, ok bool) {
	if parts := numericDate().FindStringSubmatch(text); parts != nil {
		s = stamp{fields: [3]int{number(parts[1]), number(parts[3]), number(parts[4])}, usual: dayFirst}
		switch {
		case len(parts[1]) == 4:
			s.order = yearFirst
		case parts[2] == "/" && len(parts[4]) == 2 && (len(parts[1]) == 1 || len(parts[3]) == 1):
			s.usual = monthFirst
		}
		return s, text[len(parts[0]):], true
	}
	parts := spokenDate().FindStringSubmatch(text)
	if parts == nil {
		return s, text, false
	}
	month, err := time.Parse("Jan", cmp.Or(parts[2], parts[3])[:3])
	s = stamp{fields: [3]int{number(cmp.Or(parts[1], parts[4])), int(month.Month()), number(parts[5])}, order: dayFirst}
	return s, text[len(parts[0]):], err == nil
}

// cutClock reads the time of day that follows a date.
func (s *stamp) cutClock(text string) (rest string, ok bool) {
	parts := clockTime().FindStringSubmatch(text)
	if parts == nil {
		return text, false
	}
	hour, minute := number(parts[2]), number(parts[3])
	seconds, _ := strconv.ParseFloat(parts[4], 64)
	if hour > 24 || minute > 59 || seconds >= 61 {
		return text, false
	}
	if half := strings.ToLower(cmp.Or(parts[1], parts[5])); half != "" && hour <= 12 {
		hour %= 12
		if slices.Contains([]string{"p", "下午", "午後", "오후", "中午", "傍晚", "晚上"}, half) {
			hour += 12
		}
	}
	s.clock = time.Duration(hour*60+minute)*time.Minute + time.Duration(math.Round(seconds*1e6))*time.Microsecond
	return text[len(parts[0]):], true
}

// in returns the moment that the stamp means in one order, if there is such a day.
func (s stamp) in(order string) (time.Time, bool) {
	day, month, year := s.fields[0], s.fields[1], s.fields[2]
	switch cmp.Or(s.order, order) {
	case monthFirst:
		day, month = month, day
	case yearFirst:
		day, year = year, day
	}
	if year < 70 {
		year += 2000
	} else if year < 100 {
		year += 1900
	}
	date := time.Date(year, time.Month(month), day, 0, 0, 0, 0, cmp.Or(s.zone, time.UTC))
	return date.Add(s.clock), date.Day() == day && int(date.Month()) == month && plausible(date)
}

// parseStamp reads a whole cell or field as a date with an optional time and zone.
func parseStamp(text string) (stamp, bool) {
	s, rest, ok := cutDate(foldSpaces(text))
	rest, _ = s.cutClock(rest)
	zone := strings.TrimSpace(strings.NewReplacer("UTC", "", "GMT", "", "Z", "", ":", "").Replace(strings.ToUpper(rest)))
	if zone == "" {
		return s, ok
	}
	offset, err := time.Parse("-0700", (zone + "00")[:min(5, len(zone)+2)])
	s.zone = offset.Location()
	return s, ok && err == nil
}

// exactTime reads the spellings that leave no doubt: RFC 3339, a mail's date, a Unix time and a spreadsheet's day number.
func exactTime(text string) (time.Time, bool) {
	if t, err := time.Parse(time.RFC3339, text); err == nil {
		return t, true
	}
	for _, layout := range [...]string{"2006-01-02T15:04:05-0700", "20060102", "20060102T150405Z0700", "20060102T150405", time.ANSIC} {
		if t, err := time.Parse(layout, text); err == nil {
			return t, true
		}
	}
	if n, err := strconv.ParseFloat(strings.Replace(text, ",", ".", 1), 64); err == nil {
		if n > 20_000 && n < 80_000 {
			return time.Date(1899, 12, 30, 0, 0, 0, 0, time.UTC).Add(time.Duration(math.Round(n*86400)) * time.Second), true
		}
		t := unixTime(n)
		return t, !t.IsZero()
	}
	t, err := mail.ParseDate(text)
	return t, err == nil && plausible(t)
}

// unixTime reads seconds, or a thousandth, millionth or billionth of them, since 1970. Nonsense gives the zero time.
func unixTime(n float64) time.Time {
	for range 4 {
		if n >= 1e8 && n < 1e11 {
			return time.UnixMicro(int64(math.Round(n * 1e6))).UTC()
		}
		n /= 1000
	}
	return time.Time{}
}

// plausible keeps out the times that RFC 3339 cannot spell.
func plausible(t time.Time) bool {
	_, offset := t.Zone()
	return t.Year() >= 1900 && t.Year() < 9000 && max(offset, -offset) < 24*60*60
}

func number(digits string) int {
	n, _ := strconv.Atoi(digits)
	return n
}

// foldSpaces turns the narrow and fixed spaces of formatted dates into plain ones, and drops direction marks.
func foldSpaces(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r < 0x80:
			return r
		case unicode.Is(unicode.Zs, r):
			return ' '
		case unicode.Is(unicode.Bidi_Control, r) || r == '\ufeff':
			return -1
		}
		return r
	}, text)
}
