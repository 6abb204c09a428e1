package serve

import (
	"net/http"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/adk/adk/pkg/live"
)

type metrics struct {
	handler http.Handler
	active  *prometheus.GaugeVec

	ended, refused, stale, events, tools *prometheus.CounterVec
}

func newMetrics() *metrics {
	registry := prometheus.NewRegistry()
	counter := func(name, help string, labels ...string) *prometheus.CounterVec {
		vector := prometheus.NewCounterVec(prometheus.CounterOpts{Name: name, Help: help}, labels)
		registry.MustRegister(vector)
		return vector
	}
	m := &metrics{
		handler: promhttp.HandlerFor(registry, promhttp.HandlerOpts{}),
		active:  prometheus.NewGaugeVec(prometheus.GaugeOpts{Name: "adk_calls_active", Help: "Calls under way."}, []string{"agent"}),
		ended:   counter("adk_calls_ended_total", "Calls that have ended.", "agent", "reason"),
		refused: counter("adk_calls_refused_total", "Connections that were not given a call.", "reason"),
		stale:   counter("adk_calls_stale_total", "Calls given an earlier version because the current one could not be opened.", "agent"),
		events:  counter("adk_events_total", "Events of calls.", "agent", "type"),
		tools:   counter("adk_tool_calls_total", "Tool calls that were answered.", "agent", "outcome"),
	}
	registry.MustRegister(m.active, collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	return m
}

// count has no label for the tool, since a model can ask for any name.
func (m *metrics) count(agent string, event live.Event) {
	m.events.WithLabelValues(agent, string(event.Type)).Inc()
	switch {
	case event.Type == live.EventToolRefused:
		m.tools.WithLabelValues(agent, "refused").Inc()
	case event.Type != live.EventToolResult:
	case event.Unknown:
		m.tools.WithLabelValues(agent, "unknown").Inc()
	case *event.OK:
		m.tools.WithLabelValues(agent, "ok").Inc()
	default:
		m.tools.WithLabelValues(agent, "failed").Inc()
	}
}
