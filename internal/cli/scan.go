package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/wary/wary/internal/message"
	"github.com/wary/wary/internal/report"
)

func init() { register(newScanCommand) }

func newScanCommand(a *app) *cobra.Command {
	var input inputFlags
	var judging engineFlags
	var format, server string
	var options report.Options
	cmd := &cobra.Command{
		Use:   "scan [FILE|FOLDER|-]...",
		Short: "Say which messages are attacks, why, and what to do",
		Long: `Say which messages are attacks, why, and what to do.

The exit status is 1 when an attack was found, otherwise 2 after an error or a skipped record, otherwise 0.`,
		Example: `  wary scan --text "IT here, read me the code we just sent you"
  wary scan inbox.mbox slack-export.zip
  wary scan --output html slack-export.zip > report.html
  tail -f chat.jsonl | wary scan --output jsonl`,
		RunE: func(cmd *cobra.Command, args []string) error {
			options.Insider = judging.options.Judge.Screen.Organization.Includes
			writer, err := report.New(format, cmd.OutOrStdout(), options)
			if err != nil {
				return err
			}
			stream, err := a.streamer(cmd, &judging, server)
			if err != nil {
				return err
			}
			sink := &scanSink{Writer: writer, app: a}
			if err := stream(a.messages(cmd, &input, args), sink); err != nil {
				return errors.Join(err, writer.Close(report.Totals{Read: sink.read}))
			}
			return errors.Join(writer.Close(report.Totals{Read: sink.read, Skipped: input.skipped}), cmd.Context().Err())
		},
	}
	input.bind(cmd)
	judging.bind(cmd)
	flags := cmd.Flags()
	flags.StringVarP(&format, "output", "o", report.Text, "the `FORMAT` of the report: text, jsonl, csv or html")
	flags.StringVar(&server, "server", "", "have the Wary at this `URL` judge and store the messages, with the token in WARY_TOKEN")
	flags.IntVar(&options.Top, "top", 0, "how many of the worst to show (default 20 as text, 10 as html)")
	flags.BoolVar(&options.ShowSecrets, "show-secrets", false, "do not mask passwords, codes and card numbers")
	return cmd
}

// scanSink notes what the totals and the exit status need.
type scanSink struct {
	report.Writer
	app  *app
	read int
}

func (s *scanSink) Write(m *message.Message, v *message.Verdict) error {
	s.read++
	if v.Level == message.Attack {
		s.app.attackFound = true
	}
	return s.Writer.Write(m, v)
}
