package cli

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/wary/wary/internal/corpus"
)

func (w *workbench) adjudicateCommand() *cobra.Command {
	var agreed bool
	var path string
	cmd := &cobra.Command{
		Use:   "adjudicate A.jsonl B.jsonl",
		Short: "Merge two annotators' files into a gold one",
		Example: `  wary corpus adjudicate ann.jsonl bo.jsonl > gold.jsonl
  wary corpus adjudicate --agreed ann.jsonl bo.jsonl > gold.jsonl`,
		Args: cobra.ExactArgs(2),
		RunE: w.run(func(args []string) error {
			pairs, _, err := w.pairs(args)
			if err != nil {
				return err
			}
			if agreed {
				dropped := 0
				gold := corpus.Adjudicate(pairs, func(corpus.Dispute, int, int) corpus.Ruling { dropped++; return corpus.Neither })
				w.say("dropped %d disputed annotations from %d records", dropped, len(gold))
				return w.write(gold)
			}
			h, err := openHearing(path, interruptible(w.cmd.Context(), w.cmd.InOrStdin()), w.cmd.ErrOrStderr())
			if err != nil {
				return err
			}
			gold := corpus.Adjudicate(pairs, h.judge)
			if len(gold) < len(pairs) {
				w.refuse(fmt.Errorf("left out %d undecided records: run the same command again to go on", len(pairs)-len(gold)))
			}
			return cmp.Or(h.err, h.log.Close(), w.write(gold))
		}),
	}
	cmd.Flags().BoolVar(&agreed, "agreed", false, "ask nothing, and keep only what both marked")
	cmd.Flags().StringVar(&path, "rulings", "rulings.log", "the `FILE` that keeps each answer, so that you can stop and resume")
	return cmd
}

// hearing asks a person about disputes, and logs each ruling under the dispute's hash.
type hearing struct {
	answers *bufio.Scanner
	prompts io.Writer
	log     *os.File
	rulings map[string]corpus.Ruling
	closed  bool
	err     error
}

func openHearing(path string, answers io.Reader, prompts io.Writer) (*hearing, error) {
	content, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, os.ErrNotExist) {
		return nil, err
	}
	h := &hearing{answers: bufio.NewScanner(answers), prompts: prompts}
	if h.rulings, err = corpus.ParseRulings(path, string(content)); err != nil {
		return nil, err
	}
	h.log, err = os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	return h, err
}

func (h *hearing) judge(d corpus.Dispute, number, total int) corpus.Ruling {
	key := d.Key()
	if ruling, made := h.rulings[key]; made || h.closed {
		return ruling
	}
	fmt.Fprintf(h.prompts, "\n%d of %d: %s of %s\n%s\n  a: %s\n  b: %s\n", number, total, d.Field, harmlessLine(d.ID), harmlessLine(d.Text), harmlessLine(d.A), harmlessLine(d.B))
	for !h.closed {
		fmt.Fprint(h.prompts, "a, b, n(either), s(kip) or q(uit)? ")
		h.closed = !h.answers.Scan()
		switch answer := corpus.Ruling(strings.ToLower(strings.TrimSpace(h.answers.Text()))); {
		case answer.Decided():
			_, h.err = fmt.Fprintln(h.log, key, answer, d.Field, harmlessLine(d.ID))
			h.closed = h.err != nil
			return answer
		case answer == "s":
			return corpus.Undecided
		case answer == "q":
			h.closed = true
		}
	}
	fmt.Fprintln(h.prompts)
	return corpus.Undecided
}
