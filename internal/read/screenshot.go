package read

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image"
	_ "image/jpeg" // the two kinds of picture whose size is checked
	_ "image/png"
	"os/exec"
	"time"

	"github.com/wary/wary/internal/message"
)

const (
	maxPixels  = 50_000_000
	maxOCRTime = time.Minute
)

// readScreenshot reads a picture as one message, through the tesseract program.
func readScreenshot(in *input) error {
	data, cut, err := readAtMost(in.raw, maxMail)
	if err != nil {
		return err
	}
	// This check also keeps from tesseract anything that it would take for a list of files to open.
	size, _, err := image.DecodeConfig(bytes.NewReader(data))
	if err != nil {
		return fmt.Errorf("damaged picture: %w", err)
	}
	if cut || int64(size.Width)*int64(size.Height) > maxPixels {
		return refusal(fmt.Sprintf("%s or %d megapixels", tooLarge("the picture", maxMail), maxPixels/1_000_000))
	}
	ctx, cancel := context.WithTimeout(context.Background(), maxOCRTime)
	defer cancel()
	ocr := exec.CommandContext(ctx, "tesseract", "stdin", "stdout")
	ocr.Stdin, ocr.Env = bytes.NewReader(data), append(ocr.Environ(), "OMP_THREAD_LIMIT=1")
	text, err := ocr.Output()
	if errors.Is(err, exec.ErrNotFound) {
		return errors.New("reading a screenshot needs the tesseract program: install it (apt install tesseract-ocr, brew install tesseract)")
	}
	m := message.Message{Line: 1, Text: tidy(string(text))}
	if err != nil {
		m.Unreadable = "tesseract failed: " + err.Error()
	} else if m.Text == "" {
		in.note("%s: no text found in the picture", in.name)
	}
	return in.emit(m)
}
