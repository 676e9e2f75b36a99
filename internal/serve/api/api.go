// Package api is Wary's HTTP API. One table gives both its routes and its OpenAPI document.
package api

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"sync"

	"github.com/wary/wary/internal/intel/extract"
	"github.com/wary/wary/internal/message"
	"github.com/wary/wary/internal/serve"
	"github.com/wary/wary/internal/store"
	"github.com/wary/wary/models"
)

// operation is one route. in and out are values of the types that it takes and gives, for the document.
type operation struct {
	pattern string
	role    store.Role
	summary string
	query   []string
	in, out any
	// status and media are those of a success, unless 200 and JSON.
	status int
	media  string
	handle func(http.ResponseWriter, *http.Request) error
}

type api struct {
	*serve.Service
	queue  Queue
	tagger func() (extract.Tagger, error)
}

// Mount adds the API to a service. queue is nil unless messages can be left for workers.
func Mount(s *serve.Service, queue Queue) {
	a := &api{s, queue, sync.OnceValues(func() (extract.Tagger, error) { return extract.Load("", models.Entities) })}
	operations := append(a.judging(), a.reviewing()...)
	document := sync.OnceValue(func() any { return describe(operations) })
	describing := answer("GET /openapi.json", store.Ingest, "This document", func(*http.Request) (any, error) { return document(), nil })
	for _, o := range append(operations, describing) {
		s.Handle(serve.Route{Pattern: o.pattern, Role: o.role, Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if err := o.handle(w, r); err != nil {
				s.Fail(w, err)
			}
		})})
	}
}

// answer makes an operation that gives JSON.
func answer[Out any](pattern string, role store.Role, summary string, handle func(*http.Request) (Out, error), query ...string) operation {
	return operation{pattern: pattern, role: role, summary: summary, query: query, out: new(Out), handle: func(w http.ResponseWriter, r *http.Request) error {
		out, err := handle(r)
		if err != nil {
			return err
		}
		return writeJSON(w, http.StatusOK, out)
	}}
}

// exchange makes an operation that also takes JSON. An unknown field is an error, since it would change nothing.
func exchange[In, Out any](pattern string, role store.Role, summary string, handle func(*http.Request, In) (Out, error)) operation {
	o := answer(pattern, role, summary, func(r *http.Request) (out Out, err error) {
		var in In
		decoder := json.NewDecoder(r.Body)
		decoder.DisallowUnknownFields()
		if err := decoder.Decode(&in); err != nil {
			return out, badBody(err)
		}
		return handle(r, in)
	})
	o.in = new(In)
	return o
}

func badBody(err error) error {
	if status, _ := serve.Status(err); status != http.StatusInternalServerError {
		return err
	}
	return fmt.Errorf("%w body: %w", serve.ErrInvalid, err)
}

func writeJSON(w http.ResponseWriter, status int, value any) error {
	body, err := json.Marshal(value)
	if err == nil {
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(status)
		_, _ = w.Write(append(body, '\n')) // A client that has left cannot be told.
	}
	return err
}

func sourceOf(r *http.Request) string {
	return cmp.Or(r.URL.Query().Get("source"), serve.DefaultSource)
}

// messagesOf reads an array of messages if many is set, and otherwise one.
func messagesOf(r *http.Request, many bool) ([]message.Message, error) {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return nil, badBody(err)
	}
	messages, isArray, err := serve.Decode(body, sourceOf(r), rand.Text())
	switch {
	case err != nil || isArray == many:
		return messages, err
	case many:
		return nil, badBody(errors.New("expected an array of messages"))
	}
	return nil, badBody(errors.New("expected one message; an array goes to /v1/messages/batch"))
}

// number reads a whole number from the query, which is 0 when absent.
func number(r *http.Request, name string, most int64) (int64, error) {
	text := cmp.Or(r.URL.Query().Get(name), "0")
	n, err := strconv.ParseInt(text, 10, 64)
	if err != nil || n < 0 || n > most {
		return 0, fmt.Errorf("%w %s %q: expected a whole number up to %d", serve.ErrInvalid, name, text, most)
	}
	return n, nil
}

// anyNumber is the largest whole number that every JSON reader holds exactly.
const anyNumber = 1 << 53

func pageOf(r *http.Request) (store.Page, error) {
	before, errBefore := number(r, "before", anyNumber)
	limit, errLimit := number(r, "limit", serve.MaxBatch)
	return store.Page{Before: before, Limit: int(limit)}, errors.Join(errBefore, errLimit)
}
