package read

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"
	"pgregory.net/rapid"

	"github.com/wary/wary/internal/message"
)

type failer interface {
	Helper()
	Fatalf(string, ...any)
}

func collect(t failer, all iter.Seq2[message.Message, error]) (messages []message.Message) {
	t.Helper()
	for m, err := range all {
		if err != nil {
			t.Fatalf("reading: %v", err)
		}
		messages = append(messages, m)
	}
	return messages
}

func readString(t failer, name, content string, opts Options) []message.Message {
	t.Helper()
	return collect(t, Stream(name, strings.NewReader(content), opts))
}

// sample is a file and the fields that its messages must have, as a JSON array. A null is an absent field, and a
// string led by ~ is a part of the field.
type sample struct {
	about, name, content string
	opts                 Options
	want                 string
}

func checkSamples(t *testing.T, samples []sample) {
	t.Helper()
	for _, s := range samples {
		t.Run(s.about, func(t *testing.T) { expect(t, readString(t, s.name, s.content, s.opts), s.want) })
	}
}

func expect(t *testing.T, messages []message.Message, fields string) {
	t.Helper()
	encoded, err := json.Marshal(messages)
	if err != nil {
		t.Fatal(err)
	}
	var got, want []map[string]any
	if err := errors.Join(json.Unmarshal(encoded, &got), json.Unmarshal([]byte(fields), &want)); err != nil {
		t.Fatal(err)
	}
	if len(got) != len(want) {
		t.Fatalf("%d messages, want %d: %.2000s", len(got), len(want), encoded)
	}
	for i := range want {
		if _, stated := want[i]["unreadable"]; !stated {
			want[i]["unreadable"] = nil
		}
		for field, value := range want[i] {
			wanted, _ := value.(string)
			text, _ := got[i][field].(string)
			if part, loose := strings.CutPrefix(wanted, "~"); (!loose || !strings.Contains(text, part)) && !reflect.DeepEqual(got[i][field], value) {
				t.Errorf("message %d: %s = %.300s, want %v", i, field, fmt.Sprintf("%#v", got[i][field]), value)
			}
		}
	}
}

func zipped(namesAndContents ...string) string {
	var buffer bytes.Buffer
	archive := zip.NewWriter(&buffer)
	for i := 0; i < len(namesAndContents); i += 2 {
		file, _ := archive.Create(namesAndContents[i])
		_, _ = io.WriteString(file, namesAndContents[i+1])
	}
	_ = archive.Close()
	return buffer.String()
}

func gzipped(content string) string {
	var buffer bytes.Buffer
	packer := gzip.NewWriter(&buffer)
	_, _ = io.WriteString(packer, content)
	_ = packer.Close()
	return buffer.String()
}

var textSamples = []sample{
	{"one a line", "a.txt", "first\r\n\r\nsecond", Options{}, `[{"id":"a.txt:1","text":"first"},{"text":"second","line":3}]`},
	{"a letter", "a.txt", "Dear Pat,\n\nPay now.\n", Options{}, `[{"text":"Dear Pat,\n\nPay now."}]`},
	{"brands are not speakers", "a.txt", "Bank: pay\nPost: fee\nShop: sale\n", Options{}, `[{"text":"Bank: pay"},{},{}]`},
	{"UTF-16", "a.txt", "\xff\xfeh\x00\xe9\x00\n\x00", Options{}, `[{"text":"hé"}]`},
	{"not UTF-8", "a.txt", "caf\xe9\n", Options{}, `[{"unreadable":"~--encoding"}]`},
	{"named encoding", "a.txt", "caf\xe9\n", Options{Encoding: "windows-1252"}, `[{"text":"café"}]`},
	{"gzip", "a.jsonl.gz", gzipped(`{"text":"hi"}`), Options{}, `[{"text":"hi"}]`},
	{
		"JSON Lines", "a", `{"id":12345678901234567890,"text":"a","source":"theirs","x":[1]}` + "\n{\"text\":\"b\n" + `{"note":"c"}` + "\n" + `{"text":"d","time":"soon"}`,
		Options{}, `[{"id":"12345678901234567890","source":"a"},{"unreadable":"not valid JSON","line":2},{"text":"c","unreadable":"~\"text\""},{"text":"d","unreadable":"~soon"}]`,
	},
	{"JSON array", "a.json", "[\n{\"text\":\"a\"},\n{\"text\":b},\n{\"body\":\"c\"}]", Options{}, `[{"text":"a"},{"unreadable":"~JSON","line":3},{"text":"c"}]`},
	{"indented objects", "a", "{\n \"text\": \"a\",\n \"data\": [1]\n}\n{\n \"text\": \"b\"\n}", Options{}, `[{"text":"a"},{"text":"b","line":5}]`},
	{"JSON cut short", "a.json", `{"messages":[{"text":"a"},`, Options{}, `[{"text":"a"},{"unreadable":"~ends early"}]`},
	{
		"a later date settles the order", "a.csv", "Report\n\nFrom;Date;Time;Message\nana;01/02/2025;7:05 PM;\"a;\nb\"\nbo;13/02/2025;;c\n",
		Options{}, `[{"sender":"ana","text":"a;\nb","time":"2025-02-01T19:05:00Z","line":4},{"time":"2025-02-13T00:00:00Z"}]`,
	},
	{
		"an open quotation mark costs one row", "a.csv", "id,text\n1,\"open\n2,two\n3,\"three\"\n",
		Options{}, `[{"text":"~open","unreadable":"~never closed"},{"text":"two"},{"text":"three"}]`,
	},
	{"a row too wide", "a.csv", "text,id\npay, now,1\n", Options{}, `[{"text":"~now","unreadable":"~3 cells"}]`},
	{"one column", "a.csv", "text\nyes, please\nno, thanks\n", Options{}, `[{"text":"yes, please"},{"text":"no, thanks"}]`},
	{"column by number", "a.tsv", "ham\t\"Free\" gift\nspam\twin\n", Options{TextColumn: "2"}, `[{"text":"\"Free\" gift"},{"text":"win"}]`},
	{"zip", "a.zip", zipped("x/a.txt", "hi", "x/b.bin", "\x00\x00\x00\x00", "__MACOSX/._a.txt", "junk"), Options{}, `[{"text":"hi"}]`},
	{"path outside", "a.zip", zipped("a.txt", "hi", `..\b.txt`, "hi"), Options{}, `[{"unreadable":"~outside the archive"}]`},
	{"nested archives", "a.gz", gzipped(gzipped(gzipped(gzipped("hi")))), Options{}, `[{"unreadable":"~nested"}]`},
}

func TestText(t *testing.T) { checkSamples(t, textSamples) }

func TestLongRecordsFailClosed(t *testing.T) {
	long := strings.Repeat("é", maxRecord/2+1)
	checkSamples(t, []sample{
		{"line", "a.txt", "lure " + long + "\nnext", Options{}, `[{"text":"~lure","unreadable":"~limit"},{"text":"next"}]`},
		{"element", "a.json", `[{"text":"lure ` + long + `"},{"text":"next"}]`, Options{}, `[{"text":"~lure","unreadable":"~limit"},{"text":"next"}]`},
		{"nesting", "a.jsonl", `{"text":"lure","x":` + strings.Repeat("[", mebibyte/2), Options{}, `[{"text":"~lure","unreadable":"~JSON"}]`},
	})
}

func TestBombsAreRefused(t *testing.T) {
	var buffer bytes.Buffer
	archive := zip.NewWriter(&buffer)
	if _, err := archive.CreateRaw(&zip.FileHeader{Name: "a.txt", Method: zip.Deflate, UncompressedSize64: 1 << 40}); err != nil {
		t.Fatal(err)
	}
	if err := archive.Close(); err != nil {
		t.Fatal(err)
	}
	checkSamples(t, []sample{
		{"zip", "a.zip", buffer.String(), Options{}, `[{"unreadable":"~unpacks to"}]`},
		{
			"gzip", "a.txt.gz", strings.Repeat(gzipped(strings.Repeat("a", 4*mebibyte)), 100),
			Options{}, `[{"unreadable":"~limit"},{"unreadable":"~unpacks to"}]`,
		},
	})
}

func TestWorkbook(t *testing.T) {
	book := excelize.NewFile()
	for cell, values := range map[string][]any{
		"A1": {"Reported messages"},
		"B3": {"ID", "Sent", "Message", "From"},
		"B4": {7, time.Date(2025, 3, 4, 10, 30, 0, 0, time.UTC), "pay now"},
	} {
		if err := book.SetSheetRow("Sheet1", cell, &values); err != nil {
			t.Fatal(err)
		}
	}
	file, err := book.WriteToBuffer()
	if err != nil {
		t.Fatal(err)
	}
	expect(t, readString(t, "a.xlsx", file.String(), Options{}), `[{"id":"7","text":"pay now","time":"2025-03-04T10:30:00Z","line":4}]`)
}

func TestPipeYieldsEachLineAtOnce(t *testing.T) {
	for _, line := range []string{"hello\n", `{"text":"hello","time":"01/02/2025"}` + "\n"} {
		out, in := io.Pipe()
		go func() { _, _ = io.WriteString(in, line) }()
		// The pipe stays open, so a reader that waited for more would hang.
		for m, err := range Stream("pipe", out, Options{}) {
			if err != nil || m.Text != "hello" {
				t.Errorf("got %+v, %v", m, err)
			}
			break
		}
	}
}

func TestDateSpellings(t *testing.T) {
	for _, when := range []string{
		"2025-03-14T19:02:00Z", "2025-03-14 19:02", "2025-03-14 20:02:00+01", "14.03.2025 19:02", "3/14/25 7:02\u202fPM", "14 Mar 2025 19:02",
		"March 14, 2025 at 7:02 pm", "Fri, 14 Mar 2025 14:02:00 -0500", "1741978920", "1741978920000", "45730.79305556",
	} {
		m := readString(t, "a.tsv", "time\ttext\n"+when+"\thi", Options{})[0]
		if !m.Time.Equal(time.Date(2025, 3, 14, 19, 2, 0, 0, time.UTC)) {
			t.Errorf("%s read as %v %s", when, m.Time, m.Unreadable)
		}
	}
}

func TestWrittenRecordsReadBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		word := rapid.StringN(1, 20, -1)
		m := message.Message{
			ID: word.Draw(t, "id"), Text: rapid.String().Draw(t, "text"), Subject: word.Draw(t, "subject"), Channel: message.Email,
			Time: time.Unix(rapid.Int64Range(0, 4e9).Draw(t, "time"), 0).UTC(), Conversation: "c", Sender: "s", SenderName: "n",
			Recipients: []string{"r"}, Own: true, Quoted: "q", Links: []message.Link{{URL: "u", Label: "l"}}, Mentions: []string{"m"},
			InReplyTo: "i", ReplyTo: "t", Hidden: "h", Attachments: []string{"a"}, Auth: message.AuthFail, Reporter: "p",
			Source: "x.eml", Line: 3, Unreadable: word.Draw(t, "unreadable"),
		}
		line, _ := json.Marshal(m)
		if got := readString(t, "a.jsonl", string(line), Options{}); !reflect.DeepEqual(got, []message.Message{m}) {
			t.Fatalf("got %+v, want %+v", got, m)
		}
	})
}

func TestCSVAgreesWithTheStandardWriter(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		texts := rapid.SliceOfN(rapid.StringMatching(`[a"][a-c",;| \n]{0,12}[b"]`), 1, 5).Draw(t, "texts")
		var file strings.Builder
		writer := csv.NewWriter(&file)
		writer.Comma = rapid.SampledFrom([]rune(separators)).Draw(t, "separator")
		_ = writer.Write([]string{"text", "id"})
		for _, text := range texts {
			_ = writer.Write([]string{text, "1"})
		}
		writer.Flush()
		var got []string
		for _, m := range readString(t, "a.csv", file.String(), Options{}) {
			got = append(got, m.Text+m.Unreadable)
		}
		if !reflect.DeepEqual(got, texts) {
			t.Fatalf("got %q", got)
		}
	})
}

func BenchmarkJSONLines(b *testing.B) {
	line := `{"id":"m-1024","text":"Your parcel is held at the depot. Pay the small fee today at https://post.example.net/fee to have it sent on."}` + "\n"
	file := strings.Repeat(line, b.N)
	b.ReportAllocs()
	b.ResetTimer()
	for _, err := range Stream("a.jsonl", strings.NewReader(file), Options{}) {
		if err != nil {
			b.Fatal(err)
		}
	}
}
