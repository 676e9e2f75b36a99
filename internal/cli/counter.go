package cli

import (
	"fmt"
	"os"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/wary/wary/internal/counter/game"
	"github.com/wary/wary/internal/counter/policy"
	"github.com/wary/wary/models"
)

func init() { register(newCounterCommand) }

func newCounterCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "counter",
		Short: "Decide what to do about an attack: policies, safe replies and decoys",
		Example: `  wary counter reply --text "IT here, read me the code we just sent you"
  wary counter decoy new password --conversation ticket-4411
  wary counter explain`,
	}
	cmd.AddCommand(newCounterTrainCommand(a), newCounterEvaluateCommand(a), newCounterExplainCommand(a),
		newCounterReplyCommand(a), newCounterDecoyCommand(a))
	return cmd
}

// The bounds of --episodes.
const (
	leastEpisodes = 100
	mostEpisodes  = 100_000_000
)

// gameFlags are the flags of the commands that play the game.
type gameFlags struct {
	episodes                    int
	assume                      []string
	observations, start, bounds string
}

func (f *gameFlags) bind(cmd *cobra.Command, episodes int) {
	flags := cmd.Flags()
	flags.IntVar(&f.episodes, "episodes", episodes, "how many episodes a learner plays")
	flags.StringSliceVar(&f.assume, "assume", nil, "change a cost or a chance, as `NAME=VALUE`; beats the [game] table")
	flags.StringVar(&f.observations, "observations", "", "draw from this `FILE`, which wary counter train wrote, and not from the built-in one")
	flags.StringVar(&f.start, "start", "", "a policy `FILE` to begin from, which stands where too little is learnt")
	flags.StringVar(&f.bounds, "bounds", "", "a policy `FILE` whose rules overrule the learner")
}

func (a *app) gameSetup(f *gameFlags) (*game.Setup, error) {
	if f.episodes < leastEpisodes || f.episodes > mostEpisodes {
		return nil, fmt.Errorf("--episodes must lie between %d and %d", leastEpisodes, mostEpisodes)
	}
	changes := make(map[string]float64)
	if err := a.config.Table("game", &changes); err != nil {
		return nil, err
	}
	for _, change := range f.assume {
		name, text, _ := strings.Cut(change, "=")
		value, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
		if err != nil {
			return nil, fmt.Errorf("--assume %q: expected a name and a number, such as leak=500", change)
		}
		changes[strings.TrimSpace(name)] = value
	}
	assumptions, err := game.Assume(changes)
	if err != nil {
		return nil, err
	}
	setup := &game.Setup{Assumptions: assumptions, Episodes: f.episodes}
	for into, path := range map[*policy.Policy]string{&setup.Start: f.start, &setup.Bounds: f.bounds} {
		if path != "" {
			p, err := policy.Load(path)
			if err != nil {
				return nil, err
			}
			*into = *p
		}
	}
	return setup, nil
}

func (f *gameFlags) readObservations() ([]game.Dialogue, error) {
	if f.observations == "" {
		return game.ReadObservations("the built-in observations", strings.NewReader(models.Observations))
	}
	file, err := os.Open(f.observations)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return game.ReadObservations(f.observations, file)
}
