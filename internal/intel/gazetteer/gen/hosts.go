package main

import (
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/wary/wary/internal/labelled"
)

// writeHosts lists each host with "known", "pages" if anyone can put a page on it, or "subdomains" if anyone can get a name under it.
func writeHosts(knowledge string) error {
	kinds := make(map[string]string)
	for _, stem := range []string{"organisations", "brands"} {
		err := labelled.Decode(filepath.Join(knowledge, stem+".jsonl.gz"), func(r struct{ Domains []string }) error {
			for _, host := range r.Domains {
				kinds[host] = "known"
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	for _, list := range [][2]string{
		{"high_trust_sender_root_domains", "known"}, {"free_subdomain_hosts", "subdomains"}, {"free_file_hosts", "pages"}, {"url_shorteners", "pages"},
	} {
		hosts, err := readList(filepath.Join(knowledge, "lists", "sublime_"+list[0]+".txt.gz"))
		if err != nil {
			return err
		}
		for _, host := range hosts {
			kinds[host] = list[1]
		}
	}
	var lines []string
	for host, kind := range kinds {
		lines = append(lines, strings.ToLower(host)+" "+kind+"\n")
	}
	slices.Sort(lines)
	return os.WriteFile("tables/hosts.txt", []byte(strings.Join(lines, "")), 0o644)
}

func readList(path string) ([]string, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	content, err := labelled.Unpack(path, file)
	if err != nil {
		return nil, err
	}
	list, err := io.ReadAll(content)
	return strings.Fields(string(list)), err
}
