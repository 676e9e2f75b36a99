package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"

	"github.com/spf13/cobra"

	"github.com/wary/wary/internal/evaluate"
	"github.com/wary/wary/internal/labelled"
)

func init() { register(newEvalCommand) }

// evalCommands are the subcommands of eval. Each one's file adds itself from init.
var evalCommands = []func(*app) *cobra.Command{newEvalRestoreCommand}

// rowFlags choose rows of labelled files.
type rowFlags struct {
	split, lang string
	most        int
}

func (f *rowFlags) bind(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.split, "split", "", "use only the rows of this `SPLIT`: train, dev or test")
	flags.StringVar(&f.lang, "lang", "", "use only the rows of this `LANGUAGE`")
	flags.IntVar(&f.most, "most", 0, "use a fixed sample of at most `N` rows of each source and label")
}

func (f *rowFlags) load(files []string) ([]labelled.Record, error) {
	var all, chosen []labelled.Record
	for _, file := range files {
		records, err := labelled.Load(file)
		if err != nil {
			return nil, err
		}
		all = append(all, records...)
	}
	rand.New(rand.NewPCG(0, 0)).Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
	taken := make(map[[2]string]int)
	for _, r := range all {
		group := [2]string{r.Source, r.Label}
		if r.Label != labelled.Spam && (f.split == "" || r.Split == f.split) && (f.lang == "" || r.Lang == f.lang) && (f.most == 0 || taken[group] < f.most) {
			taken[group]++
			chosen = append(chosen, r)
		}
	}
	if len(chosen) == 0 {
		return nil, errors.New("the files hold no such rows")
	}
	return chosen, nil
}

func newEvalCommand(a *app) *cobra.Command {
	var judging engineFlags
	var rows rowFlags
	var format string
	var baselines bool
	cmd := &cobra.Command{
		Use:   "eval LABELLED.jsonl...",
		Short: "Score the detector on labelled messages or dialogues",
		Long:  "Score the detector on labelled messages or dialogues. Rows labelled spam are left out. Brackets hold 95% intervals.",
		Example: `  wary eval --split test corpus/messages/*.jsonl
  wary eval --model ours --output json inbox.labelled.jsonl`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, files []string) error {
			if format != "text" && format != "json" {
				return fmt.Errorf("output %q is neither text nor json", format)
			}
			records, err := rows.load(files)
			if err != nil {
				return err
			}
			if baselines {
				return a.evalBaselines(cmd, &judging, records, format)
			}
			report, err := a.evaluate(cmd, &judging, records)
			if err != nil {
				return err
			}
			if format == "json" {
				return json.NewEncoder(cmd.OutOrStdout()).Encode(report)
			}
			return report.WriteText(cmd.OutOrStdout())
		},
	}
	judging.bind(cmd)
	rows.bind(cmd)
	cmd.Flags().StringVarP(&format, "output", "o", "text", "the `FORMAT` of the figures: text or json")
	cmd.Flags().BoolVar(&baselines, "baselines", false, "train eight textbook classifiers on the train rows, and score them beside Wary on the test rows")
	for _, build := range evalCommands {
		cmd.AddCommand(build(a))
	}
	return cmd
}

func (a *app) evaluate(cmd *cobra.Command, judging *engineFlags, records []labelled.Record) (evaluate.Report, error) {
	e, err := a.engine(judging)
	if err != nil {
		return evaluate.Report{}, err
	}
	outcomes, err := evaluate.Run(cmd.Context(), e, records)
	if err != nil {
		return evaluate.Report{}, err
	}
	return evaluate.Summarize(outcomes), nil
}
