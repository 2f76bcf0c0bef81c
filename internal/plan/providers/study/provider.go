package study

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/msgpack"
)

const (
	callLimit = 5 * time.Minute
	// retryLimit is how long a call may go on once the stub has refused the provider a request.
	retryLimit = 3 * time.Second
)

// A Provider is a configured plugin, which is started anew when it crashes.
// It is not safe for concurrent use.
type Provider struct {
	// Unconfigured says why the provider refused to be configured offline, or is nil.
	// Many plan all the same.
	Unconfigured error

	ctx           context.Context // ends the plugin
	name, program string
	home          string
	stub          *stub
	plugin        *plugin // nil while it is not running
	failure       error   // why it did not start again
	configuration message
	resources     map[string]message // each type's Schema.Block
	protocol      int
}

// Open starts the program of the provider whose source ends in name. It must be closed.
func Open(ctx context.Context, name, program string) (*Provider, error) {
	program, err := filepath.Abs(program)
	if err != nil {
		return nil, err
	}
	p := &Provider{ctx: ctx, name: strings.TrimSuffix(name, "-beta"), program: program}
	if p.stub, err = startStub(); err != nil {
		return nil, err
	}
	if p.home, err = os.MkdirTemp("", "provider"); err == nil {
		err = errors.Join(addFiles(name, p.home), p.start())
	}
	if err != nil {
		p.Close()
		return nil, err
	}
	return p, nil
}

// Types returns the provider's resource types, sorted.
func (p *Provider) Types() []string { return slices.Sorted(maps.Keys(p.resources)) }

func (p *Provider) stop() {
	if p.plugin != nil {
		p.plugin.stop()
		p.plugin = nil
	}
}

// Close ends the program and removes its files.
func (p *Provider) Close() {
	p.stop()
	p.stub.server.Close()
	os.RemoveAll(p.home)
}

func (p *Provider) start() (err error) {
	p.plugin, err = startPlugin(p.ctx, p.program, p.home, environment(p.name, p.home, p.stub.url))
	if err != nil {
		return err
	}
	if p.resources == nil {
		if err := p.readSchemas(); err != nil {
			return fmt.Errorf("reading the schemas: %w", err)
		}
	}
	if p.Unconfigured != nil {
		return nil
	}
	ctx, cancel := context.WithTimeout(p.ctx, callLimit)
	defer cancel()
	resp, err := p.plugin.call(ctx, "ConfigureProvider", message{}.with(1, []byte("1.11.5")).with(2, p.configuration))
	p.Unconfigured = cmp.Or(err, joined(resp.complaints(1)))
	if errors.Is(err, errLost) {
		p.stop()
		return p.start()
	}
	return nil
}

// call gives up on a provider that keeps asking for an API, as some do for many minutes.
func (p *Provider) call(method string, request message) (message, error) {
	ctx, cancel := context.WithTimeout(p.ctx, callLimit)
	defer cancel()
	refusals := p.stub.refusals.Load()
	watch := time.AfterFunc(retryLimit, func() {
		for ctx.Err() == nil && p.stub.refusals.Load() < refusals+2 {
			time.Sleep(retryLimit)
		}
		cancel()
	})
	defer watch.Stop()
	return p.plugin.call(ctx, method, request)
}

func (p *Provider) readSchemas() error {
	resp, err := p.call("GetProviderSchema", nil)
	if err := cmp.Or(err, joined(resp.complaints(4))); err != nil {
		return err
	}
	p.protocol, p.resources = p.plugin.protocol, map[string]message{}
	for _, entry := range resp.all(2) {
		p.resources[string(entry.get(1))] = entry.get(2).get(2)
	}
	own, err := newResource("the provider", resp.get(1).get(2).block(p.protocol))
	if err != nil {
		return err
	}
	value, err := offlineConfiguration(p.name, own.root, p.stub)
	if err != nil {
		return err
	}
	p.configuration, err = dynamicValue(value, own.root.Type)
	return err
}

// ask calls a method, after starting the provider if the last call lost it.
func (p *Provider) ask(method string, request message) (message, error) {
	if p.plugin == nil && p.failure == nil {
		p.failure = p.start()
	}
	if p.failure != nil {
		return nil, p.failure
	}
	resp, err := p.call(method, request)
	if errors.Is(err, errLost) {
		lost := p.plugin
		p.stop()
		return nil, fmt.Errorf("%w: %s", errLost, cmp.Or(lost.panicked(), err.Error()))
	}
	return resp, err
}

// writeOnlyAllowed is the ClientCapabilities that lets such arguments be set.
var writeOnlyAllowed = message{2 << 3, 1}

// validate returns the provider's objections to a configuration.
func (p *Provider) validate(r *resource, config cty.Value) ([]complaint, error) {
	value, err := dynamicValue(config, r.root.Type)
	if err != nil {
		return nil, err
	}
	resp, err := p.ask("ValidateResourceConfig", message{}.with(1, []byte(r.name)).with(2, value).with(3, writeOnlyAllowed))
	return resp.complaints(1), err
}

// A change is a provider's plan for one resource instance.
type change struct {
	prior, planned cty.Value
	forcing        []string // the paths that it says need a replacement
	legacy         bool     // planned by the older SDK
}

// plan asks for the change from a prior state, null for none, to a configuration.
func (p *Provider) plan(r *resource, prior, config cty.Value) (*change, error) {
	ty := r.root.Type
	before, err1 := dynamicValue(prior, ty)
	proposed, err2 := dynamicValue(r.root.propose(prior, config), ty)
	configured, err3 := dynamicValue(config, ty)
	if err := errors.Join(err1, err2, err3); err != nil {
		return nil, err
	}
	resp, err := p.ask("PlanResourceChange", message{}.with(1, []byte(r.name)).with(2, before).with(3, proposed).with(4, configured))
	if err := cmp.Or(err, joined(resp.complaints(4))); err != nil {
		return nil, err
	}
	c := &change{prior: prior, legacy: resp.integer(5) != 0}
	for _, path := range resp.all(2) {
		c.forcing = append(c.forcing, path.path())
	}
	c.planned, err = msgpack.Unmarshal(resp.get(1).get(1), ty)
	return c, err
}

func dynamicValue(v cty.Value, ty cty.Type) (message, error) {
	packed, err := msgpack.Marshal(v, ty)
	return message{}.with(1, packed), err
}

func joined(list []complaint) error {
	if len(list) == 0 {
		return nil
	}
	// All are kept, so that every field which they name can be set aside at once.
	all := list[0]
	for _, c := range list[1:] {
		all.path, all.text = all.path+" "+c.path, all.text+"; "+c.text
	}
	return all
}
