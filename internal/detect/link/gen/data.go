package main

import (
	"compress/gzip"
	"encoding/json"
	"io"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// heldOut are the sources that no model learns from and no weight is set on.
var heldOut = []string{
	"smishx", "discord_support", "discord_java", "bank_alerts", "otp_world", "airline_support",
	"phishing_pot", "bitwarden_mail", "campaign_mail", "enron",
}

// row is a labelled message or URL.
type row struct{ Text, Subject, Sender, URL, Label, Source string }

func unzip(path string) string {
	file, err := os.Open(path)
	check(err)
	defer file.Close()
	reader, err := gzip.NewReader(file)
	check(err)
	content, err := io.ReadAll(reader)
	check(err)
	return string(content)
}

func records[T any](path string) []T {
	var all []T
	for line := range strings.Lines(unzip(path)) {
		var record T
		check(json.Unmarshal([]byte(line), &record))
		all = append(all, record)
	}
	return all
}

// labelled reads one split of the messages, or of the URLs. A URL becomes a message's whole text.
func labelled(data, folder, split string) []row {
	paths, err := filepath.Glob(filepath.Join(data, folder, "*."+split+".jsonl.gz"))
	check(err)
	if len(paths) == 0 {
		log.Fatalf("no %s files in %s", split, filepath.Join(data, folder))
	}
	var all []row
	for _, path := range paths {
		if source, _, _ := strings.Cut(filepath.Base(path), "."); slices.Contains(heldOut, source) {
			continue
		}
		for _, r := range records[row](path) {
			if r.URL != "" {
				r.Text = r.URL
			}
			if r.Label == "phishing" {
				r.Label = "attack"
			}
			if r.Label != "spam" {
				all = append(all, r)
			}
		}
	}
	return all
}
