package cli

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/wary/wary/internal/intel"
	"github.com/wary/wary/internal/intel/export"
	"github.com/wary/wary/internal/intel/extract"
	"github.com/wary/wary/internal/intel/graph"
	"github.com/wary/wary/internal/labelled"
	"github.com/wary/wary/internal/message"
)

func newIntelGraphCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "graph",
		Short:   "Grow, query and export the knowledge graph",
		Example: "  wary intel graph add reports/\n  wary intel graph show APT28",
	}
	cmd.AddCommand(newGraphAddCommand(a), newGraphAddScanCommand(a), newGraphShowCommand(), newGraphExportCommand())
	return cmd
}

func newGraphAddCommand(a *app) *cobra.Command {
	reading := reportFlags{relations: true}
	cmd := &cobra.Command{
		Use:     "add [FILE...]",
		Short:   "Add reports to the graph",
		Example: "  wary intel graph add report.pdf reports/",
		RunE: func(cmd *cobra.Command, args []string) error {
			store, err := graph.Open(reading.database, true)
			if err != nil {
				return err
			}
			defer store.Close()
			return a.eachReport(cmd, &reading, args, func(r intel.Report) error { return addSource(cmd, store, graph.FromReport(r)) })
		},
	}
	reading.bind(cmd)
	reading.bindWikidata(cmd)
	return cmd
}

func addSource(cmd *cobra.Command, store *graph.Store, source graph.Source) error {
	if err := store.Add(source); err != nil {
		return err
	}
	_, err := fmt.Fprintf(cmd.ErrOrStderr(), "added %s: %d mentions, %d relations\n", printable(source.Title), len(source.Nodes), len(source.Edges))
	return err
}

func newGraphAddScanCommand(a *app) *cobra.Command {
	var database string
	var privacy graph.Privacy
	cmd := &cobra.Command{
		Use:     "add-scan VERDICTS.jsonl...",
		Short:   "Add the campaigns and indicators of the attacks that a scan caught",
		Example: "  wary scan --output jsonl inbox.mbox | wary intel graph add-scan -",
		Args:    cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, paths []string) error {
			var organization struct{ Domains, VIPs []string }
			if err := a.config.Table("organization", &organization); err != nil {
				return err
			}
			privacy.Domains = organization.Domains
			var attacks []graph.Attack
			for _, path := range paths {
				caught, err := a.readAttacks(cmd, path)
				if attacks = append(attacks, caught...); err != nil {
					a.skipIntel(cmd, err)
				}
			}
			store, err := graph.Open(database, true)
			if err != nil {
				return err
			}
			defer store.Close()
			return addSource(cmd, store, graph.FromScan(attacks, privacy))
		},
	}
	bindIntelDatabase(cmd, &database)
	cmd.Flags().BoolVar(&privacy.Contacts, "contacts", false, "also keep mail addresses and telephone numbers, which may be the victim's")
	return cmd
}

func (a *app) readAttacks(cmd *cobra.Command, path string) (attacks []graph.Attack, err error) {
	var input io.Reader
	if path == "-" {
		input = interruptible(cmd.Context(), cmd.InOrStdin())
	} else {
		file, err := os.Open(path)
		if err != nil {
			return nil, err
		}
		defer file.Close()
		input = file
	}
	if input, err = labelled.Unpack(path, input); err != nil {
		return nil, err
	}
	err = labelled.Lines(path, input, func(number int, line []byte) error {
		var v message.Verdict
		switch err := json.Unmarshal(line, &v); {
		case len(bytes.TrimSpace(line)) == 0:
		case err != nil || v.Level == "":
			a.skipIntel(cmd, fmt.Errorf("%s:%d: not a verdict of wary scan --output jsonl", path, number))
		case v.Level == message.Attack && !v.Leak:
			attacks = append(attacks, graph.Attack{Text: v.Restored, Campaign: v.Campaign})
		}
		return nil
	})
	return attacks, err
}

func loadGraph(path string) (*graph.Graph, error) {
	store, err := graph.Open(path, false)
	if errors.Is(err, os.ErrNotExist) {
		err = fmt.Errorf("%w\nhint: wary intel graph add makes the graph", err)
	}
	if err != nil {
		return nil, err
	}
	defer store.Close()
	return store.Load()
}

func newGraphShowCommand() *cobra.Command {
	var database string
	cmd := &cobra.Command{
		Use:     "show NAME",
		Short:   "Show a thing, its sources and its neighbours",
		Example: `  wary intel graph show "Fancy Bear"`,
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			g, err := loadGraph(database)
			if err != nil {
				return err
			}
			name := args[0]
			if found := extract.Indicators(name); len(found) == 1 {
				name = found[0].Value
			}
			nodes := g.Find(name)
			if len(nodes) == 0 {
				return fmt.Errorf("the graph has nothing named %q", args[0])
			}
			var out bytes.Buffer
			for _, n := range nodes {
				describeNode(&out, g, n)
			}
			_, err = out.WriteTo(cmd.OutOrStdout())
			return err
		},
	}
	bindIntelDatabase(cmd, &database)
	return cmd
}

func describeNode(out io.Writer, g *graph.Graph, n *graph.Node) {
	fmt.Fprintln(out, strings.TrimSpace(fmt.Sprintf("%s (%s) %s", defanged(n.Name), n.Type, n.Address())))
	if len(n.Aliases) > 0 {
		fmt.Fprintln(out, "  also", defanged(strings.Join(n.Aliases, ", ")))
	}
	for _, s := range g.Sources {
		if slices.ContainsFunc(s.Nodes, func(named graph.Node) bool { return named.ID == n.ID }) {
			fmt.Fprintln(out, "  in", defanged(s.Title))
		}
	}
	for _, e := range g.Edges {
		if e.Head == n.ID || e.Tail == n.ID {
			fmt.Fprintf(out, "  %s %s %s\n      %s (%s)\n", defanged(g.ByID[e.Head].Name), e.Type, defanged(g.ByID[e.Tail].Name), defanged(e.Sentence), defanged(e.Source))
		}
	}
}

func newGraphExportCommand() *cobra.Command {
	var database, format string
	cmd := &cobra.Command{
		Use:   "export",
		Short: "Write the graph as STIX 2.1, a MISP event, Turtle, CSV, a web page or a block list",
		Example: `  wary intel graph export --format stix > bundle.json
  wary intel graph export --format list > block.txt && wary scan --block block.txt inbox.mbox`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			g, err := loadGraph(database)
			if err != nil {
				return err
			}
			return export.Write(cmd.OutOrStdout(), format, g)
		},
	}
	bindIntelDatabase(cmd, &database)
	cmd.Flags().StringVar(&format, "format", "stix", "the `FORMAT`: "+export.Formats())
	return cmd
}
