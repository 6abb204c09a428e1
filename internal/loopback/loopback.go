// Package loopback tells the names that can only mean this machine.
package loopback

import (
	"net"
	"net/url"
	"strings"
)

// IsHost reports whether host, with or without a port, is "localhost" or a loopback address.
func IsHost(host string) bool {
	name := (&url.URL{Host: host}).Hostname()
	return strings.EqualFold(name, "localhost") || net.ParseIP(name).IsLoopback()
}
