package serve

import (
	"bytes"
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/wary/wary/internal/fetch"
	"github.com/wary/wary/internal/store"
)

// AlertEvent is an alert as webhooks and streams carry it.
type AlertEvent struct {
	Type string      `json:"type"`
	Data store.Alert `json:"data"`
}

// EventID is the same for each delivery of one revision of an alert.
func EventID(a *store.Alert) string { return fmt.Sprintf("alert_%d_%d", a.ID, a.Revision) }

type webhook struct {
	address, name string
	key           []byte
	client        *fetch.Client
}

// Webhook posts each new or changed alert to an address, signed by the Standard Webhooks scheme. The alerts table is
// the outbox: an alert is written with its message, and the webhook's stored position moves only after a delivery.
func (s *Service) Webhook(address, secret string) error {
	target, err := url.Parse(address)
	if err != nil || target.Host == "" || target.Scheme != "https" && target.Scheme != "http" {
		return errors.New("a webhook must be an http or https URL")
	}
	key := []byte(secret)
	if encoded, ok := strings.CutPrefix(secret, "whsec_"); ok {
		key, err = base64.StdEncoding.DecodeString(encoded)
	}
	if err != nil || len(key) < 16 {
		return errors.New("webhooks are signed: set WARY_WEBHOOK_SECRET to 16 or more characters, or to whsec_ and base64")
	}
	// The rest of a webhook's address is often its password.
	sum := sha256.Sum256([]byte(address))
	w := &webhook{address, fmt.Sprintf("webhook %s %x", target.Host, sum[:4]), key,
		fetch.New(fetch.Policy{AllowPrivate: true, KeepRedirects: true, Timeout: 15 * time.Second, MaxBytes: 1 << 20})}
	s.Follow(w.name, time.Second, func(ctx context.Context, alert store.Alert) error {
		status, err := w.post(ctx, &alert)
		switch {
		case err != nil || status/100 == 2:
			return err
		case status == http.StatusRequestEntityTooLarge || status == http.StatusUnprocessableEntity:
			// The receiver will never take this alert, which must not hold back the others.
			s.Log.Error("alert refused", "job", w.name, "alert", alert.ID, "status", status)
			return s.Store.Audit(ctx, w.name, "alert refused", fmt.Sprintf("alert %d, status %d", alert.ID, status))
		}
		return fmt.Errorf("status %d", status)
	})
	return nil
}

func (w *webhook) post(ctx context.Context, alert *store.Alert) (status int, err error) {
	body, err := json.Marshal(AlertEvent{"alert", *alert})
	if err != nil {
		return 0, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, w.address, bytes.NewReader(body))
	if err != nil {
		return 0, err
	}
	id, now, mac := EventID(alert), strconv.FormatInt(time.Now().Unix(), 10), hmac.New(sha256.New, w.key)
	mac.Write(append([]byte(id+"."+now+"."), body...))
	request.Header = http.Header{
		"Content-Type": {"application/json"}, "Webhook-Id": {id}, "Webhook-Timestamp": {now},
		"Webhook-Signature": {"v1," + base64.StdEncoding.EncodeToString(mac.Sum(nil))},
	}
	response, err := w.client.Do(request)
	if err != nil {
		// The outermost error quotes the address.
		return 0, errors.Join(errors.New("no answer"), errors.Unwrap(err))
	}
	return response.Status, nil
}
