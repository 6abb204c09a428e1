package live_test

import (
	"context"
	"errors"
	"testing"

	"github.com/adk/adk/pkg/live"
)

func TestAFailedExtractionRevokesLiveAndInTheRecording(t *testing.T) {
	const till = `{"skills": [{"name": "pay", "version": "1",
		"tools": [{"name": "charge", "effect": {"kind": "commit", "idempotency_argument": "key"}}],
		"extract": [{"name": "heard", "instruction": "i", "schema": {"properties": {"amount": {"type": "number"}}}}]}]}`
	failing := func(context.Context, live.Extraction) (any, error) { return nil, errors.New("quota") }
	s := start(t, till, live.Options{Extractor: failing})
	s.send(callOf("a", "start_pay", "{}"), callOf("b", "pay__charge", `{"key":"k"}`), turn, user("no, make it thirty"), turn).end()
	s.await(`"type":"approval"`).await(`"status":"declined"`, "may have missed a correction")
}
