package model

import (
	"bytes"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
)

func sample(tb testing.TB) []byte {
	content, err := Encode("toy", map[string]int{"width": 2}, Tensors{
		"w": FloatTensor([]float32{1.5, -2}, 1, 2),
		"q": Int8Tensor([]int8{-127, 3, 4}, 3),
	})
	if err != nil {
		tb.Fatal(err)
	}
	return content
}

func TestRoundTrip(t *testing.T) {
	var settings struct{ Width int }
	tensors, err := Decode(sample(t), "toy", &settings)
	if err != nil {
		t.Fatal(err)
	}
	if settings.Width != 2 || !slices.Equal(tensors["w"].Floats(), []float32{1.5, -2}) || !slices.Equal(tensors["q"].Int8s(), []int8{-127, 3, 4}) {
		t.Errorf("got %v and %v", settings, tensors)
	}
}

func TestBadFilesNameTheCause(t *testing.T) {
	good := sample(t)
	swap := func(old, with string) []byte { return bytes.Replace(good, []byte(old), []byte(with), 1) }
	for want, content := range map[string][]byte{
		"not a safetensors file": []byte("hello, world"),
		"cut short":              good[:len(good)-1],
		"checksum":               append(slices.Clone(good[:len(good)-1]), 0x55),
		"upgrade Wary":           swap(`"wary_format":"1"`, `"wary_format":"9"`),
		"no format version":      swap(`wary_format`, `other_field`),
		`holds a "big" model`:    swap(`"toy"`, `"big"`),
		"do not hold":            swap(`[1,2]`, `[2,2]`),
	} {
		if _, err := Decode(content, "toy", new(any)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func FuzzDecode(f *testing.F) {
	f.Add(sample(f))
	f.Fuzz(func(t *testing.T, content []byte) {
		tensors, _ := DecodeForeign(content)
		for name, tensor := range tensors {
			if len(tensor.Data) > len(content) {
				t.Errorf("%s is larger than its file", name)
			}
		}
	})
}

func TestFetchDownloadsOnce(t *testing.T) {
	requests := 0
	hub := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests++
		if r.URL.Path != "/owner/tiny/resolve/main/vocab.txt" {
			http.NotFound(w, r)
			return
		}
		_, _ = w.Write([]byte("hello"))
	}))
	defer hub.Close()
	t.Setenv("HF_ENDPOINT", hub.URL)
	t.Setenv("HOME", t.TempDir())
	t.Setenv("XDG_CACHE_HOME", t.TempDir())

	for range 2 {
		if got, err := Fetch(t.Context(), "owner/tiny", "vocab.txt"); err != nil || string(got) != "hello" || requests != 1 {
			t.Fatalf("got %q and %v after %d requests", got, err, requests)
		}
	}
	for source, want := range map[string]string{"owner/absent": "404", "../outside": "neither a folder"} {
		if _, err := Fetch(t.Context(), source, "vocab.txt"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", source, err, want)
		}
	}
}
