package cli

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/wary/wary/internal/corpus"
	"github.com/wary/wary/internal/corpus/web"
	"github.com/wary/wary/internal/fetch"
	"github.com/wary/wary/internal/labelled"
	"github.com/wary/wary/internal/message"
)

func (w *workbench) collectCommand() *cobra.Command {
	var input inputFlags
	var options web.Options
	var list string
	var dialogues bool
	cmd := &cobra.Command{
		Use:   "collect [FILE|FOLDER|URL|-]...",
		Short: "Turn exports, pages and feeds into unlabelled records",
		Example: `  wary corpus collect --dialogues --me "Pat Lee" "WhatsApp Chat with Bo.zip"
  wary corpus collect --state fetched https://forum.example/scams.rss`,
		RunE: w.run(func(args []string) error {
			files := slices.DeleteFunc(slices.Clone(args), isWebAddress)
			addresses, err := readAddresses(list)
			if err != nil {
				return err
			}
			addresses = append(slices.DeleteFunc(args, func(arg string) bool { return !isWebAddress(arg) }), addresses...)
			var messages []message.Message
			if len(files)+len(input.texts) > 0 || len(addresses) == 0 && list == "" {
				messages = slices.Collect(w.messages(w.cmd, &input, files))
			}
			records, err := corpus.Collect(slices.Values(append(messages, w.fetchAll(options, addresses)...)), dialogues)
			if err != nil {
				return err
			}
			return w.write(records)
		}),
	}
	input.bind(cmd)
	flags := cmd.Flags()
	flags.BoolVar(&dialogues, "dialogues", false, "make one record of each conversation")
	flags.StringVar(&list, "urls", "", "a `FILE` of pages and feeds to fetch, one a line")
	flags.DurationVar(&options.Delay, "delay", time.Second, "the least `TIME` between two requests to a site")
	flags.StringVar(&options.State, "state", "", "keep what was fetched in `DIR`, and resume from it")
	flags.BoolVar(&options.AllowPrivate, "allow-private", false, "also fetch from this machine and private networks")
	return cmd
}

func isWebAddress(arg string) bool {
	arg = strings.ToLower(arg)
	return strings.HasPrefix(arg, "http://") || strings.HasPrefix(arg, "https://")
}

func readAddresses(path string) (addresses []string, err error) {
	if path == "" {
		return nil, nil
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	content, err := labelled.Unpack(path, file)
	if err != nil {
		return nil, err
	}
	err = labelled.Lines(path, content, func(_ int, line []byte) error {
		switch address := strings.TrimSpace(string(line)); {
		case isWebAddress(address):
			addresses = append(addresses, address)
		case address != "" && address[0] != '#':
			return fmt.Errorf("%q does not start with http:// or https://", address)
		}
		return nil
	})
	return addresses, err
}

func (w *workbench) fetchAll(options web.Options, addresses []string) (messages []message.Message) {
	collector := web.New(options)
	for _, address := range addresses {
		found, err := collector.Messages(w.cmd.Context(), address)
		if w.cmd.Context().Err() != nil {
			break
		}
		if errors.Is(err, fetch.ErrPrivate) && !options.AllowPrivate {
			err = fmt.Errorf("%w (see --allow-private)", err)
		}
		if err != nil {
			w.refuse(err)
		}
		for _, m := range found {
			if m.Unreadable != "" {
				w.refuse(errors.New(placeOf(m) + ": " + m.Unreadable))
			}
		}
		messages = append(messages, found...)
	}
	return messages
}
