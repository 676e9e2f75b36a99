package cli

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/wary/wary/internal/counter/game"
	"github.com/wary/wary/internal/evaluate"
	"github.com/wary/wary/internal/labelled"
	"github.com/wary/wary/internal/message"
)

func newCounterTrainCommand(a *app) *cobra.Command {
	var playing gameFlags
	var judging engineFlags
	var method, save string
	var seed uint64
	cmd := &cobra.Command{
		Use:   "train [DIALOGUES.jsonl]...",
		Short: "Learn a policy in the simulator, and print it",
		Long: `Learn a policy in the simulator, and print it.

The simulator draws from what the detector made of real dialogues: built-in ones, or the labelled files given. Of those,
train and test rows are left out. Each method is scored on dialogues that it did not train on. The cheapest that
disturbs at most 2% of honest senders is kept, or else the one that disturbs fewest.`,
		Example: `  wary counter train --assume leak=500,blocked=100 > ours.policy
  wary counter train --bounds never-block.policy --save-observations ours.jsonl helpdesk.labelled.jsonl > ours.policy`,
		RunE: func(cmd *cobra.Command, files []string) error {
			methods := game.Methods
			if method != "" {
				if methods = []game.Method{game.Method(method)}; !slices.Contains(game.Methods, methods[0]) {
					return fmt.Errorf("--method %q is none of %v", method, game.Methods)
				}
			}
			setup, err := a.gameSetup(&playing)
			switch {
			case err != nil:
			case len(files) == 0:
				setup.Dialogues, err = playing.readObservations()
			case playing.observations != "":
				err = errors.New("give either dialogues or --observations, not both")
			default:
				setup.Dialogues, err = a.observe(cmd, &judging, files)
			}
			if err != nil {
				return err
			}
			p, candidates, err := setup.Train(cmd.Context(), methods, seed)
			if err != nil {
				return err
			}
			if save != "" {
				if err := saveObservations(save, setup.Dialogues); err != nil {
					return err
				}
			}
			out := cmd.OutOrStdout()
			fmt.Fprintf(out, "# Made by wary counter train with %s, from %d dialogues and %d episodes.\n", candidates[0].Method, len(setup.Dialogues), setup.Episodes)
			for _, c := range candidates {
				fmt.Fprintf(out, "# Simulated on held-out dialogues, %s: cost %.0f, %.1f%% of honest senders disturbed.\n", c.Method, c.Cost, 100*c.Disturbed)
			}
			_, err = fmt.Fprint(out, p)
			return err
		},
	}
	playing.bind(cmd, 200_000)
	judging.bind(cmd)
	flags := cmd.Flags()
	flags.StringVar(&method, "method", "", "try only this `METHOD`: q-learning, minimax-q or threshold")
	flags.StringVar(&save, "save-observations", "", "also write the observations to `FILE`")
	flags.Uint64Var(&seed, "seed", 0, "the seed of the random numbers")
	return cmd
}

func (a *app) observe(cmd *cobra.Command, judging *engineFlags, files []string) ([]game.Dialogue, error) {
	records, err := new(rowFlags).load(files)
	if err != nil {
		return nil, err
	}
	// The detector makes too few errors on what it was trained on.
	records = slices.DeleteFunc(records, func(r labelled.Record) bool { return r.Split == labelled.Train || r.Split == labelled.Test })
	e, err := a.engine(judging)
	if err != nil {
		return nil, err
	}
	return game.Observe(records, func(records []labelled.Record) (verdicts [][]message.Verdict, err error) {
		// Each is judged with a history of its own, or dialogues from one source would pass for a campaign.
		for i := range records {
			outcomes, err := evaluate.Run(cmd.Context(), e, records[i:i+1])
			if err != nil {
				return nil, err
			}
			verdicts = append(verdicts, outcomes[0].Verdicts)
		}
		return verdicts, nil
	})
}

func saveObservations(path string, dialogues []game.Dialogue) error {
	var content bytes.Buffer
	for _, d := range dialogues {
		if err := json.NewEncoder(&content).Encode(d); err != nil {
			return err
		}
	}
	return os.WriteFile(path, content.Bytes(), 0o644)
}
