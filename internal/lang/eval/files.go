package eval

import (
	"crypto/md5"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/base64"
	"encoding/hex"
	"errors"
	"hash"
	"io/fs"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/config/datafiles"
)

// maxTemplates is how deep templates may render others.
const maxTemplates = 16

// errUnread says that a file function's result is unknown, though it may not fail.
var errUnread = errors.New("not read")

// fileFunction evaluates the functions that read files or render templates.
func (f *frame) fileFunction(call *hclsyntax.FunctionCallExpr, args []cty.Value) (cty.Value, error) {
	name := config.FunctionName(call)
	want := 1
	if name == "fileset" || strings.HasPrefix(name, "template") {
		want = 2
	}
	if len(args) != want {
		return cty.NilVal, errFailed
	}
	marks := cty.ValueMarks{}
	first, err := primitive(args[0], cty.String, marks)
	if err != nil {
		return first, err
	}
	var v cty.Value
	picksNothing := !first.IsKnown() && name != "templatestring" && name != "fileset" && f.isNoFile(first, call)
	switch {
	case picksNothing && name == "fileexists":
		v = cty.False
	case picksNothing:
		err = fs.ErrNotExist
	case !first.IsKnown() || f.scope.ev.Files == nil && name != "templatestring":
		err = errUnread
	case name == "templatestring":
		v, err = f.render(first, args[1])
	case name == "fileset":
		v, err = f.scope.ev.fileset(first.AsString(), args[1], marks)
	case name == "templatefile":
		if v, err = f.scope.ev.read("file", first.AsString()); err == nil {
			v, err = f.render(v, args[1])
		}
	default:
		v, err = f.scope.ev.read(name, first.AsString())
	}
	if f.scope.ev.mayBeUncommitted(name, first, v, err) {
		err = errUnread
	}
	switch {
	case errors.Is(err, errFailed) || errors.Is(err, errBudget):
		return v, err
	case errors.Is(err, fs.ErrNotExist):
		return v, rejection("there is no such file")
	case err != nil: // Terraform may read what we cannot, or must not
		v = f.scope.ev.blockedCall(cty.DynamicPseudoType, name, append(args, f.mayReadEdited(call))...).WithMarks(marksOf(args...))
	}
	if name != "templatestring" {
		delete(marks, machine) // a file's content is the same wherever it lies
	}
	return v.WithMarks(marks), nil
}

// mayBeUncommitted reports whether a cautious evaluator has found no file where a
// real plan may find one. It does not doubt a file that the change deletes.
func (ev *Evaluator) mayBeUncommitted(function string, name, result cty.Value, err error) bool {
	if !ev.Cautious {
		return false
	}
	findsNone := errors.Is(err, fs.ErrNotExist) || err == nil && (function == "fileset" || function == "fileexists" && result.False())
	return findsNone && !slices.Contains(ev.EditedFiles, path.Join(ev.Files.Root, ev.Files.Clean(name.AsString())))
}

// mayReadEdited returns the operand that tells a call which was not evaluated from the base's.
func (f *frame) mayReadEdited(call config.Expr) cty.Value {
	ev := f.scope.ev
	if len(ev.EditedFiles) == 0 {
		return cty.False
	}
	ev.situated++
	return cty.BoolVal(ev.MayRead == nil || ev.MayRead(f.scope.tree, call, ev.EditedFiles))
}

var digests = map[string]func() hash.Hash{"md5": md5.New, "sha1": sha1.New, "sha256": sha256.New, "sha512": sha512.New}

func (ev *Evaluator) read(function, name string) (cty.Value, error) {
	if function == "fileexists" {
		exists, err := ev.Files.Exists(name)
		return cty.BoolVal(exists), err
	}
	data, err := ev.Files.Read(name)
	if err == nil {
		err = ev.spend(len(data) / 64)
	}
	if err != nil {
		return cty.NilVal, err
	}
	rest, inBase64 := strings.CutPrefix(strings.TrimPrefix(function, "file"), "base64")
	if digest := digests[rest]; digest != nil {
		h := digest()
		h.Write(data)
		data = h.Sum(nil)
	} else if rest != "" {
		return cty.NilVal, errUnread
	}
	switch {
	case inBase64:
		return cty.StringVal(base64.StdEncoding.EncodeToString(data)), nil
	case rest != "":
		return cty.StringVal(hex.EncodeToString(data)), nil
	case !utf8.Valid(data):
		return cty.NilVal, errFailed
	}
	return cty.StringVal(string(data)), nil
}

func (ev *Evaluator) fileset(dir string, arg cty.Value, marks cty.ValueMarks) (cty.Value, error) {
	pattern, err := primitive(arg, cty.String, marks)
	if err != nil {
		return pattern, err
	} else if !pattern.IsKnown() {
		return pattern, errUnread
	}
	names, err := ev.Files.Glob(datafiles.Escape(dir) + "/" + pattern.AsString())
	if err != nil || len(names) == 0 {
		return cty.SetValEmpty(cty.String), err
	}
	var set []cty.Value
	for _, name := range names {
		set = append(set, cty.StringVal(ev.Files.Rel(dir, name)))
	}
	return cty.SetVal(set), ev.spend(len(set))
}

func (f *frame) render(template, variables cty.Value) (cty.Value, error) {
	variables, marks := variables.Unmark()
	if !variables.IsKnown() {
		return cty.NilVal, errUnread
	}
	if ty := variables.Type(); variables.IsNull() || !ty.IsObjectType() && !ty.IsMapType() {
		return cty.NilVal, errFailed
	}
	if err := f.scope.ev.spend(variables.LengthInt()); err != nil || f.templates >= maxTemplates {
		return cty.NilVal, errBudget
	}
	e, err := f.parsed(template.AsString())
	if err != nil {
		return cty.NilVal, err
	}
	inner := &frame{scope: f.scope, templates: f.templates + 1, loops: f.loops}
	for name, value := range variables.Elements() {
		inner = inner.binding(name.AsString(), value)
	}
	v, err := inner.eval(e)
	if err != nil {
		return v, err
	}
	return v.WithMarks(marks), nil
}

// parsed returns a template, and charges for parsing it the first time.
func (f *frame) parsed(text string) (config.Expr, error) {
	ev := f.scope.ev
	if e, found := ev.templates[text]; found {
		return e, ev.spend(len(text) / 64)
	}
	if err := ev.spend(len(text)); err != nil {
		return nil, err
	}
	e, err := f.module().Template(text, "", hcl.InitialPos)
	if _, invalid := errors.AsType[hcl.Diagnostics](err); invalid {
		return nil, errFailed
	} else if err != nil {
		return nil, errBudget
	}
	put(&ev.templates, text, e)
	return e, nil
}
