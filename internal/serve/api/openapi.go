package api

import (
	"cmp"
	"net/http"
	"reflect"
	"regexp"
	"strconv"
	"strings"

	"github.com/invopop/jsonschema"

	"github.com/wary/wary/internal/store"
)

type object = map[string]any

var parameterHelp = map[string]string{
	"source": "The service that ids and conversations belong to. The default is api.",
	"by":     "key, when id is a conversation_key rather than a name.",
	"before": "Return what precedes this seq.",
	"limit":  "The most items to return, up to 1,000.",
	"offset": "How many items to pass over.",
	"ruling": "real or fine, for closed alerts.",
	"after":  "Start after this revision. Last-Event-ID does the same.",
	"days":   "How many days to cover. The default is 30.",
}

// Problem is the body of every error, after RFC 9457.
type Problem struct {
	Title  string `json:"title"`
	Status int    `json:"status"`
	Detail string `json:"detail"`
}

// describe returns the OpenAPI document.
func describe(operations []operation) object {
	reflector := jsonschema.Reflector{DoNotReference: true, Anonymous: true, AllowAdditionalProperties: true, Mapper: func(t reflect.Type) *jsonschema.Schema {
		if t == reflect.TypeFor[store.ConversationKey]() {
			return &jsonschema.Schema{Type: "string"}
		}
		// A pointer to a number is written as null when there is none.
		if t == reflect.TypeFor[*float64]() {
			return &jsonschema.Schema{OneOf: []*jsonschema.Schema{{Type: "number"}, {Type: "null"}}}
		}
		return nil
	}}
	content := func(media string, value any) object {
		schema := reflector.Reflect(value)
		schema.Version = ""
		return object{media: object{"schema": schema}}
	}
	paths, placeholder := map[string]object{}, regexp.MustCompile(`\{(\w+)\}`)
	for _, o := range operations {
		method, path, _ := strings.Cut(o.pattern, " ")
		parameters, text := []object{}, object{"type": "string"}
		for _, match := range placeholder.FindAllStringSubmatch(path, -1) {
			parameters = append(parameters, object{"name": match[1], "in": "path", "required": true, "schema": text})
		}
		for _, name := range o.query {
			parameters = append(parameters, object{"name": name, "in": "query", "description": parameterHelp[name], "schema": text})
		}
		described := object{
			"summary": o.summary, "description": "Needs the role " + string(o.role) + ".", "parameters": parameters,
			"responses": object{
				strconv.Itoa(cmp.Or(o.status, http.StatusOK)): object{"description": "Success", "content": content(cmp.Or(o.media, "application/json"), o.out)},
				"default": object{"$ref": "#/components/responses/Problem"},
			},
		}
		if o.in != nil {
			described["requestBody"] = object{"required": true, "content": content("application/json", o.in)}
		}
		if paths[path] == nil {
			paths[path] = object{}
		}
		paths[path][strings.ToLower(method)] = described
	}
	return object{
		"openapi": "3.1.0", "info": object{"title": "Wary", "version": "1"}, "paths": paths, "security": []object{{"token": []string{}}},
		"components": object{
			"securitySchemes": object{"token": object{"type": "http", "scheme": "bearer"}},
			"responses":       object{"Problem": object{"description": "An error", "content": content("application/problem+json", new(Problem))}},
		},
	}
}
