package social

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/csv"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html/charset"

	"github.com/wary/wary/internal/labelled"
)

// Edge is one row of a graph file. It has either a Target or a Place.
type Edge struct {
	Source, Target, Place string
	// Rating is negative for distrust, and Time counts Unix seconds. Each is 0 when the file has none.
	Rating float64
	Time   int64
}

// LoadGraph reads CSV and GraphML files. Direction is ignored, and so are edges of distrust.
func LoadGraph(paths ...string) (*Graph, error) {
	if len(paths) == 0 {
		return nil, nil
	}
	g := &Graph{map[ID][]ID{}, map[ID][]ID{}}
	for _, path := range paths {
		if err := ReadEdges(path, g.add); err != nil {
			return nil, err
		}
	}
	for _, lists := range []map[ID][]ID{g.neighbours, g.places} {
		for id, list := range lists {
			slices.Sort(list)
			lists[id] = slices.Compact(list)
		}
	}
	return g, nil
}

func (g *Graph) add(e Edge) {
	switch a, b := IDOf(e.Source), IDOf(e.Target); {
	case e.Place != "":
		g.places[a] = append(g.places[a], IDOf(e.Place))
	case a != b && a != 0 && b != 0 && e.Rating >= 0:
		g.neighbours[a], g.neighbours[b] = append(g.neighbours[a], b), append(g.neighbours[b], a)
	}
}

// ReadEdges calls visit with each edge of a CSV or GraphML file, which may be gzipped.
func ReadEdges(path string, visit func(Edge)) error {
	file, err := os.Open(path)
	if err != nil {
		return fmt.Errorf("graph: %w", err)
	}
	defer file.Close()
	content, err := labelled.Unpack(path, file)
	if err != nil {
		return err
	}
	if err := readEdges(content, visit); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}

func readEdges(content io.Reader, visit func(Edge)) error {
	buffered := bufio.NewReader(content)
	head, _ := buffered.Peek(buffered.Size()) // A failure comes again with the first read.
	if bytes.HasPrefix(bytes.TrimSpace(head), []byte("<")) {
		return readGraphML(buffered, visit)
	}
	rows := csv.NewReader(buffered)
	rows.FieldsPerRecord, rows.ReuseRecord = -1, true
	rows.Comma = slices.MaxFunc([]rune(",;\t"), func(a, b rune) int { return bytes.Count(head, []byte{byte(a)}) - bytes.Count(head, []byte{byte(b)}) })
	return readTable(rows, visit)
}

var columnNames = map[string]string{
	"source": "source", "from": "source", "sender": "source", "person": "source", "user": "source",
	"target": "target", "to": "target", "recipient": "target", "contact": "target", "friend": "target",
	"place": "place", "location": "place", "channel": "place", "group": "place",
	"rating": "rating", "weight": "rating", "time": "time",
}

var errNoHeader = errors.New("no header names the columns: write source,target for contacts or person,place for places")

func readTable(rows *csv.Reader, visit func(Edge)) error {
	var columns map[string]int
	for {
		row, err := rows.Read()
		switch {
		case errors.Is(err, io.EOF) && columns == nil:
			return errNoHeader
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return err
		case columns == nil:
			columns = header(row)
		case strings.TrimSpace(strings.Join(row, "")) != "":
			e, err := edgeOf(row, columns)
			if err != nil {
				line, _ := rows.FieldPos(0)
				return fmt.Errorf("line %d: %w", line, err)
			}
			visit(e)
		}
	}
}

// header returns each column's number, counted from 1, or nil when the row is only a title.
func header(row []string) map[string]int {
	columns := map[string]int{}
	for i, cell := range slices.Backward(row) {
		columns[columnNames[strings.ToLower(strings.TrimSpace(cell))]] = i + 1
	}
	if columns["source"] == 0 || columns["target"]+columns["place"] == 0 {
		return nil
	}
	return columns
}

func edgeOf(row []string, columns map[string]int) (e Edge, err error) {
	cell := func(name string) string {
		if at := columns[name]; at > 0 && at <= len(row) {
			return strings.TrimSpace(row[at-1])
		}
		return ""
	}
	if e.Source, e.Target = cell("source"), cell("target"); e.Target == "" {
		e.Place = cell("place")
	}
	if e.Source == "" || e.Target+e.Place == "" {
		return e, errors.New("one end of the edge is missing")
	}
	if e.Rating, err = strconv.ParseFloat(strings.Replace(cmp.Or(cell("rating"), "0"), ",", ".", 1), 64); err != nil {
		return e, fmt.Errorf("the rating %q is not a number", cell("rating"))
	}
	// Only a replay needs the time, so another spelling of it does not stop an import.
	if seconds, err := strconv.ParseFloat(cell("time"), 64); err == nil {
		e.Time = int64(seconds)
	}
	return e, nil
}

type graphML struct {
	XMLName xml.Name `xml:"graphml"`
	Keys    []struct {
		ID   string `xml:"id,attr"`
		Name string `xml:"attr.name,attr"`
	} `xml:"key"`
	Nodes []graphElement `xml:"graph>node"`
	Edges []graphElement `xml:"graph>edge"`
}

type graphElement struct {
	ID     string `xml:"id,attr"`
	Source string `xml:"source,attr"`
	Target string `xml:"target,attr"`
	Data   []struct {
		Key   string `xml:"key,attr"`
		Value string `xml:",chardata"`
	} `xml:"data"`
}

func readGraphML(content io.Reader, visit func(Edge)) error {
	var file graphML
	decoder := xml.NewDecoder(content)
	decoder.CharsetReader = charset.NewReaderLabel
	if err := decoder.Decode(&file); err != nil {
		return err
	}
	names := map[string]string{}
	for _, key := range file.Keys {
		names[key.ID] = strings.ToLower(key.Name)
	}
	attribute := func(e *graphElement, wanted ...string) string {
		for _, name := range wanted {
			for _, data := range e.Data {
				if value := strings.TrimSpace(data.Value); names[data.Key] == name && value != "" {
					return value
				}
			}
		}
		return ""
	}
	accounts := map[string]string{}
	for _, node := range file.Nodes {
		accounts[node.ID] = attribute(&node, "account", "email", "address")
	}
	for i, e := range file.Edges {
		row := []string{cmp.Or(accounts[e.Source], e.Source), cmp.Or(accounts[e.Target], e.Target), attribute(&e, "rating", "weight")}
		edge, err := edgeOf(row, map[string]int{"source": 1, "target": 2, "rating": 3})
		if err != nil {
			return fmt.Errorf("edge %d: %w", i+1, err)
		}
		visit(edge)
	}
	return nil
}
