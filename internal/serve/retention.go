package serve

import (
	"context"
	"fmt"
	"time"
)

// Retain deletes safe conversations' messages once they are older than a period.
func (s *Service) Retain(period time.Duration) {
	s.Every("retention", min(period, time.Hour), func(ctx context.Context) error {
		deleted, err := s.Store.Expire(ctx, time.Now().Add(-period))
		if err != nil || deleted == 0 {
			return err
		}
		return s.Store.Audit(ctx, "retention", "expire", fmt.Sprintf("%d messages", deleted))
	})
}
