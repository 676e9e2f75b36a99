package console

import (
	"errors"
	"net/http"
	"net/url"

	"github.com/wary/wary/internal/serve"
	"github.com/wary/wary/internal/store"
)

type senderView struct {
	serve.Neighbourhood
	Picture  *picture
	Messages listing
}

func (c *console) sender(r *http.Request) (http.Handler, error) {
	account := r.FormValue("account")
	near, err := c.Neighbourhood(r.Context(), account)
	if err != nil && !errors.Is(err, store.ErrNotFound) {
		return nil, err
	}
	entries, err := c.Store.FromSender(r.Context(), account, pageOf(r))
	var spokes []spoke
	for _, n := range near.Neighbours {
		s := spoke{Label: n.Account, Link: "/sender?account=" + url.QueryEscape(n.Account), Tone: "tie"}
		if n.Flagged > 0 {
			s.Tone, s.Note = "attack", "got "+counted(n.Flagged, "flagged message")
		}
		spokes = append(spokes, s)
	}
	return page{Template: "sender", Title: "Sender", Section: "/messages", Data: senderView{near, draw(near.Account, spokes), listingOf(entries)}}, err
}
