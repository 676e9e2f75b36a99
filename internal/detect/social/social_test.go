package social

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/wary/wary/internal/message"
)

// world replays lines such as "30 ann bob", which is a message from ann to bob in hour 30, and relates the last one.
func world(imported *Graph, script string) Tie {
	people := map[ID]Person{}
	var tie Tie
	for line := range strings.SplitSeq(script, ";") {
		var hour int
		var from, to string
		if _, err := fmt.Sscan(line, &hour, &from, &to); err != nil {
			panic(err)
		}
		name, _, _ := strings.Cut(from, "+")
		m := message.Message{Sender: from, SenderName: name + " Lee", Recipients: strings.Split(to, ","), Time: time.Unix(1e9+int64(hour)*3600, 0)}
		a := NewApproach(&m, "")
		c := Circle{Sender: people[a.Sender], Reader: people[a.Readers[0]]}
		tie, c = c.Tie(&a, imported), c.After(&a)
		people[a.Sender], people[a.Readers[0]] = c.Sender, c.Reader
	}
	return tie
}

func TestRelations(t *testing.T) {
	const known = "0 ann bob; 0 ann cy; 0 ann di; 1 bob ann;"
	for script, want := range map[string]Tie{
		"0 eve ann":          {},
		known + "50 eve ann": {Relation: Stranger},
		known + "2 eve ann; 3 eve ann; 50 eve ann":  {Relation: Stranger},
		known + "2 eve ann; 3 ann eve; 4 eve ann":   {Relation: Answered},
		known + "2 eve bob; 2 eve cy; 50 eve ann":   {Relation: Stranger},
		known + "2 zed eve; 50 eve ann":             {Relation: Established},
		known + "2 bob eve; 50 eve ann":             {Relation: Acquainted, Mutual: 1},
		known + "2 bob eve; 2 cy eve; 50 eve ann":   {Relation: Vouched, Mutual: 2},
		known + "49 bob eve; 49 cy eve; 50 eve ann": {Relation: Stranger},
		known + "2 cy ann":                          {Relation: Solicited},
		known + "50 bob ann":                        {Relation: Known},
		known + "49 ann bob; 50 bob ann":            {Relation: Solicited},
		known + "50 bob+2 ann":                      {Relation: Stranger, Namesake: true},
		known + "2 mal eve; 50 eve mal,ann":         {},
	} {
		if got := world(nil, script); got != want {
			t.Errorf("%s: got %+v, want %+v", script, got, want)
		}
	}
}

func TestImportedHops(t *testing.T) {
	g := &Graph{map[ID][]ID{}, map[ID][]ID{}}
	if err := readEdges(strings.NewReader("source,target,place\nann,b\nb,c\nc,d\nd,e\nann,,gym\nf,,Gym\n"), g.add); err != nil {
		t.Fatal(err)
	}
	for _, list := range g.neighbours {
		slices.Sort(list)
	}
	for sender, want := range map[string]Relation{"b": Known, "c": Acquainted, "d": Distant, "e": Stranger, "f": Acquainted} {
		if got := world(g, "0 "+sender+" ann").Relation; got != want {
			t.Errorf("%s: got %q, want %q", sender, got, want)
		}
	}
}

func TestStrangersCannotPushAFriendOut(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		friend := ID(rapid.Uint64().Draw(t, "friend"))
		p := Person{}.wrote(friend, 5)
		for i, id := range rapid.SliceOfN(rapid.Uint64(), 0, 200).Draw(t, "strangers") {
			earlier, kept := p, slices.Clone(p.Contacts)
			if p = p.heard(ID(id), 0, Stamp(10+i)); !slices.Equal(earlier.Contacts, kept) {
				t.Fatal("a record changed in place")
			}
		}
		if p.contact(friend).Wrote != 5 || len(p.Contacts) > maxContacts || !slices.IsSortedFunc(p.Contacts, func(a, b Contact) int { return cmp.Compare(a.ID, b.ID) }) {
			t.Fatalf("%+v", p)
		}
	})
}

func FuzzReadEdges(f *testing.F) {
	f.Add("Contacts\n\nFrom;To;Weight\na;b;1,5\n")
	f.Add(`<graphml><key id="k" attr.name="email"/><graph><node id="n"><data key="k">a</data></node><edge source="n" target="b"/></graph></graphml>`)
	f.Fuzz(func(t *testing.T, content string) {
		_ = readEdges(strings.NewReader(content), func(e Edge) {
			if e.Source == "" || (e.Target == "") == (e.Place == "") {
				t.Errorf("%+v", e)
			}
		})
	})
}
