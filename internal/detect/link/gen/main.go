// Command gen writes the link package's tables and host model, or with -measure prints how often each code fires.
package main

import (
	"cmp"
	"flag"
	"log"
	"os"
	"path/filepath"
)

func main() {
	log.SetFlags(0)
	shared := flag.String("shared", cmp.Or(os.Getenv("WARY_SHARED"), "../../../../shared"), "the folder that holds data/")
	measured := flag.Bool("measure", false, "print each code's rates and write nothing")
	flag.Parse()
	data := filepath.Join(*shared, "data")
	if *measured {
		measure(data)
		return
	}
	writeTables(filepath.Join(data, "knowledge"))
	write("hostgram.bin", train(data))
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func write(name string, content []byte) {
	check(os.WriteFile(filepath.Join("tables", name), content, 0o644))
}
