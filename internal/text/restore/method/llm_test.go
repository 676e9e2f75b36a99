package method

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

func TestLLM(t *testing.T) {
	const given = "Vеrify  yоur\nwаllet at pаypal.example"
	answer := func(text string) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			var request struct {
				Model    string
				Messages []chatMessage
			}
			err := json.NewDecoder(r.Body).Decode(&request)
			if err != nil || r.URL.Path != "/v1/chat/completions" || r.Header.Get("Authorization") != "Bearer key" ||
				request.Model != "stand-in" || request.Messages[1].Content != given {
				t.Errorf("bad request to %s: %v, %v", r.URL, request, err)
			}
			_ = json.NewEncoder(w).Encode(map[string]any{"choices": []any{map[string]any{"message": chatMessage{"assistant", text}}}})
		}
	}
	for name, c := range map[string]struct {
		handler       http.Handler
		want, problem string
	}{
		"keeps spacing and domains": {answer("Verify your wallet at paypal.example"), "Verify  your\nwallet at pаypal.example", ""},
		"refusal":                   {answer("I cannot help with that request."), given, "does not line up"},
		"other words":               {answer("This message is quite harmless"), given, "does not line up"},
		"redirect":                  {http.RedirectHandler("/elsewhere", http.StatusTemporaryRedirect), given, "status 307"},
		"failure":                   {http.NotFoundHandler(), given, "status 404"},
		"flood":                     {answer(strings.Repeat("a", longestAnswer)), given, "too large"},
	} {
		t.Run(name, func(t *testing.T) {
			server := httptest.NewServer(c.handler)
			defer server.Close()
			read, err := New("llm", Options{LLM: LLM{server.URL + "/v1/", "stand-in", "key"}})
			if err != nil {
				t.Fatal(err)
			}
			got, err := read(t.Context(), given)
			if got.Text != c.want || (err == nil) != (c.problem == "") || err != nil && !strings.Contains(err.Error(), c.problem) {
				t.Errorf("got %q, %v", got.Text, err)
			}
		})
	}
}

func TestKeyIsNotSentInTheClear(t *testing.T) {
	if err := (LLM{"http://llm.example/v1", "model", "key"}).check(); err == nil {
		t.Error("no error")
	}
}
