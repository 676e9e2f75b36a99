package engine

import (
	"cmp"
	"fmt"
	"path/filepath"

	"github.com/wary/wary/internal/config"
	"github.com/wary/wary/internal/counter/decoy"
	"github.com/wary/wary/internal/counter/policy"
)

// ConfigureResponse sets the policy and the decoys from a configuration's response table. A store of decoys that is
// already set stays.
func (o *Options) ConfigureResponse(file *config.File, extra Files) (err error) {
	var response struct{ Policy, Decoys string }
	if err := file.Table("response", &response); err != nil {
		return err
	}
	if o.Policy, err = policy.Load(cmp.Or(extra.Policy, besideFile(file, response.Policy))); err != nil {
		return err
	}
	if path := cmp.Or(extra.Decoys, besideFile(file, response.Decoys), extra.DefaultDecoys); path != "" && o.Decoys == nil {
		if o.Decoys, err = decoy.OpenFile(path); err != nil {
			return fmt.Errorf("decoys: %w", err)
		}
	}
	return nil
}

// besideFile counts a configuration's paths from its own folder.
func besideFile(file *config.File, path string) string {
	if path == "" || filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(filepath.Dir(file.Path()), path)
}
