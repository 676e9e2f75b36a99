// Command gen writes the tables of the restore, lexicon and perturb packages. Run it with go generate.
package main

import (
	"bufio"
	"compress/gzip"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

var (
	shared  = flag.String("shared", "../../../../shared", "`folder` that holds data/restore")
	corpus  = flag.String("corpus", "../../../corpus", "`folder` of the project's corpus")
	fonts   = flag.String("fonts", "/usr/share/fonts/truetype/noto", "`folder` of the Noto fonts")
	without = flag.String("without", "", "`sources` of look-alike weights to leave out, to measure their worth: ices,adword")
)

func main() {
	flag.Parse()
	writeLexicon()
	writeNeighbours()
	writeGlyphs()
}

// must ends the program on an error: a generator has nothing better to do with one.
func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func write(path string, content []byte) {
	if err := os.WriteFile(path, content, 0o644); err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s: %d bytes\n", path, len(content))
}

func lines(name string) []string {
	file := must(os.Open(filepath.Join(*shared, "data", "restore", name+".gz")))
	defer file.Close()
	var all []string
	scanner := bufio.NewScanner(must(gzip.NewReader(file)))
	for scanner.Scan() {
		all = append(all, scanner.Text())
	}
	return must(all, scanner.Err())
}

// table returns the rows under a tab-separated file's header.
func table(name string) [][]string {
	var rows [][]string
	for _, line := range lines(name + ".tsv")[1:] {
		rows = append(rows, strings.Split(line, "\t"))
	}
	return rows
}

// codePoints reads "0072 006E" as "rn".
func codePoints(field string) string {
	var text []rune
	for hex := range strings.FieldsSeq(field) {
		text = append(text, rune(must(strconv.ParseInt(hex, 16, 32))))
	}
	return string(text)
}
