package model

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
)

// maxDownload is several times the size of the largest encoder that a processor can train.
const maxDownload = 4 << 30

var hubName = regexp.MustCompile(`^\w[\w.-]*/\w[\w.-]*$`)

// Fetch returns one file of a pretrained model. source is a folder, or a name on the Hugging Face hub, whose files are
// downloaded once into the user's cache. HF_ENDPOINT and HF_TOKEN are honoured.
func Fetch(ctx context.Context, source, file string) ([]byte, error) {
	if info, err := os.Stat(source); err == nil && info.IsDir() {
		return os.ReadFile(filepath.Join(source, file))
	}
	if !hubName.MatchString(source) {
		return nil, fmt.Errorf("%q is neither a folder nor a Hugging Face name such as owner/model", source)
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		return nil, err
	}
	path := filepath.Join(cache, "wary", "hub", source, file)
	if _, err := os.Stat(path); err != nil {
		url := cmp.Or(os.Getenv("HF_ENDPOINT"), "https://huggingface.co") + "/" + source + "/resolve/main/" + file
		if err := download(ctx, url, path); err != nil {
			return nil, fmt.Errorf("download %s of %s: %w", file, source, err)
		}
	}
	return os.ReadFile(path)
}

func download(ctx context.Context, url, path string) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return err
	}
	if token := os.Getenv("HF_TOKEN"); token != "" {
		request.Header.Set("Authorization", "Bearer "+token)
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("the hub answered %s", response.Status)
	}
	return replace(path, func(w io.Writer) error {
		_, err := io.Copy(w, http.MaxBytesReader(nil, response.Body, maxDownload))
		return err
	})
}
