package suggest

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/refgraph/refgraph/internal/lang/partial"
)

// github returns the runs of GitHub's workflows.
func (p *pipelines) github() (runs []run) {
	for _, name := range p.files(".github/workflows/*.{yml,yaml}") {
		workflow, runsTerraform := p.read(name)
		top := githubJob{}.with(workflow.get("env"))
		found := []run{{values: top.env}}
		if workflow.get("jobs").yaml != nil {
			found = nil
		}
		for _, job := range workflow.get("jobs").members() {
			for _, row := range githubRows(job.get("strategy", "matrix")) {
				found = append(found, p.githubRuns(workflow, job, githubJob{row, top.env}.with(job.get("env")))...)
			}
		}
		for _, r := range found {
			r.runsTerraform = runsTerraform
			runs = append(runs, r)
		}
	}
	return runs
}

// githubRuns returns one for a job, and one for each step that sets more.
func (p *pipelines) githubRuns(workflow, job node, in githubJob) (runs []run) {
	const key = "working-directory"
	usual := cmp.Or(job.get("defaults", "run", key), workflow.get("defaults", "run", key))
	var dirs []string
	runsAnywhere := false
	for _, step := range job.get("steps").items() {
		inStep := in.with(step.get("env"))
		command := inStep.expand(step.get("run").value())
		own := p.workDir(inStep.expand(cmp.Or(step.get(key), usual).value()).text)
		runsAnywhere = runsAnywhere || own == nil && plansOrApplies.MatchString(step.get("run").text())
		dirs = append(dirs, own...)
		if selected := selectedWorkspace(command); selected.text != "" {
			inStep.env[workspace] = selected
		}
		if !maps.Equal(inStep.env, in.env) {
			runs = append(runs, run{values: inStep.env, dirs: own})
		}
	}
	if runsAnywhere {
		dirs = nil
	}
	return append(runs, run{values: in.env, dirs: dirs})
}

var (
	plansOrApplies  = regexp.MustCompile(`\b(terraform|tofu|terragrunt)\b.*\b(plan|apply)\b`)
	selectWorkspace = regexp.MustCompile(`(?m)\bworkspace +(?:select|new) +(?:-\S+ +)*["']?([\w.-]+)["']?(?:\s|;|$)`)
)

// selectedWorkspace returns the one that a script selects by name, or zero.
func selectedWorkspace(script value) value {
	match := selectWorkspace.FindStringSubmatch(script.text)
	if match == nil || strings.HasPrefix(match[1], "-") {
		return value{}
	}
	return value{match[1], script.at}
}

// githubRows returns the combinations of a matrix, with its exclude and include.
func githubRows(matrix node) []row {
	agrees := func(r row, entry node, axes row) bool {
		for name, member := range entry.members() {
			if _, isAxis := axes[name]; isAxis && r[name].text() != member.text() {
				return false
			}
		}
		return true
	}
	rows := combinations(matrix, "include", "exclude")
	if len(rows) == 0 {
		return nil
	}
	axes := rows[0]
	for _, entry := range matrix.get("exclude").items() {
		rows = slices.DeleteFunc(rows, func(r row) bool { return entry.text() == "" && agrees(r, entry, axes) })
	}
	var added []row
	for _, entry := range matrix.get("include").items() {
		fits := false
		for i, r := range rows {
			if len(axes) > 0 && agrees(r, entry, axes) {
				rows[i] = merged(r, maps.Collect(entry.members()))
				fits = true
			}
		}
		if !fits && len(added) < maxRows {
			added = append(added, maps.Collect(entry.members()))
		}
	}
	if len(axes) == 0 && len(added) > 0 {
		return added
	}
	return append(rows, added...)
}

// A githubJob is what the expressions in one job can read.
type githubJob struct {
	matrix row
	env    map[string]value
}

// with adds a mapping of variables. One that is not literal hides what it overrides.
func (j githubJob) with(env node) githubJob {
	more := map[string]value{}
	for name, member := range env.members() {
		more[name] = j.expand(member.value())
	}
	return githubJob{j.matrix, merged(j.env, more)}
}

var githubExpression = regexp.MustCompile(`\$\{\{[\s\pZ]*(.*?)[\s\pZ]*\}\}`)

// expand fills in the literals of the matrix and of env. Any other expression becomes a hole.
func (j githubJob) expand(v value) value {
	return substitute(v, githubExpression, func(reference string) value {
		names := strings.Split(reference, ".")
		switch {
		case len(names) == 2 && names[0] == "env":
			return j.env[names[1]]
		case len(names) >= 2 && names[0] == "matrix":
			return substitute(j.matrix[names[1]].get(names[2:]...).value(), githubExpression, func(string) value { return value{} })
		}
		return value{}
	})
}

// substitute replaces the references in a value, whose names are a pattern's groups. One to
// a secret or to nothing leaves a hole. A value that is one reference takes the place of what that names.
func substitute(v value, reference *regexp.Regexp, find func(name string) value) value {
	whole := v.text
	v.text = reference.ReplaceAllStringFunc(whole, func(written string) string {
		name := strings.Join(reference.FindStringSubmatch(written)[1:], "")
		found := find(name)
		if found.text == "" || len(found.text) > maxValue || isSecretName(name) {
			return partial.Hole
		}
		if written == whole {
			v.at = found.at
		}
		return found.text
	})
	return v
}
