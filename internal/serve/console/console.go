// Package console is the web console of wary serve. Pages are rendered on the server, and one small script adds keys,
// file drops and the span editor.
//
// Nearly every string on a page is hostile. Templates pass each through "inert" or "short", or take it from report.Highlight, and
// never make a link of it. Every page reads a bounded number of messages by an index.
package console

import (
	"bytes"
	"cmp"
	"embed"
	"fmt"
	"html/template"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/wary/wary/internal/ontology"
	"github.com/wary/wary/internal/report"
	"github.com/wary/wary/internal/serve"
	"github.com/wary/wary/internal/store"
)

//go:embed pages static
var files embed.FS

// Options name what the console shows besides the service's database.
type Options struct {
	// Corpus is a folder of JSON Lines files to annotate and adjudicate. Without one, the page says how to start.
	Corpus string
	// Ontology has the labels of spans. Nil means the built-in one.
	Ontology *ontology.Ontology
	// Graph is the file of wary intel graph. Without one, the page says how to start.
	Graph string
}

type console struct {
	*serve.Service
	options Options
	// writing lets one request at a time change the corpus folder.
	writing   sync.Mutex
	knowledge knowledgeCache
}

// Attach adds the console's routes to a service.
func Attach(s *serve.Service, options Options) {
	c := &console{Service: s, options: options}
	s.Handle(serve.Route{Pattern: "GET /static/{file}", Role: store.Anyone, Handler: http.FileServerFS(files)})
	s.Handle(serve.Route{Pattern: "POST /import", Role: store.Reviewer, MaxBody: maxUpload, Handler: c.handler(c.importFiles)})
	for role, pages := range map[store.Role]map[string]pageFunc{
		store.Anyone: {"GET /login": login},
		store.Reviewer: {
			"GET /{$}":                 c.queue,
			"GET /revision":            c.revision,
			"GET /alerts/{id}":         c.alert,
			"POST /alerts/{id}/ruling": c.rule,
			"GET /check":               checkForm,
			"POST /check":              c.check,
			"GET /messages":            c.messages,
			"GET /messages/{seq}":      c.message,
			"GET /conversations/{key}": c.conversation,
			"GET /sender":              c.sender,
			"GET /trends":              c.trends,
			"GET /graph":               c.graph,
			"GET /graph/node":          c.node,
			"GET /lists":               c.lists,
			"GET /rules":               c.rules,
			"GET /corpus":              c.corpusFiles,
			"GET /corpus/annotate":     c.annotation,
			"POST /corpus/annotate":    c.saveAnnotation,
			"GET /corpus/adjudicate":   c.disputes,
			"POST /corpus/adjudicate":  c.settle,
			"GET /corpus/gold.jsonl":   c.gold,
		},
		store.Admin: {"POST /lists": c.editList, "POST /rules": c.editRules, "GET /audit": c.audit},
	} {
		for pattern, page := range pages {
			s.Handle(serve.Route{Pattern: pattern, Role: role, Handler: c.handler(page)})
		}
	}
}

// pageFunc answers a request whose form is parsed.
type pageFunc func(*http.Request) (http.Handler, error)

func (c *console) handler(answer pageFunc) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var response http.Handler
		err := badForm(r.ParseForm())
		if err == nil {
			response, err = answer(r)
		}
		if err != nil {
			response = c.failed(page{Template: "failure", Title: "That did not work"}, err)
		}
		response.ServeHTTP(w, r)
	})
}

// failed returns a page with an error at its top.
func (c *console) failed(p page, err error) page {
	if p.status, p.Problem = serve.Status(err); p.status >= http.StatusInternalServerError {
		c.Log.Error("console page failed", "error", err)
	}
	p.Problem = strings.TrimPrefix(p.Problem, serve.ErrInvalid.Error()+": ")
	return p
}

func invalid(format string, values ...any) error {
	return fmt.Errorf("%w: "+format, append([]any{serve.ErrInvalid}, values...)...)
}

// badForm blames the caller for a form that cannot be read, unless it was too large or too slow.
func badForm(err error) error {
	if status, _ := serve.Status(err); err != nil && status == http.StatusInternalServerError {
		return invalid("the form could not be read: %w", err)
	}
	return err
}

// page is a template in the console's frame.
type page struct {
	Template, Title string
	// Section is the path of the menu's current item.
	Section string
	Problem string
	Data    any
	status  int
}

type menuItem struct{ Path, Name, Key string }

var menu = []menuItem{
	{"/", "Queue", "q"}, {"/check", "Check", "c"}, {"/messages", "Messages", "m"}, {"/trends", "Trends", "t"},
	{"/lists", "Lists", "l"}, {"/rules", "Rules", "r"}, {"/graph", "Graph", "k"}, {"/corpus", "Corpus", "a"},
}

func (p page) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var body, whole bytes.Buffer
	err := templates().ExecuteTemplate(&body, p.Template, p.Data)
	if err == nil {
		err = templates().ExecuteTemplate(&whole, "frame", map[string]any{
			"Page": p, "Body": template.HTML(body.String()), "Menu": menu, "Caller": serve.Caller(r.Context()), "Admin": isAdmin(r),
		})
	}
	if err != nil {
		serve.WriteProblem(w, http.StatusInternalServerError, err.Error())
		return
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(cmp.Or(p.status, http.StatusOK))
	_, _ = whole.WriteTo(w)
}

var templates = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Funcs(template.FuncMap{
		"inert":   func(text string) string { return report.Inert(text, sentenceSize) },
		"short":   func(text string) string { return report.Inert(text, nameSize) },
		"plain":   report.Plain,
		"percent": report.Percent,
		"words":   words,
		"listed":  func(names []string) string { return words(strings.Join(names, ", ")) },
		"comma":   comma,
		"counted": counted,
		"when":    func(t time.Time) string { return t.UTC().Format("2006-01-02 15:04 UTC") },
		"ago":     humanize.Time,
		"add":     func(a, b int) int { return a + b },
	}).ParseFS(files, "pages/*.html"))
})

// nameSize and sentenceSize are the most code points shown of a name and of a sentence.
const nameSize, sentenceSize = 80, 400

func words(name any) string { return report.Plain(strings.ReplaceAll(fmt.Sprint(name), "_", " ")) }

func comma(n int) string { return humanize.Comma(int64(n)) }

func counted(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return comma(n) + " " + noun
}

func login(r *http.Request) (http.Handler, error) {
	p := page{Template: "login", Title: "Sign in"}
	if r.Form.Has("failed") {
		p.Problem = "That token is not known, or was revoked."
	}
	return p, nil
}

func seeOther(address string) http.Handler { return http.RedirectHandler(address, http.StatusSeeOther) }

// download answers with a file of JSON Lines.
func download(name string, content []byte) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/jsonl")
		w.Header().Set("Content-Disposition", "attachment; filename="+name)
		_, _ = w.Write(content)
	})
}

func isAdmin(r *http.Request) bool { return serve.Caller(r.Context()).Role.Includes(store.Admin) }

func actor(r *http.Request) string { return serve.Caller(r.Context()).Name }

// number reads a count or an id. Anything else is 0, which is the first page and no row's id.
func number(text string) int {
	n, err := strconv.ParseUint(text, 10, strconv.IntSize-2)
	if err != nil {
		return 0
	}
	return int(n)
}

// typed returns what a person wrote in a text area, without the carriage returns that browsers add.
func typed(r *http.Request, name string) string {
	return strings.ReplaceAll(r.FormValue(name), "\r\n", "\n")
}

const pageSize = 50

func pageOf(r *http.Request) store.Page {
	return store.Page{Before: int64(number(r.FormValue("before"))), Limit: pageSize}
}
