package cli

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/wary/wary/internal/ontology"
	"github.com/wary/wary/internal/serve"
	"github.com/wary/wary/internal/serve/console"
)

func init() { registerServePart(consolePart) }

func consolePart(_ *app, cmd *cobra.Command) func(*serve.Service) error {
	var options console.Options
	cmd.Flags().StringVar(&options.Corpus, "corpus", "", "a `DIR` of JSON Lines files to annotate and adjudicate in the console")
	cmd.Flags().StringVar(&options.Graph, "intel-db", "", "the `FILE` of wary intel graph, to browse in the console")
	extensions := cmd.Flags().StringArray("ontology", nil, "a TOML `FILE` that adds tags for annotation; may be repeated")
	return func(s *serve.Service) (err error) {
		if options.Corpus != "" {
			if _, err := os.ReadDir(options.Corpus); err != nil {
				return fmt.Errorf("--corpus: %w", err)
			}
			if options.Ontology, err = ontology.Load(*extensions...); err != nil {
				return err
			}
		}
		if options.Graph != "" {
			if _, err := os.Stat(options.Graph); err != nil {
				return fmt.Errorf("--intel-db: %w\nhint: wary intel graph add makes the file", err)
			}
		}
		console.Attach(s, options)
		return nil
	}
}
