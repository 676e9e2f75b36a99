package fetch

import (
	"compress/gzip"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"strings"
	"testing"
	"time"
)

func serve(t *testing.T, handle http.HandlerFunc) string {
	t.Helper()
	server := httptest.NewServer(handle)
	t.Cleanup(server.Close)
	return server.URL
}

// TestAllows asks the pure check only. Nothing is dialled.
func TestAllows(t *testing.T) {
	for addresses, want := range map[string][2]bool{
		"11.0.0.1 2400::1 64:ff9b::b00:1":                                          {true, true},
		"127.0.0.1 ::1 10.0.0.1 ::ffff:10.0.0.1 64:ff9b::a00:1 100.64.0.1 fd12::1": {false, true},
		"0.0.0.0 :: 169.254.0.1 fe80::1%x 224.0.0.1 192.0.2.1 2002:a00:1::1":       {false, false},
	} {
		for address := range strings.FieldsSeq(addresses) {
			ip := netip.MustParseAddr(address)
			if got := [2]bool{Policy{}.allows(ip), Policy{AllowPrivate: true}.allows(ip)}; got != want {
				t.Errorf("%s: got %v, want %v", address, got, want)
			}
		}
	}
}

func TestLoopbackIsRefusedByDefault(t *testing.T) {
	address := serve(t, func(http.ResponseWriter, *http.Request) { t.Error("the server was reached") })
	if _, err := New(Policy{}).Get(t.Context(), address, nil); !errors.Is(err, ErrPrivate) {
		t.Errorf("got %v", err)
	}
}

func TestRedirectToAnotherHostDropsHeaders(t *testing.T) {
	other := serve(t, func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, r.Header.Get("X-Key"), r.UserAgent()) })
	first := serve(t, func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, other, http.StatusFound) })
	response, err := New(Policy{AllowPrivate: true}).Get(t.Context(), first, http.Header{"X-Key": {"secret"}})
	if err != nil || string(response.Body) != userAgent {
		t.Errorf("got %v, %v", response, err)
	}
}

func TestLimits(t *testing.T) {
	address := serve(t, func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/large":
			w.Header().Set("Content-Encoding", "gzip")
			packed := gzip.NewWriter(w)
			fmt.Fprint(packed, strings.Repeat("a", 1001))
			packed.Close()
		case "/loop":
			http.Redirect(w, r, "/loop", http.StatusFound)
		case "/slow":
			<-r.Context().Done()
		}
	})
	for path, want := range map[string]string{"/large": "size limit", "/loop": "redirects", "/slow": "Timeout"} {
		policy := Policy{AllowPrivate: true, MaxBytes: 1000}
		if path == "/slow" {
			policy.Timeout = 20 * time.Millisecond
		}
		if _, err := New(policy).Get(t.Context(), address+path, nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", path, err, want)
		}
	}
}
