package main

import (
	"maps"
	"math"
	"math/rand/v2"
	"path/filepath"
	"slices"

	"golang.org/x/net/publicsuffix"

	"github.com/wary/wary/internal/detect/link/hostgram"
	"github.com/wary/wary/internal/text/indicator"
)

// train fits the host model to registrable domains, each counted once. Subdomains are left out, since honest mail's
// tracking hosts look like phishing and the benign URLs have none.
func train(data string) []byte {
	const epochs, rate, decay = 8, 0.5, 2e-4
	isAttack := map[string]bool{}
	note := func(host string, attack bool) {
		site, err := publicsuffix.EffectiveTLDPlusOne(host)
		if _, icann := publicsuffix.PublicSuffix(host); err == nil && icann {
			before, seen := isAttack[site]
			isAttack[site] = attack && (before || !seen) // Attacks also link to honest sites.
		}
	}
	for _, r := range append(labelled(data, "knowledge", "train"), labelled(data, "messages", "train")...) {
		for _, found := range indicator.Scan(r.Text) {
			if found.Kind == indicator.URL || found.Kind == indicator.Domain {
				note(found.Host, r.Label == "attack")
			}
		}
	}
	for _, o := range records[organisation](filepath.Join(data, "knowledge", "organisations.jsonl.gz")) {
		for _, domain := range o.Domains {
			note(domain, false)
		}
	}
	sites := slices.Sorted(maps.Keys(isAttack))
	random := rand.New(rand.NewPCG(1, 2))
	weights := make([]float64, hostgram.Size)
	for epoch := range epochs {
		random.Shuffle(len(sites), func(i, j int) { sites[i], sites[j] = sites[j], sites[i] })
		step := rate / float64(1+epoch)
		for _, site := range sites {
			sum := 0.0
			for place, value := range hostgram.Features(site) {
				sum += weights[place] * value
			}
			miss := 1 / (1 + math.Exp(-sum))
			if isAttack[site] {
				miss--
			}
			for place, value := range hostgram.Features(site) {
				weights[place] -= step * (miss*value + decay*weights[place])
			}
		}
	}
	stored := make([]byte, len(weights))
	for i, weight := range weights {
		stored[i] = byte(int8(max(-127, min(127, math.Round(weight/hostgram.Unit)))))
	}
	return stored
}
