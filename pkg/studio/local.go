package studio

import (
	"net/http"

	"github.com/adk/adk/internal/loopback"
)

// The editors set styles from script. Nothing else may come from anywhere but this server.
const contentPolicy = "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; base-uri 'none'; frame-ancestors 'none'"

// localOnly keeps other web sites out. One that has pointed its own name at this machine
// shows in Host, and any other in Origin.
func localOnly(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", contentPolicy)
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Cache-Control", "no-store")
		switch origin := r.Header.Get("Origin"); {
		case !loopback.IsHost(r.Host):
			refuse(w, failure(http.StatusForbidden, "the Studio answers only at localhost or a loopback address"))
		case origin != "" && origin != "http://"+r.Host:
			refuse(w, failure(http.StatusForbidden, "the Studio answers only its own pages"))
		default:
			next.ServeHTTP(w, r)
		}
	})
}
