package cli

import (
	"bufio"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/wary/wary/internal/detect/rule"
	"github.com/wary/wary/internal/evaluate"
	"github.com/wary/wary/internal/report"
)

func newRulesReplayCommand(a *app) *cobra.Command {
	var input inputFlags
	var judging engineFlags
	var format string
	cmd := &cobra.Command{
		Use:   "replay RULES.toml [FILE|FOLDER|-]...",
		Short: "Show the verdicts that new rules would have changed",
		Long: `Judge past messages twice, without and with the rules in a file, and list each verdict that differs.
A new rule replaces a configured one of the same name.`,
		Example: "  wary rules replay new.toml last-month.zip",
		Args:    cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if format != report.Text && format != report.JSONLines {
				return fmt.Errorf("output %q is neither text nor jsonl", format)
			}
			added, err := rule.Load(args[0])
			if err != nil {
				return err
			}
			before, err := a.engine(&judging)
			if err != nil {
				return err
			}
			settings := judging.options.Judge
			settings.Rules = append(slices.DeleteFunc(slices.Clone(settings.Rules), func(old rule.Rule) bool {
				return slices.ContainsFunc(added, func(r rule.Rule) bool { return r.Name == old.Name })
			}), added...)
			after, err := before.With(settings)
			if err != nil {
				return err
			}
			out := bufio.NewWriter(cmd.OutOrStdout())
			totals, err := evaluate.Replay(before, after, added, a.messages(cmd, &input, args[1:]), func(c *evaluate.Change) error {
				return writeChange(out, format, c)
			})
			if format == report.Text {
				for i, r := range added {
					fmt.Fprintf(out, "%s matched %d\n", report.Plain(r.Name), totals.Matches[i])
				}
				fmt.Fprintf(out, "%d read, %d raised, %d lowered\n", totals.Read, totals.Raised, totals.Lowered)
			}
			return errors.Join(err, out.Flush(), cmd.Context().Err())
		},
	}
	input.bind(cmd)
	judging.bind(cmd)
	cmd.Flags().StringVarP(&format, "output", "o", report.Text, "the `FORMAT` of the changes: text or jsonl")
	return cmd
}

func writeChange(out io.Writer, format string, c *evaluate.Change) error {
	if format == report.JSONLines {
		return json.NewEncoder(out).Encode(c)
	}
	_, err := fmt.Fprintf(out, "%s: %s -> %s (%s)\n    %s\n", report.Plain(placeOf(*c.Message)), c.Before, c.After,
		report.Plain(cmp.Or(strings.Join(c.Rules, ", "), "through an earlier message")), report.Snippet(c.Message, c.Verdict))
	return err
}
