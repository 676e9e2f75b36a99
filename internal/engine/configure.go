package engine

import (
	"errors"
	"fmt"

	"github.com/wary/wary/internal/config"
	"github.com/wary/wary/internal/detect/rule"
	"github.com/wary/wary/internal/detect/social"
	"github.com/wary/wary/internal/detect/trust"
)

// Files name lists, graphs and rules to read besides those of the configuration.
type Files struct {
	Block, Allow, Graph, Rules []string
	// Policy and Decoys replace the configuration's. DefaultDecoys serves when no other is named.
	Policy, Decoys, DefaultDecoys string
}

// Configure sets the organisation, lists, graph, campaigns, rules, policy and decoys from a configuration's tables.
func (o *Options) Configure(file *config.File, extra Files) error {
	var organization struct{ Domains, VIPs []string }
	var lists struct {
		Block, Allow []string
		BlockFiles   []string `toml:"block_files"`
		AllowFiles   []string `toml:"allow_files"`
		GraphFiles   []string `toml:"graph_files"`
	}
	var rules struct{ Files []string }
	s := &o.Judge
	err := errors.Join(file.Table("organization", &organization), file.Table("trust", &lists),
		file.Table("campaigns", &s.Campaigns), file.Table("rules", &rules), o.ConfigureResponse(file, extra))
	if err != nil {
		return err
	}
	beside := func(paths, more []string) []string {
		for i, path := range paths {
			paths[i] = besideFile(file, path)
		}
		return append(paths, more...)
	}
	if s.Screen.Organization, err = trust.NewOrganization(organization.Domains, organization.VIPs); err != nil {
		return fmt.Errorf("%s: organization: %w", file.Path(), err)
	}
	if s.Screen.Block, err = loadList(file, lists.Block, beside(lists.BlockFiles, extra.Block)); err != nil {
		return err
	}
	if s.Screen.Allow, err = loadList(file, lists.Allow, beside(lists.AllowFiles, extra.Allow)); err != nil {
		return err
	}
	if s.Graph, err = social.LoadGraph(beside(lists.GraphFiles, extra.Graph)...); err != nil {
		return err
	}
	s.Rules, err = rule.Load(beside(rules.Files, extra.Rules)...)
	return err
}

func loadList(file *config.File, entries, paths []string) (list trust.List, err error) {
	for _, entry := range entries {
		if err := list.Add(entry); err != nil {
			return list, fmt.Errorf("%s: trust: %w", file.Path(), err)
		}
	}
	for _, path := range paths {
		if err := list.AddFile(path); err != nil {
			return list, err
		}
	}
	return list, nil
}
