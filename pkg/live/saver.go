package live

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/adk/adk/pkg/internal/journal"
)

const saveTimeout = 20 * time.Second

// saver is a call's hold on its session.
type saver struct {
	*Session
	mask    *journal.Mask // nil unless the spec redacts
	written []byte
	at      time.Time
	// later means that a save is scheduled, and failed that the call is ending for want of one.
	later, failed bool
	ended         bool
}

// mayLag reports whether the call could take a step that a crash would keep out of the snapshot.
func (s *saver) mayLag() bool { return s.sessions.spacing > 0 && !s.ended }

// saveSoon keeps the snapshot current. Steps that are queued hold a turn that it would miss.
func (c *call) saveSoon() {
	s := c.saver
	if s == nil || s.later || len(c.steps) > 0 {
		return
	}
	wait := s.sessions.spacing - time.Since(s.at)
	if wait <= 0 {
		c.save()
		return
	}
	s.later = true
	c.spawn(func() func() {
		time.Sleep(wait)
		return func() { s.later = false }
	})
}

// save stores the snapshot if it has changed. A failure ends the call.
func (c *call) save() {
	s := c.saver
	if s == nil || s.failed {
		return
	}
	text, err := c.snapshot()
	if err == nil && !bytes.Equal(text, s.written) {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(c.ctx), saveTimeout)
		defer cancel()
		if c.ctx.Err() == nil {
			c.await(func() { err = s.write(ctx, text) })
		} else {
			err = s.write(ctx, text)
		}
		s.written, s.at = text, time.Now()
	}
	if s.failed = err != nil; s.failed && (c.err == nil || errors.Is(c.err, context.Canceled)) {
		c.err = fmt.Errorf("saving the session '%s': %w", s.id, err)
	}
}

// checkpoint stores what must outlast a crash, before a commit is sent.
// If it fails the call ends, and the commit is not sent.
func (c *call) checkpoint() bool {
	c.flushJournal()
	c.save()
	return c.err == nil && c.ctx.Err() == nil
}
