package cli

import (
	"github.com/spf13/cobra"

	"github.com/wary/wary/internal/text/perturb"
)

func init() { register(newPerturbCommand) }

// perturbedRecord is a message that can be scanned, and a row that a restorer can be scored on.
type perturbedRecord struct {
	placedMessage
	Clean string `json:"clean"`
}

func newPerturbCommand(a *app) *cobra.Command {
	var (
		input       inputFlags
		printer     textOrRecord
		space       string
		probability float64
		seed        uint64
	)
	cmd := &cobra.Command{
		Use:   "perturb [FILE|FOLDER|-]...",
		Short: "Disguise text with look-alike letters, to build training sets and test filters",
		Example: `  wary perturb --text "Confirm your wallet before midnight"
  wary perturb --method dces --probability 0.4 --seed 7 --output jsonl attacks.jsonl`,
		PreRunE: func(*cobra.Command, []string) error { return printer.check() },
		RunE: func(cmd *cobra.Command, args []string) error {
			perturber, err := perturb.New(perturb.Method(space), probability, seed)
			if err != nil {
				return err
			}
			for m := range a.messages(cmd, &input, args) {
				clean := m.Text
				m.Text, m.Subject = perturber.Text(m.Text), perturber.Text(m.Subject)
				if err := printer.print(cmd.OutOrStdout(), m.Text, perturbedRecord{placedMessage{m, m.Line}, clean}); err != nil {
					return err
				}
			}
			return cmd.Context().Err()
		},
	}
	input.bind(cmd)
	printer.bind(cmd)
	flags := cmd.Flags()
	flags.StringVar(&space, "method", string(perturb.ICES), "the `METHOD`: eces (one accent), dces (same base letter) or ices (similar image)")
	flags.Float64Var(&probability, "probability", 0.2, "the `CHANCE` that each letter is swapped")
	flags.Uint64Var(&seed, "seed", 1, "the random `SEED`")
	return cmd
}
