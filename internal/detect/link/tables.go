package link

import (
	_ "embed"
	"iter"
	"strings"
	"sync"
)

// The files in tables are generated. Those in lists are edited here.
var (
	//go:embed tables/hosts.txt
	generatedHosts string
	//go:embed tables/brands.txt
	generatedBrands string
	//go:embed tables/extensions.txt
	generatedExtensions string
	//go:embed tables/hostgram.bin
	hostWeights string
	//go:embed lists/hosts.txt
	listedHosts string
	//go:embed lists/brands.txt
	listedBrands string
)

// rows yields the lines that are neither empty nor comments.
func rows(table string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for line := range strings.Lines(table) {
			if line = strings.TrimSpace(line); line != "" && line[0] != '#' && !yield(line) {
				return
			}
		}
	}
}

var traitNames = map[string]trait{
	"known": known, "listed": listed, "platform": platform, "subdomains": subdomains, "files": files, "shortener": shortener,
	"messenger": messenger, "tracker": tracker, "freemail": freeMail, "cheap": cheap, "reserved": reserved, "local": local,
}

type hostEntry struct {
	traits trait
	brand  *brand
}

var hosts = sync.OnceValue(func() map[string]hostEntry {
	table := make(map[string]hostEntry, strings.Count(generatedHosts, "\n")*hostsPerRow)
	for row := range rows(generatedHosts + listedHosts) {
		name, list, _ := strings.Cut(row, " ")
		for domain := range strings.FieldsSeq(list) {
			table[domain] = hostEntry{traits: table[domain].traits | traitNames[name]}
		}
	}
	for _, b := range brands().all {
		for _, domain := range b.domains {
			traits := table[domain].traits | known
			if traits&platform != 0 {
				traits &^= shortener // Such a short link stays on its platform.
			}
			table[domain] = hostEntry{traits, b}
		}
	}
	return table
})

// hostsPerRow is how many hosts the generator writes on a line.
const hostsPerRow = 6

var extensions = sync.OnceValue(func() map[string]string {
	table := map[string]string{}
	for row := range rows(generatedExtensions) {
		kind, list, _ := strings.Cut(row, " ")
		for ending := range strings.FieldsSeq(list) {
			table["."+ending] = kind
		}
	}
	return table
})
