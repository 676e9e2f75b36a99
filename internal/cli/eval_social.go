package cli

import (
	"cmp"
	"slices"

	"github.com/spf13/cobra"

	"github.com/wary/wary/internal/detect/social"
	"github.com/wary/wary/internal/evaluate"
)

func init() {
	evalCommands = append(evalCommands, newEvalTrafficCommand, newEvalRatingsCommand, newEvalCampaignsCommand)
}

func loadEdges(path string) (edges []social.Edge, err error) {
	err = social.ReadEdges(path, func(e social.Edge) { edges = append(edges, e) })
	slices.SortStableFunc(edges, func(a, b social.Edge) int { return cmp.Compare(a.Time, b.Time) })
	return edges, err
}

func newEvalTrafficCommand(a *app) *cobra.Command {
	var judging engineFlags
	var rows rowFlags
	var rounds int
	cmd := &cobra.Command{
		Use:     "traffic EDGES.csv LABELLED.jsonl...",
		Short:   "Simulate strangers, impersonators and stolen accounts in real traffic",
		Long:    "Lay labelled messages over traffic (source,target,time), and compare the text alone, SEAD's mean and the default.",
		Example: "  wary eval traffic --split test edges.csv corpus/messages/*.jsonl",
		Args:    cobra.MinimumNArgs(2),
		RunE: func(cmd *cobra.Command, files []string) error {
			edges, err := loadEdges(files[0])
			if err != nil {
				return err
			}
			records, err := rows.load(files[1:])
			if err != nil {
				return err
			}
			e, err := a.engine(&judging)
			if err != nil {
				return err
			}
			traffic, err := evaluate.ReplayTraffic(cmd.Context(), e, edges, records, rounds)
			if err != nil {
				return err
			}
			return traffic.WriteText(cmd.OutOrStdout())
		},
	}
	judging.bind(cmd)
	rows.bind(cmd)
	cmd.Flags().IntVar(&rounds, "rounds", 10, "how many times to lay the messages out afresh")
	return cmd
}

func newEvalRatingsCommand(a *app) *cobra.Command {
	var judging engineFlags
	cmd := &cobra.Command{
		Use:     "ratings EDGES.csv LABELS.csv",
		Short:   "Score standing and the graph on a network of ratings",
		Long:    "Replay ratings (source,target,rating,time), and rank the labelled accounts (node,label) by the risk of one same message.",
		Example: "  wary eval ratings bitcoin_otc.edges.csv.gz bitcoin_otc.labels.csv.gz",
		Args:    cobra.ExactArgs(2),
		RunE: func(cmd *cobra.Command, files []string) error {
			edges, err := loadEdges(files[0])
			if err != nil {
				return err
			}
			fraudulent, err := evaluate.LoadAccounts(files[1])
			if err != nil {
				return err
			}
			e, err := a.engine(&judging)
			if err != nil {
				return err
			}
			return evaluate.WriteRatings(cmd.OutOrStdout(), e, edges, fraudulent)
		},
	}
	judging.bind(cmd)
	return cmd
}

func newEvalCampaignsCommand(a *app) *cobra.Command {
	var judging engineFlags
	var rows rowFlags
	var benign, campaigns int
	cmd := &cobra.Command{
		Use:     "campaigns LABELLED.jsonl...",
		Short:   "Plant campaigns among benign messages, and count the pairs that are found",
		Example: "  wary eval campaigns --split test corpus/messages/*.jsonl",
		Args:    cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, files []string) error {
			records, err := rows.load(files)
			if err != nil {
				return err
			}
			e, err := a.engine(&judging)
			if err != nil {
				return err
			}
			found, err := evaluate.PlantCampaigns(cmd.Context(), e, records, benign, campaigns)
			if err != nil {
				return err
			}
			return found.WriteText(cmd.OutOrStdout())
		},
	}
	judging.bind(cmd)
	rows.bind(cmd)
	cmd.Flags().IntVar(&benign, "benign", 100_000, "the most benign rows to send once each")
	cmd.Flags().IntVar(&campaigns, "campaigns", 100, "the most campaigns to plant")
	return cmd
}
