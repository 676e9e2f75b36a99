package connect

import (
	"context"
	"slices"
	"time"
)

// Lures that look alike are one alert already. A raid of unlike ones gets mostCards cards within raidSpan, and one
// more card counts the rest.
const (
	mostCards = 5
	raidSpan  = 2 * time.Minute
)

type raid struct {
	Card   posted    `json:"card"`
	Alerts int       `json:"alerts"`
	Last   time.Time `json:"last"`
}

// foldIntoRaid counts a new alert in the raid's card, and returns false if it should have a card of its own.
func (d *desk) foldIntoRaid(ctx context.Context) (bool, error) {
	now := time.Now()
	if d.opened = slices.DeleteFunc(d.opened, func(t time.Time) bool { return now.Sub(t) > raidSpan }); len(d.opened) < mostCards {
		return false, nil
	}
	err := d.changeRaid(ctx, func(r *raid) {
		if now.Sub(r.Last) > 5*raidSpan {
			*r = raid{}
		}
		r.Alerts, r.Last = r.Alerts+1, now
	})
	return err == nil, err
}

func (d *desk) changeRaid(ctx context.Context, change func(*raid)) error {
	d.raidLock.Lock()
	defer d.raidLock.Unlock()
	var r raid
	if err := d.load(ctx, "raid", &r); err != nil {
		return err
	}
	change(&r)
	return d.save(ctx, "raid", &r)
}

func (d *desk) showRaid(ctx context.Context) error {
	var r raid
	if err := d.load(ctx, "raid", &r); err != nil || r.Alerts == 0 || d.Alerts == "" {
		return err
	}
	c := newCard("Raid: "+count(r.Alerts, "more alert"), "They came too fast for a card each, and wait in the console's queue.")
	c.Link = d.service.URL + "/"
	shown := r.Card
	if err := d.show(ctx, &shown, c); err != nil || shown == r.Card {
		return err
	}
	return d.changeRaid(context.WithoutCancel(ctx), func(r *raid) { r.Card = shown })
}
