package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/wary/wary/internal/evaluate"
	"github.com/wary/wary/internal/report"
)

func init() { register(newRulesCommand) }

func newRulesCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "rules",
		Short: "Test rules, and see what they would have changed",
		Example: `  wary rules test rules.toml
  wary rules replay new.toml last-month.zip`,
	}
	cmd.AddCommand(newRulesTestCommand(a), newRulesReplayCommand(a))
	return cmd
}

func newRulesTestCommand(a *app) *cobra.Command {
	var judging engineFlags
	cmd := &cobra.Command{
		Use:     "test [RULES.toml]...",
		Short:   "Check each rule against its examples",
		Long:    "Check each rule, in the files and in the configuration, against its examples. The exit status is 2 when one fails.",
		Example: "  wary rules test rules.toml",
		RunE: func(cmd *cobra.Command, files []string) error {
			judging.files.Rules = append(judging.files.Rules, files...)
			e, err := a.engine(&judging)
			if err != nil {
				return err
			}
			rules := judging.options.Judge.Rules
			if len(rules) == 0 {
				return errors.New("there are no rules: name a file that has some")
			}
			failed := 0
			for i := range rules {
				failures, err := evaluate.RuleFailures(e, judging.options.Judge, &rules[i])
				if err != nil {
					return err
				}
				for _, failure := range failures {
					fmt.Fprintln(cmd.OutOrStdout(), "FAIL", report.Plain(failure))
				}
				if len(failures) > 0 {
					failed++
				} else {
					fmt.Fprintf(cmd.OutOrStdout(), "ok   %s (%d examples)\n", report.Plain(rules[i].Name), len(rules[i].Examples))
				}
			}
			if failed > 0 {
				return fmt.Errorf("%d of %d rules failed", failed, len(rules))
			}
			return nil
		},
	}
	judging.bind(cmd)
	return cmd
}
