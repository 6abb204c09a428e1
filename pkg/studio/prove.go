package studio

import (
	"context"
	"time"

	"github.com/adk/adk/pkg/prove"
)

// proofTime is how long someone will wait at a screen. A proof that it cuts short says so.
const proofTime = 30 * time.Second

func proveSpec(r *request) (any, error) {
	doc, err := r.document()
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(r.ctx, proofTime)
	defer cancel()
	return prove.Spec(ctx, doc, prove.Options{})
}
