package cli

import (
	"cmp"
	"fmt"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/wary/wary/internal/counter/policy"
	"github.com/wary/wary/internal/engine"
)

// explainColumns is how many states share a line: those that differ in the last two words.
const explainColumns = 4

func newCounterExplainCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:     "explain [POLICY]",
		Short:   "Show a policy as a table",
		Long:    "Show a policy file as a table. Without one, show the policy in use.",
		Example: "  wary counter explain\n  wary counter explain ours.policy",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			var options engine.Options
			if err := options.ConfigureResponse(a.config, engine.Files{Policy: cmp.Or(args...)}); err != nil {
				return err
			}
			p, out := options.Policy, tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
			if len(p.Rules) > 0 {
				fmt.Fprintln(out, "Rules, which the table shows at work on a typical message of each state:")
				for _, r := range p.Rules {
					fmt.Fprintln(out, " ", printable(r.String()))
				}
				fmt.Fprintln(out)
			}
			fmt.Fprint(out, "verdict\tasks for\ttone")
			for state := range explainColumns {
				fmt.Fprint(out, "\t", strings.Join(policy.StateWords(state)[3:], ", "))
			}
			for state := range policy.States {
				if state%explainColumns == 0 {
					fmt.Fprint(out, "\n", strings.Join(policy.StateWords(state)[:3], "\t"))
				}
				example := policy.Example(state)
				fmt.Fprint(out, "\t", p.Choose(&example))
			}
			fmt.Fprintln(out, `

A safe message is always allowed. "+" is a risk from 0.6, or for an attack from 0.95. "again" means that the sender was
already suspicious in this conversation, and "many" that they are writing to many people.`)
			return out.Flush()
		},
	}
}
