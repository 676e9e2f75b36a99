//go:build linux

package rig

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"syscall"
	"time"
)

// Token is the administrator's token of every Wary that the rig starts.
const Token = "token-of-the-rig"

// Build compiles Wary into a folder and returns the program's path.
func Build(folder string) (string, error) {
	path := filepath.Join(folder, "wary")
	if output, err := exec.Command("go", "build", "-o", path, "github.com/wary/wary/cmd/wary").CombinedOutput(); err != nil {
		return "", fmt.Errorf("go build: %w\n%s", err, output)
	}
	return path, nil
}

// Environment keeps a Wary from the user's own configuration.
func Environment(folder string) []string {
	return []string{"WARY_TOKEN=" + Token, "XDG_CONFIG_HOME=" + filepath.Join(folder, "config"), "TMPDIR=" + folder}
}

// Wary is a running wary serve or wary worker.
type Wary struct {
	Process
	URL string
}

var greeting = regexp.MustCompile(`Wary is at (\S+)\n`)

// StartWary runs a command of the program on a free port, with its log in a folder.
func StartWary(program, folder string, args ...string) (*Wary, error) {
	log, err := os.CreateTemp(folder, "log")
	if err != nil {
		return nil, err
	}
	w := &Wary{Process: Process{log: log.Name(), env: Environment(folder), stopWith: syscall.SIGTERM}}
	w.args = append(append([]string{program}, args...), "--listen", "127.0.0.1:0")
	if err := errors.Join(log.Close(), w.start()); err != nil {
		return nil, err
	}
	return w, w.await(func() error {
		match := greeting.FindStringSubmatch(w.Log())
		if match == nil {
			return errors.New("no greeting")
		}
		w.URL = match[1]
		return nil
	})
}

var client = &http.Client{Timeout: time.Minute, Transport: &http.Transport{MaxIdleConnsPerHost: 2048}}

// StatusError is an answer other than a success.
type StatusError struct {
	Status int
	Body   string
}

func (e *StatusError) Error() string { return fmt.Sprintf("status %d: %s", e.Status, e.Body) }

// Status returns the HTTP status behind an error of Call: 200 for none, and 0 when there was no answer.
func Status(err error) int {
	if refusal, ok := errors.AsType[*StatusError](err); ok {
		return refusal.Status
	}
	if err != nil {
		return 0
	}
	return http.StatusOK
}

// Call posts in as JSON or, if that is nil, gets the path. out may be nil, a *string for the body, or a target for JSON.
func (w *Wary) Call(path string, in, out any) error {
	method, body := http.MethodGet, new(bytes.Buffer)
	if in != nil {
		if method = http.MethodPost; json.NewEncoder(body).Encode(in) != nil {
			return errors.New("the request is not JSON")
		}
	}
	request, err := http.NewRequest(method, w.URL+path, body)
	if err != nil {
		return err
	}
	request.Header.Set("Authorization", "Bearer "+Token)
	response, err := client.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	switch text, isText := out.(*string); {
	case err != nil:
		return err
	case response.StatusCode/100 != 2:
		return &StatusError{response.StatusCode, string(answer)}
	case isText:
		*text = string(answer)
	case out != nil:
		return json.Unmarshal(answer, out)
	}
	return nil
}

// Metric sums the series of a Prometheus metric.
func (w *Wary) Metric(name string) (total float64, err error) {
	var page string
	err = w.Call("/metrics", nil, &page)
	for _, match := range regexp.MustCompile(`(?m)^`+name+`(?:\{.*\})? (\S+)$`).FindAllStringSubmatch(page, -1) {
		var value float64
		_, failure := fmt.Sscan(match[1], &value)
		total, err = total+value, errors.Join(err, failure)
	}
	return total, err
}
