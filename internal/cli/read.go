package cli

import (
	"bytes"
	"encoding/json"
	"fmt"
	"unicode"

	"github.com/spf13/cobra"

	"github.com/wary/wary/internal/message"
)

func init() { register(newReadCommand) }

func newReadCommand(a *app) *cobra.Command {
	var input inputFlags
	cmd := &cobra.Command{
		Use:   "read [FILE|FOLDER|-]...",
		Short: "Show the messages in files as Wary understands them, as JSON Lines",
		Example: `  wary read reported.eml
  wary read --me "Pat Lee" "WhatsApp Chat with Bo.zip"
  wary read --text-column Details tickets.xlsx`,
		RunE: func(cmd *cobra.Command, args []string) error {
			var line bytes.Buffer
			encoder := json.NewEncoder(&line)
			encoder.SetEscapeHTML(false)
			for m := range a.messages(cmd, &input, args) {
				line.Reset()
				if err := encoder.Encode(placedMessage{m, m.Line}); err != nil {
					return err
				}
				if _, err := cmd.OutOrStdout().Write(escapeSteering(line.Bytes())); err != nil {
					return err
				}
			}
			return cmd.Context().Err()
		},
	}
	input.bind(cmd)
	return cmd
}

// placedMessage always shows its line, which is how the reader knows to keep the source of a message it reads back.
type placedMessage struct {
	message.Message
	Line int `json:"line"`
}

// escapeSteering spells out the characters that JSON allows but that steer a terminal.
func escapeSteering(line []byte) []byte {
	steers := func(r rune) bool { return r > '~' && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)) }
	if !bytes.ContainsFunc(line, steers) {
		return line
	}
	var escaped []byte
	for _, r := range string(line) {
		if steers(r) {
			escaped = fmt.Appendf(escaped, `\u%04x`, r)
		} else {
			escaped = append(escaped, string(r)...)
		}
	}
	return escaped
}
