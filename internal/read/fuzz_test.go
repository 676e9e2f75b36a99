package read

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"io"
	"os"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/wary/wary/internal/message"
)

// fuzzFormat seeds a reader with the samples that it reads, and checks what every message promises.
func fuzzFormat(f *testing.F, format string) {
	for _, s := range slices.Concat(textSamples, mailSamples, chatSamples) {
		in := (&run{}).open(s.name, strings.NewReader(s.content), nil)
		if in.peek() == nil && (format == "" || in.textFormat() == format) {
			f.Add(s.content)
		}
	}
	f.Fuzz(func(t *testing.T, content string) {
		for m, err := range Stream("fuzz", strings.NewReader(content), Options{Format: format}) {
			if err != nil {
				continue
			}
			if strings.HasPrefix(m.Unreadable, "damaged file") {
				t.Fatalf("the reader panicked: %s", m.Unreadable)
			}
			if _, err := json.Marshal(m); err != nil || m.ID == "" || m.Source == "" || len(m.Text) > message.MaxText || !utf8.ValidString(m.Text) {
				t.Fatalf("%+v: %v", m, err)
			}
		}
	})
}

func FuzzRecognise(f *testing.F)  { fuzzFormat(f, "") }
func FuzzJSONLines(f *testing.F)  { fuzzFormat(f, "jsonl") }
func FuzzJSON(f *testing.F)       { fuzzFormat(f, "json") }
func FuzzCSV(f *testing.F)        { fuzzFormat(f, "csv") }
func FuzzEML(f *testing.F)        { fuzzFormat(f, "eml") }
func FuzzMbox(f *testing.F)       { fuzzFormat(f, "mbox") }
func FuzzSMS(f *testing.F)        { fuzzFormat(f, "sms") }
func FuzzWhatsApp(f *testing.F)   { fuzzFormat(f, "whatsapp") }
func FuzzTranscript(f *testing.F) { fuzzFormat(f, "transcript") }

func FuzzSlack(f *testing.F) {
	f.Add(`[{"type":"message","ts":"1735812000.1","user":"U1","text":"<@U2> <https://example.net/|a>","blocks":[{"text":"b"}],"attachments":[{"title":"c"}]}]`)
	fuzzFormat(f, "json")
}

func FuzzOutlook(f *testing.F) {
	packed, err := os.ReadFile("testdata/outlook.msg.gz")
	if err != nil {
		f.Fatal(err)
	}
	unpacker, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		f.Fatal(err)
	}
	file, err := io.ReadAll(unpacker)
	if err != nil {
		f.Fatal(err)
	}
	f.Add(string(file))
	fuzzFormat(f, "eml")
}

func FuzzRTF(f *testing.F) {
	f.Add(packedRTF)
	f.Add(unpackRTF(packedRTF))
	f.Fuzz(func(t *testing.T, data []byte) {
		if text := rtfText(unpackRTF(data)) + rtfText(data); !utf8.ValidString(text) {
			t.Fatalf("%q is not UTF-8", text)
		}
	})
}
