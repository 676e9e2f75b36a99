package extract

import (
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/wary/wary/internal/intel/entity"
	"github.com/wary/wary/internal/text/indicator"
)

// opaque is the type of a form that is no entity and in which none may be found, such as a UUID.
const opaque = ""

// longestForm bounds each attempt at a pattern, which keeps the scan linear.
const longestForm = 400

var indicatorTypes = [...]string{
	indicator.URL: entity.URL, indicator.Domain: entity.Domain, indicator.Email: entity.Email, indicator.IP: entity.IP,
	indicator.Phone: entity.Phone, indicator.Wallet: entity.Wallet, indicator.Hash: entity.Hash, indicator.CVE: entity.CVE,
}

const fileExtensions = " 7z aab apk asp aspx bat bin bmp cab cer cfg chm class cmd conf cpl crt csv dat db deb dex dll dmg doc docm docx dot" +
	" dotm drv dylib elf eml exe gif gz hta htm html hwp ico img inf ini ipa iso jar jpeg jpg js jse json jsp ko lnk log mp3 mp4 msc msg" +
	" msi ocx pdb pdf pem php pif pkg pl plist png ppam ppt pptx ps1 psm1 py pyc rar reg rpm rtf scr sct sh so sql svg swf sys tar tgz" +
	" tmp txt vba vbe vbs vhd wsf xlam xll xls xlsb xlsm xlsx xml yaml yml zip "

type formPatterns struct{ path, port, nextPort, uuid *regexp.Regexp }

var patterns = sync.OnceValue(func() formPatterns {
	const (
		piece = `(?:<[^<>\\\n]{1,40}>|[^\s\\/:"'<>|“”‘’,;` + "`" + `])`
		// A folder's name may hold spaces, since a backslash shows where it ends.
		folder  = piece + `+(?: (?:and )?[A-Z(]` + piece + `*){0,3}`
		root    = `[A-Za-z]:|%\w+%|HK(?:LM|CU|CR|CC|U|EY_[A-Z_]+):?|\\\\[\w.$-]+`
		windows = `(?:` + root + `)(?:\\+` + folder + `)*\\+` + piece + `+`
		unix    = `(?:~|/(?:etc|usr|var|tmp|s?bin|opt|home|root|dev|proc|lib|lib64|data|system|sdcard|mnt|boot|sys|private|Library|Users|Applications))(?:/[\w.@+-]+)+`
	)
	return formPatterns{
		path:     regexp.MustCompile(`^(?:` + windows + `|` + unix + `)`),
		port:     regexp.MustCompile(`^(?i:ports?(?: number)?:? |(?:tcp|udp)/)(\d{1,5})\b`),
		nextPort: regexp.MustCompile(`^(?:,? and |,? or |, ?)(\d{1,5})\b`),
		uuid:     regexp.MustCompile(`^[[:xdigit:]]{8}(?:-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}$`),
	}
})

// Indicators returns the links, addresses, hashes and the like in a text.
func Indicators(text string) []entity.Entity {
	var found []entity.Entity
	for _, i := range indicator.Scan(text) {
		e := entity.Entity{Start: i.Start, End: i.End, Type: indicatorTypes[i.Kind], Value: i.Value}
		if i.Kind == indicator.URL {
			e.Parts = partsOf(i)
		}
		found = append(found, e)
	}
	return found
}

// partsOf returns a link's host, and the indicators in its path and query.
func partsOf(link indicator.Indicator) []entity.Part {
	host := entity.Part{Type: entity.Domain, Value: link.Host}
	if strings.Trim(link.Host, "0123456789.") == "" || strings.Contains(link.Host, ":") {
		host.Type = entity.IP
	}
	parts, seen := []entity.Part{host}, map[entity.Part]bool{host: true}
	_, rest, _ := strings.Cut(strings.Replace(link.Value, "://", "", 1), "/")
	if decoded, err := url.PathUnescape(rest); err == nil {
		rest = decoded
	}
	for _, i := range indicator.Scan(strings.NewReplacer("/", " ", "=", " ", "&", " ", "?", " ", "#", " ").Replace(rest)) {
		if part := (entity.Part{Type: indicatorTypes[i.Kind], Value: i.Value}); i.Kind != indicator.Phone && !seen[part] {
			parts, seen[part] = append(parts, part), true
		}
	}
	return parts
}

// forms returns everything that its spelling gives away, in order and apart.
func forms(text string) []entity.Entity {
	indicators := Indicators(text)
	var paths, others []entity.Entity
	for at := 0; at < len(text); {
		end := at + runLength(text[at:])
		if path := pathAt(text, at); path != "" {
			// A path may hold what looks like a domain, but does not start inside a link.
			if first, last := entity.Within(indicators, at, at+1); first == last {
				paths, end = append(paths, entity.Entity{Start: at, End: at + len(path), Type: entity.Path, Value: path}), at+len(path)
			}
		} else if end > at {
			others = appendForm(others, text, at, end)
			if len(others) > 0 {
				end = max(end, others[len(others)-1].End)
			}
		}
		at = max(end, at+1)
	}
	return entity.Merge(paths, indicators, others)
}

// runLength measures the characters that a file's or a function's name can hold.
func runLength(text string) int {
	for at, r := range text {
		if r != '.' && r != '_' && r != '-' && !unicode.IsLetter(r) && !unicode.IsDigit(r) {
			return at
		}
	}
	return len(text)
}

func pathAt(text string, at int) string {
	rest := text[at:min(len(text), at+longestForm)]
	before, _ := utf8.DecodeLastRuneInString(text[:at])
	likely := strings.IndexByte(`%\/~`, rest[0]) >= 0 && !unicode.IsLetter(before) && !unicode.IsDigit(before) ||
		strings.HasPrefix(rest, "HK") || strings.HasPrefix(rest[1:], `:\`)
	if !likely {
		return ""
	}
	path := strings.TrimRight(patterns().path.FindString(rest), ".!?*]")
	if strings.Count(path, ")") > strings.Count(path, "(") {
		path = strings.TrimRight(path, ").")
	}
	return path
}

func appendForm(found []entity.Entity, text string, start, end int) []entity.Entity {
	run := strings.TrimRight(text[start:end], ".-_")
	add := func(kind, value string) []entity.Entity {
		return append(found, entity.Entity{Start: start, End: start + len(value), Type: kind, Value: value})
	}
	dot := strings.LastIndexByte(run, '.')
	switch {
	case run == "" || len(run) > longestForm:
	case strings.HasPrefix(text[start+len(run):], "()"):
		return add(entity.Function, run+"()")
	case dot >= 0 && strings.Contains(fileExtensions, " "+strings.ToLower(run[dot+1:])+" "):
		if dot == 0 {
			return add(entity.Extension, run)
		}
		return add(entity.Filename, run)
	case len(run) == 36 && patterns().uuid.MatchString(run):
		return add(opaque, run)
	case len(run) <= len("ports") && slices.Contains([]string{"port", "ports", "tcp", "udp"}, strings.ToLower(run)):
		return appendPorts(found, text, start)
	}
	return found
}

// appendPorts reads "port 443", "TCP/445" and "ports 80, 443 and 8080".
func appendPorts(found []entity.Entity, text string, at int) []entity.Entity {
	several := strings.EqualFold(text[at:min(len(text), at+len("ports"))], "ports")
	for pattern := patterns().port; ; pattern = patterns().nextPort {
		m := pattern.FindStringSubmatchIndex(text[at:min(len(text), at+longestForm)])
		if m == nil {
			return found
		}
		port := entity.Entity{Start: at + m[2], End: at + m[3], Type: entity.Port, Value: text[at+m[2] : at+m[3]]}
		if _, err := strconv.ParseUint(port.Value, 10, 16); err != nil {
			return found
		}
		if !several && (text[at] == 'p' || text[at] == 'P') {
			port.Start = at
		}
		if found, at = append(found, port), port.End; !several {
			return found
		}
	}
}
