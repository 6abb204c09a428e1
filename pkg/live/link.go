package live

import (
	"errors"
	"time"

	"github.com/adk/adk/pkg/live/internal/gemini"
)

// frame is a message, or why there was none.
type frame struct {
	*gemini.Message
	err error
}

// link is a call's succession of connections to the provider.
type link struct {
	conn   *gemini.Conn // nil between connections
	frames chan frame
	left   chan struct{} // closed when conn is given up
	// socket numbers the connections. resumed means that this one continues a session.
	socket   int
	resumed  bool
	since    time.Time
	failures int
	leaveBy  time.Time // set by goAway
	unplayed time.Duration
	// unconfirmed answers calls that the session of the latest handle is still waiting on.
	unconfirmed []gemini.Response
}

func newLink() *link { return &link{} }

func (l *link) use(conn *gemini.Conn, resumed bool) {
	frames, left := make(chan frame, 16), make(chan struct{})
	l.conn, l.frames, l.left, l.resumed, l.since, l.leaveBy = conn, frames, left, resumed, time.Now(), time.Time{}
	l.socket++
	go func() {
		for {
			message, err := conn.Receive()
			select {
			case frames <- frame{message, err}:
			case <-left:
				return
			}
			if err != nil && !errors.Is(err, gemini.ErrBadFrame) {
				return
			}
		}
	}()
}

// detach stops reading, and returns the connection for closing. It may be nil.
func (l *link) detach() *gemini.Conn {
	conn := l.conn
	if conn != nil {
		close(l.left)
		l.conn, l.frames = nil, nil
	}
	return conn
}

func (l *link) hangUp() {
	if conn := l.detach(); conn != nil {
		conn.Close()
	}
}

// mustLeave chooses the moment to act on a goAway: the first pause, or the last safe one.
func (l *link) mustLeave(now time.Time, pause bool) bool {
	return !l.leaveBy.IsZero() && (pause || now.After(l.leaveBy))
}
