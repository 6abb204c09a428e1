//go:build unix

// These tests run adk-run as a process that they can signal and kill.
package e2e_test

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/coder/websocket"

	"github.com/adk/adk/cmd/internal/clitest"
)

const patience = 60 * time.Second

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// desk is a directory with a booking agent, and the restaurant that its tool calls.
type desk struct {
	t        testing.TB
	bin, dir string
	env      []string
	url      string
	bookings atomic.Int32
	// during, if set, runs while a booking is being made.
	during atomic.Pointer[func()]
}

func newDesk(t testing.TB, bin string) *desk {
	d := &desk{t: t, bin: bin, dir: t.TempDir()}
	restaurant := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		d.bookings.Add(1)
		if during := d.during.Swap(nil); during != nil {
			(*during)()
		}
		args, _ := io.ReadAll(r.Body)
		fmt.Fprintf(w, `{"ref":"R-7","for":%s}`, args)
	}))
	t.Cleanup(restaurant.Close)
	d.url = restaurant.URL
	d.write("agent.json", "First.", "")
	return d
}

func build(t testing.TB) string { return clitest.Build(t, "adk-run", "adk-bundle") }

func (d *desk) write(name, instruction, policies string) {
	d.writeText(name, fmt.Sprintf(`{"name":"desk","instruction":%q,"runtime":{"persistence":{"fs":{"dir":"calls"}}},
		"tools":[{"name":"book","save_response_as":"booking","http":{"method":"POST","url":%q}}],
		"extract":[{"name":"heard","instruction":"Listen.","schema":{"properties":{"card":{},"yes":{}}}}],
		"conversation":{"name":"desk","require":["bye"],"policies":[%s],"stages":[{"id":"ask","say":"Ask.","collect":["card"]},
			{"id":"confirm","say":"Confirm.","after":["ask"],"commit":{"tool":"book","when":{"is_true":"yes"}},"done":{"called_ok":"book"}},
			{"id":"bye","say":"Bye.","after":["confirm"],"done":{"is_true":"intent:bye"}}]}}`, instruction, d.url, policies))
}

func (d *desk) writeText(name, text string) {
	path := filepath.Join(d.dir, name)
	must(0, os.MkdirAll(filepath.Dir(path), 0o755))
	must(0, os.WriteFile(path, []byte(text), 0o644))
}

func (d *desk) command(line string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(context.Background(), 3*patience)
	d.t.Cleanup(cancel)
	words := strings.Fields(line)
	command := exec.CommandContext(ctx, filepath.Join(d.bin, words[0]), words[1:]...)
	command.Dir, command.Env = d.dir, append([]string{"HOME=" + d.dir}, d.env...)
	return command
}

// run returns stdout and stderr together, then the exit status.
func (d *desk) run(line string, events ...string) string {
	command := d.command(line)
	command.Stdin = strings.NewReader(strings.Join(events, "\n"))
	output, _ := command.CombinedOutput()
	return fmt.Sprintf("%sexit %d", output, command.ProcessState.ExitCode())
}

func (d *desk) expect(output string, parts ...string) {
	d.t.Helper()
	for _, part := range parts {
		if !strings.Contains(output, part) {
			d.t.Fatalf("no %s in:\n%s", part, output)
		}
	}
}

func (d *desk) expectBookings(want int32) {
	d.t.Helper()
	if got := d.bookings.Load(); got != want {
		d.t.Fatalf("%d bookings, want %d", got, want)
	}
}

// peer is either end of a call: a process's pipes, or a socket.
type peer struct {
	t       testing.TB
	send    func(event string)
	receive func() (string, error)
	socket  *websocket.Conn
	process *exec.Cmd
}

func (d *desk) start(line string) *peer {
	command := d.command(line)
	stdin, stdout := must(command.StdinPipe()), bufio.NewReader(must(command.StdoutPipe()))
	must(0, command.Start())
	p := &peer{
		t: d.t, process: command,
		send:    func(event string) { fmt.Fprintln(stdin, event) },
		receive: func() (string, error) { return stdout.ReadString('\n') },
	}
	d.t.Cleanup(p.kill)
	return p
}

func (p *peer) kill() {
	_ = p.process.Process.Kill()
	_ = p.process.Wait()
}

func (p *peer) say(events ...string) *peer {
	for _, event := range events {
		p.send(event)
	}
	return p
}

// await returns the next event that holds text.
func (p *peer) await(text string) string {
	p.t.Helper()
	var skipped []string
	for {
		event, err := p.receive()
		if strings.Contains(event+fmt.Sprint(err), text) {
			return event
		} else if err != nil {
			p.t.Fatalf("waiting for %s: %v, after:\n%s", text, err, strings.Join(skipped, "\n"))
		}
		skipped = append(skipped, event)
	}
}

func member(event, name string) string {
	var members map[string]any
	must(0, json.Unmarshal([]byte(event), &members))
	return fmt.Sprint(members[name])
}

func (d *desk) serve(arguments string) (server *peer, url string) {
	server = d.start("adk-run serve --addr 127.0.0.1:0 " + arguments)
	return server, member(server.await("url"), "url")
}

func connect(t testing.TB, url string, header http.Header) (*peer, int) {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	t.Cleanup(cancel)
	socket, response, err := websocket.Dial(ctx, url, &websocket.DialOptions{HTTPHeader: header, Host: header.Get("Host")})
	if err != nil && response == nil {
		t.Fatal(err)
	} else if err != nil {
		return nil, response.StatusCode
	}
	t.Cleanup(func() { _ = socket.CloseNow() })
	socket.SetReadLimit(-1)
	return &peer{
		t: t, socket: socket,
		send: func(event string) { _ = socket.Write(ctx, websocket.MessageText, []byte(event)) },
		receive: func() (string, error) {
			_, frame, err := socket.Read(ctx)
			return string(frame), err
		},
	}, http.StatusSwitchingProtocols
}

func dial(t testing.TB, url string) *peer {
	t.Helper()
	p, status := connect(t, url, nil)
	if p == nil {
		t.Fatalf("%s: status %d", url, status)
	}
	return p
}

const (
	card      = "4111 1111 1111 1111"
	bookCall  = `{"call":{"name":"book","id":"b1","args":{"note":"card ` + card + `"}}}`
	reconcile = `{"command":{"action":"reconcile","operation":"b1","outcome":{"status":"succeeded","result":{"ref":"R-7"}}}}`
)

var (
	upToTheYes = []string{
		`{"user":"My card is ` + card + `"}`, `{"extracted":{"heard":{"card":"` + card + `"}}}`, `"turn"`,
		`{"user":"Yes"}`, `{"extracted":{"heard":{"yes":true}}}`,
	}
	wholeBooking = append(upToTheYes[:5:5], bookCall, `"turn"`)
)
