package terragrunt

import (
	"fmt"
	"io/fs"
	"reflect"
	"sync"
	"sync/atomic"

	"github.com/refgraph/refgraph/internal/config"
)

// A change leaves most units alone, and reading one is most of what it costs to find that out.
// So a unit notes each question that it asks of its repository. Where another revision
// answers them all alike, it has the same root, which need not be made a second time.

// A question names something that a unit asks, such as the content of a file.
type question struct{ what, of string }

// An inquiry holds a unit's questions, each with the way to its answer in any revision.
// A nil one notes nothing.
type inquiry struct {
	mutex sync.Mutex
	asked map[question]func(*Repository) any
	// isMomentary says that the unit has asked for the time or for chance, which no two runs answer alike.
	isMomentary atomic.Bool
	// wantsPackage says that it has a remote source.
	wantsPackage atomic.Bool
}

func (i *inquiry) note(q question, answer func(*Repository) any) {
	if i == nil {
		return
	}
	i.mutex.Lock()
	defer i.mutex.Unlock()
	i.asked[q] = answer
}

func (i *inquiry) noteMoment() {
	if i != nil {
		i.isMomentary.Store(true)
	}
}

func (i *inquiry) notePackage() {
	if i != nil {
		i.wantsPackage.Store(true)
	}
}

// ask is how a unit learns what its repository knows beyond single files. The answer must depend on nothing but q.
func ask[T any](u *Unit, q question, answer func(*Repository) T) T {
	u.options.inquiry.note(q, func(r *Repository) any { return answer(r) })
	return answer(u.repository)
}

// SharedRoot is [Repository.Read] and [Unit.Root], for a root that [Root.In] can hand to another revision.
func (r *Repository) SharedRoot(dir string, options Options) (*Root, error) {
	options.inquiry = &inquiry{asked: map[question]func(*Repository) any{}}
	return r.Read(dir, options).Root()
}

// In returns the root that the unit has in another revision under the same options,
// if it is certainly the same one. The root must come from [Repository.SharedRoot].
func (r *Root) In(other *Repository) (*Root, bool) {
	r.givenOnce() // which asks the last questions
	i := r.unit.options.inquiry
	if i.isMomentary.Load() {
		return nil, false
	}
	i.mutex.Lock()
	defer i.mutex.Unlock()
	for q, answer := range i.asked {
		agrees := other.agreements.Get(agreement{r.repository, q}, func() bool { return reflect.DeepEqual(answer(r.repository), answer(other)) })
		if !agrees {
			return nil, false
		}
	}
	same := *r
	same.repository = other
	return &same, true
}

// WantsPackage reports whether the unit has a remote source. The root must come from [Repository.SharedRoot].
func (r *Root) WantsPackage() bool { return r.unit.options.inquiry.wantsPackage.Load() }

// With returns a root that wants no package as it is with other packages, which then supply only the modules that it calls.
func (r *Root) With(packages config.Packages) *Root {
	same := *r
	same.packages = packages
	return &same
}

// An agreement is a question to a repository and to another, which many units may share.
type agreement struct {
	with *Repository
	question
}

// A witness is a repository's files as a unit sees them, which notes what the unit reads.
type witness struct {
	files fs.FS
	*inquiry
}

// saw notes an operation on a name. Its outcome is what a reader can tell from it.
func (w witness) saw(operation, name string, outcome func(config.Source) (any, error)) {
	w.note(question{operation, name}, func(r *Repository) any {
		result, err := outcome(r.Loader.Source)
		return [2]any{result, fmt.Sprint(err)}
	})
}

func (w witness) Open(name string) (fs.File, error) {
	w.sawContent(name)
	w.sawEntries(name)
	return w.files.Open(name)
}

func (w witness) ReadFile(name string) ([]byte, error) {
	w.sawContent(name)
	return fs.ReadFile(w.files, name)
}

func (w witness) ReadDir(name string) ([]fs.DirEntry, error) {
	w.sawEntries(name)
	return fs.ReadDir(w.files, name)
}

func (w witness) ReadLink(name string) (string, error) {
	w.saw("link", name, func(s config.Source) (any, error) { return fs.ReadLink(s.FS, name) })
	return fs.ReadLink(w.files, name)
}

func (w witness) Stat(name string) (fs.FileInfo, error) {
	w.saw("stat", name, func(s config.Source) (any, error) {
		info, err := fs.Stat(s.FS, name)
		if err != nil {
			return nil, err
		}
		isTooLarge := info.Mode().IsRegular() && info.Size() > config.MaxFileSize
		return [2]any{info.Mode().Type(), isTooLarge}, nil
	})
	return fs.Stat(w.files, name)
}

func (w witness) Lstat(name string) (fs.FileInfo, error) {
	w.saw("lstat", name, func(s config.Source) (any, error) {
		info, err := fs.Lstat(s.FS, name)
		if err != nil {
			return nil, err
		}
		return info.Mode().Type(), nil
	})
	return fs.Lstat(w.files, name)
}

func (w witness) sawContent(name string) {
	w.saw("content", name, func(s config.Source) (any, error) { return s.ReadFile(name) })
}

func (w witness) sawEntries(name string) {
	w.saw("entries", name, func(s config.Source) (any, error) {
		entries, err := fs.ReadDir(s.FS, name)
		types := map[string]fs.FileMode{}
		for _, e := range entries {
			types[e.Name()] = e.Type()
		}
		return types, err
	})
}
