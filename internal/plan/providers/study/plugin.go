package study

import (
	"bufio"
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os/exec"
	"strconv"
	"strings"
)

// A plugin is a running provider, spoken to by gRPC.
type plugin struct {
	process   *exec.Cmd
	protocol  int // 5 or 6
	transport *http.Transport
	stderr    tail
}

// A tail keeps the end of what is written to it. Some providers log every plan.
type tail struct{ text []byte }

func (t *tail) Write(p []byte) (int, error) {
	const kept = 1 << 16
	t.text = append(t.text, p...)
	if len(t.text) > 2*kept {
		t.text = append(t.text[:0], t.text[len(t.text)-kept:]...)
	}
	return len(p), nil
}

// handshake is what a provider demands of the environment before it serves.
var handshake = []string{
	"TF_PLUGIN_MAGIC_COOKIE=d602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2",
	"PLUGIN_PROTOCOL_VERSIONS=5,6",
}

// version5 holds the methods that protocol 5 names otherwise than 6.
var version5 = map[string]string{
	"GetProviderSchema":      "GetSchema",
	"ConfigureProvider":      "Configure",
	"ValidateResourceConfig": "ValidateResourceTypeConfig",
}

// startPlugin runs a provider in dir, with no other environment than env.
func startPlugin(ctx context.Context, program, dir string, env []string) (*plugin, error) {
	p := &plugin{process: exec.CommandContext(ctx, program)}
	p.process.Dir, p.process.Stderr = dir, &p.stderr
	p.process.Env = append(append(p.process.Env, handshake...), env...)
	stdout, err := p.process.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := p.process.Start(); err != nil {
		return nil, err
	}
	p.transport = &http.Transport{Protocols: new(http.Protocols)}
	p.transport.Protocols.SetUnencryptedHTTP2(true)

	// The greeting is "1|protocol|network|address|grpc|".
	line, _ := bufio.NewReader(stdout).ReadString('\n')
	greeting := strings.Split(line, "|")
	if len(greeting) >= 5 {
		p.protocol, _ = strconv.Atoi(greeting[1])
	}
	if p.protocol != 5 && p.protocol != 6 {
		p.stop()
		return nil, fmt.Errorf("%s is not a provider of protocol 5 or 6: it printed %q", program, line)
	}
	p.transport.DialContext = func(ctx context.Context, _, _ string) (net.Conn, error) {
		return new(net.Dialer).DialContext(ctx, greeting[2], greeting[3])
	}
	return p, nil
}

func (p *plugin) stop() {
	_ = p.process.Process.Kill() // it may have crashed already
	_ = p.process.Wait()
	p.transport.CloseIdleConnections()
}

var panicReport = lazyRegexp(`(?s)(panic: [^\n]*).*?(\w+\.go:\d+)`)

// panicked says why and where a stopped plugin crashed, or "" if it did not.
func (p *plugin) panicked() string {
	if m := panicReport().FindStringSubmatch(string(p.stderr.text)); m != nil {
		return m[1] + " in " + m[2]
	}
	return ""
}

// errLost marks a call that crashed the provider or did not end in time.
var errLost = errors.New("the provider did not answer")

// call invokes a method, named as in protocol 6.
func (p *plugin) call(ctx context.Context, method string, request message) (message, error) {
	if name, ok := version5[method]; ok && p.protocol == 5 {
		method = name
	}

	// A frame is a byte that says "not compressed", a length and the message.
	const frameHeader = 5
	frame := append(binary.BigEndian.AppendUint32([]byte{0}, uint32(len(request))), request...)
	url := fmt.Sprintf("http://plugin/tfplugin%d.Provider/%s", p.protocol, method)
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, url, bytes.NewReader(frame))
	if err != nil {
		return nil, err
	}
	req.Header = http.Header{"Content-Type": {"application/grpc"}, "Te": {"trailers"}}
	resp, err := p.transport.RoundTrip(req)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", errLost, err)
	}
	defer resp.Body.Close()
	body, err := io.ReadAll(resp.Body)
	switch {
	case err != nil:
		return nil, fmt.Errorf("%w: %w", errLost, err)
	case len(body) < frameHeader:
		return nil, fmt.Errorf("%s: %s%s", method, resp.Header.Get("Grpc-Message"), resp.Trailer.Get("Grpc-Message"))
	}
	return body[frameHeader:], nil
}
