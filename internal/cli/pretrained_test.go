package cli

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/wary/wary/internal/ml/model"
	"github.com/wary/wary/internal/ml/nn"
)

// writeTinyBERT is "tinybert DIR WORD...", which makes a pretrained folder with random weights. Its vocabulary is the
// words, and the letters to spell others with.
func writeTinyBERT(ts *testscript.TestScript, _ bool, args []string) {
	pieces := append([]string{"[PAD]", "[UNK]", "[CLS]", "[SEP]", ".", ",", "|"}, args[1:]...)
	for _, letter := range "abcdefghijklmnopqrstuvwxyz0123456789" {
		pieces = append(pieces, string(letter), "##"+string(letter))
	}
	sizes := nn.EncoderConfig{Vocabulary: len(pieces), Positions: 512, Width: 16, Inner: 32, Layers: 1, Heads: 2, Epsilon: 1e-12}
	params := nn.Trainable(nil, 1)
	nn.NewEncoder(params, sizes)
	ts.Check(params.Err())
	weights, err := model.Encode("bert", nil, params.Tensors())
	ts.Check(err)
	config, err := json.Marshal(struct {
		nn.EncoderConfig
		Family     string `json:"model_type"`
		Activation string `json:"hidden_act"`
	}{sizes, "bert", "gelu"})
	ts.Check(err)

	folder := ts.MkAbs(args[0])
	ts.Check(os.MkdirAll(folder, 0o755))
	for name, content := range map[string][]byte{
		"config.json":           config,
		"tokenizer_config.json": []byte(`{"do_lower_case": true}`),
		"vocab.txt":             []byte(strings.Join(pieces, "\n")),
		"model.safetensors":     weights,
	} {
		ts.Check(os.WriteFile(filepath.Join(folder, name), content, 0o644))
	}
}
