package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/wary/wary/internal/corpus"
)

func (w *workbench) splitCommand() *cobra.Command {
	var dev, test float64
	var seed uint64
	var reset bool
	cmd := &cobra.Command{
		Use:     "split [FILE|-]...",
		Short:   "Assign train, dev and test, keeping related records together",
		Example: `  wary corpus split --dev 0.1 --test 0.2 gold.jsonl > labelled.jsonl`,
		RunE: w.run(func(args []string) error {
			if valid := dev >= 0 && test >= 0 && dev+test < 1; !valid {
				return errors.New("--dev and --test are shares, such as 0.1, that must add up to less than 1")
			}
			records, err := w.load(args...)
			if err != nil {
				return err
			}
			for i := range records {
				if reset {
					records[i].Split = ""
				}
			}
			report := corpus.Split(records, dev, test, seed)
			w.say("train %d, dev %d, test %d; %d groups, the largest of %d", report.Rows[0], report.Rows[1], report.Rows[2], report.Groups, report.Largest)
			if report.Moved > 0 {
				w.say("note: %d records moved to dev or test, to join related ones there", report.Moved)
			}
			return w.write(records)
		}),
	}
	flags := cmd.Flags()
	flags.Float64Var(&dev, "dev", 0.1, "the `SHARE` for development")
	flags.Float64Var(&test, "test", 0.1, "the `SHARE` for testing")
	flags.Uint64Var(&seed, "seed", 1, "the seed of the draw")
	flags.BoolVar(&reset, "reset", false, "ignore the splits that records already have")
	return cmd
}
