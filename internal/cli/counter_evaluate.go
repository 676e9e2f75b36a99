package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/wary/wary/internal/counter/game"
	"github.com/wary/wary/internal/counter/policy"
	"github.com/wary/wary/models"
)

func newCounterEvaluateCommand(a *app) *cobra.Command {
	var playing gameFlags
	var seeds int
	cmd := &cobra.Command{
		Use:   "evaluate [POLICY]...",
		Short: "Compare learnt, tuned and written policies in the simulator",
		Long: `Compare learnt, tuned and written policies in the simulator, and any policy files given.

Each seed trains on half of the dialogues, and scores on the other half against strategies that it did not train on.`,
		Example: `  wary counter evaluate
  wary counter evaluate --assume attackers=0.05 ours.policy`,
		RunE: func(cmd *cobra.Command, files []string) error {
			if seeds < 2 {
				return errors.New("an interval takes at least two seeds")
			}
			setup, err := a.gameSetup(&playing)
			if err != nil {
				return err
			}
			if setup.Dialogues, err = playing.readObservations(); err != nil {
				return err
			}
			written, err := writtenPolicies()
			if err != nil {
				return err
			}
			for _, file := range files {
				p, err := policy.Load(file)
				if err != nil {
					return err
				}
				written = append(written, game.Entrant{Name: printable(file), Policy: p})
			}
			study, err := setup.Study(cmd.Context(), written, seeds, func(done int) { fmt.Fprintf(cmd.ErrOrStderr(), "seed %d of %d\n", done, seeds) })
			if err != nil {
				return err
			}
			_, err = fmt.Fprint(cmd.OutOrStdout(), study)
			return err
		},
	}
	playing.bind(cmd, 100_000)
	cmd.Flags().IntVar(&seeds, "seeds", 10, "how many times to train and score")
	return cmd
}

func writtenPolicies() (entrants []game.Entrant, err error) {
	err = fs.WalkDir(models.WrittenPolicies, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		file, err := models.WrittenPolicies.Open(path)
		if err != nil {
			return err
		}
		p, err := policy.Parse(path, file)
		entrants = append(entrants, game.Entrant{Name: "written: " + strings.TrimSuffix(entry.Name(), filepath.Ext(path)), Policy: p})
		return err
	})
	return entrants, err
}
