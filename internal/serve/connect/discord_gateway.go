package connect

import (
	"context"
	"errors"
	"math/rand/v2"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gorilla/websocket"
	"github.com/tidwall/gjson"

	"github.com/wary/wary/internal/serve"
)

// The gateway's operations.
const (
	opDispatch       = 0
	opHeartbeat      = 1
	opIdentify       = 2
	opResume         = 6
	opReconnect      = 7
	opInvalidSession = 9
	opHello          = 10
)

// discordIntents asks for servers, their messages, direct messages, and what messages say.
const discordIntents = 1<<0 | 1<<9 | 1<<12 | 1<<15

const noContentIntent = "the Message Content intent is off: turn it on under Bot in Discord's developer portal"

// discordSession is what a new connection needs to have the missed events sent again.
type discordSession struct {
	id, address, self string
	// handled is the number of the last event that is durable.
	handled atomic.Int64
}

// listen returns nil when trying again cannot help, since Discord resets a token that signs in too often.
func (d *discordBot) listen(ctx context.Context) error {
	for {
		err := d.connect(ctx)
		switch {
		case err == nil:
			serve.Sleep(ctx, d.rest/3)
			continue
		case websocket.IsCloseError(err, 4014):
			d.warn("stopped: "+noContentIntent+", and start Wary again", nil)
			return nil
		case websocket.IsCloseError(err, 4004, 4010, 4011, 4012, 4013):
			d.warn("stopped: Discord refused the bot", err)
			return nil
		case websocket.IsCloseError(err, 4007, 4009):
			d.session.id = ""
		}
		return err
	}
}

// connect serves one connection, and returns nil when Discord asks for another.
func (d *discordBot) connect(ctx context.Context) error {
	s := &d.session
	if s.id == "" {
		gateway, err := d.get(ctx, "/gateway/bot")
		if err != nil {
			return err
		}
		if limit := gateway.Get("session_start_limit"); limit.Get("remaining").Exists() && limit.Get("remaining").Int() == 0 {
			d.warn("waiting, as today's sign-ins are used up", nil)
			serve.Sleep(ctx, time.Duration(limit.Get("reset_after").Int())*time.Millisecond)
		}
		s.address = gateway.Get("url").Str
		s.handled.Store(0)
	}
	conn, _, err := d.dialer().DialContext(ctx, s.address+"?v=10&encoding=json", nil) //nolint:bodyclose // the library closes it
	if err != nil {
		// The session's own address may be gone for good.
		s.id = ""
		return err
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	// A close frame would end the session.
	context.AfterFunc(ctx, func() { conn.Close() })
	conn.SetReadLimit(32 << 20)
	g := &gateway{conn: conn, session: s, patience: time.Minute}
	stop := func() {}
	defer func() { stop() }()
	for {
		frame, err := g.next()
		if err != nil {
			return err
		}
		data, event := frame.Get("d"), frame.Get("t").Str
		switch frame.Get("op").Int() {
		case opHello:
			err = g.greet(ctx, d.Token, max(time.Duration(data.Get("heartbeat_interval").Int())*time.Millisecond, 100*time.Millisecond))
		case opHeartbeat:
			err = g.beat()
		case opReconnect:
			return nil
		case opInvalidSession:
			if !data.Bool() {
				s.id = ""
			}
			return nil
		case opDispatch:
			if event == "READY" {
				s.id, s.address, s.self = data.Get("session_id").Str, data.Get("resume_gateway_url").Str, data.Get("user.id").Str
			}
			if self := s.self; event == "READY" || event == "RESUMED" {
				stop()
				stop = d.keepUp(ctx, func(ctx context.Context, since time.Time) error { return d.readHistory(ctx, self, since) })
			}
			if err = d.take(ctx, s.self, event, data); err == nil {
				s.handled.Store(frame.Get("s").Int())
			}
		}
		if err != nil {
			return err
		}
	}
}

type gateway struct {
	conn    *websocket.Conn
	session *discordSession
	// patience is the silence after which the connection is dead. Discord answers every heartbeat.
	patience time.Duration
	writing  sync.Mutex
}

func (g *gateway) next() (gjson.Result, error) {
	if err := g.conn.SetReadDeadline(time.Now().Add(g.patience)); err != nil {
		return gjson.Result{}, err
	}
	_, frame, err := g.conn.ReadMessage()
	return gjson.ParseBytes(frame), err
}

func (g *gateway) send(op int, data any) error {
	g.writing.Lock()
	defer g.writing.Unlock()
	return errors.Join(g.conn.SetWriteDeadline(time.Now().Add(time.Minute)), g.conn.WriteJSON(object{"op": op, "d": data}))
}

func (g *gateway) beat() error {
	if handled := g.session.handled.Load(); handled > 0 {
		return g.send(opHeartbeat, handled)
	}
	return g.send(opHeartbeat, nil)
}

// greet starts the heartbeat, and resumes the session or opens one.
func (g *gateway) greet(ctx context.Context, token string, interval time.Duration) error {
	g.patience = 2*interval + time.Second
	go func() {
		for pause := rand.N(interval); serve.Sleep(ctx, pause) && g.beat() == nil; {
			pause = interval
		}
	}()
	if g.session.id != "" {
		return g.send(opResume, object{"token": token, "session_id": g.session.id, "seq": g.session.handled.Load()})
	}
	return g.send(opIdentify, object{"token": token, "intents": discordIntents, "properties": object{"os": runtime.GOOS, "browser": "wary", "device": "wary"}})
}
