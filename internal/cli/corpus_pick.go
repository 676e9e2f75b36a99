package cli

import (
	"cmp"
	"errors"

	"github.com/spf13/cobra"

	"github.com/wary/wary/internal/corpus"
)

func (w *workbench) pickCommand() *cobra.Command {
	var model modelFlags
	var by string
	var most int
	cmd := &cobra.Command{
		Use:     "pick [FILE|-]...",
		Short:   "Choose the unlabelled records most worth labelling",
		Example: `  wary corpus pick --by uncertainty --most 200 chats.jsonl > todo.jsonl`,
		RunE: w.run(func(args []string) error {
			if most < 1 {
				return errors.New("--most must be at least 1")
			}
			scan, err := w.scanner(model)
			if err := cmp.Or(checkChoices("by", []string{"risk", "uncertainty"}, by), err); err != nil {
				return err
			}
			records, err := w.load(args...)
			if err != nil {
				return err
			}
			picked, err := corpus.Pick(records, scan, by == "uncertainty")
			if err != nil {
				return err
			}
			w.say("picked %d of %d distinct unlabelled records", min(most, len(picked)), len(picked))
			return w.write(picked[:min(most, len(picked))])
		}),
	}
	model.bind(cmd)
	cmd.Flags().StringVar(&by, "by", "risk", "the `ORDER`: risk or uncertainty")
	cmd.Flags().IntVar(&most, "most", 200, "how many records to pick")
	return cmd
}
