package suggest

import (
	"cmp"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
)

// gitlabKeywords lists the keys of a pipeline that are no jobs.
var gitlabKeywords = strings.Fields("default include stages variables workflow image services cache before_script after_script spec")

// gitlab returns the runs of GitLab's pipeline, and of the local files that it includes.
func (p *pipelines) gitlab() (runs []run) {
	jobs := map[string]node{}
	global := map[string]value{}
	var rules []node
	runsTerraform := false
	names := p.files(".gitlab-ci.{yml,yaml}")
	for i := 0; i < len(names); i++ {
		pipeline, mentions := p.read(names[i])
		runsTerraform = runsTerraform || mentions
		jobs = merged(maps.Collect(pipeline.members()), jobs)
		global = merged(gitlabVariables(pipeline.get("variables")), global)
		rules = append(rules, pipeline.get("workflow", "rules").items()...)
		for _, include := range pipeline.get("include").items() {
			local := strings.TrimPrefix(cmp.Or(include.get("local"), include).text(), "/")
			for _, name := range p.files(path.Clean(local)) {
				if !slices.Contains(names, name) {
					names = append(names, name)
				}
			}
		}
	}
	maps.DeleteFunc(jobs, func(name string, _ node) bool { return slices.Contains(gitlabKeywords, name) })
	for _, global := range withRules(global, rules) {
		before := len(runs)
		for _, name := range slices.Sorted(maps.Keys(jobs)) {
			if !strings.HasPrefix(name, ".") {
				runs = append(runs, p.gitlabRuns(lineage(jobs, jobs[name]), global)...)
			}
		}
		if len(runs) == before { // its jobs come from a template
			runs = append(runs, p.gitlabRuns(nil, global)...)
		}
	}
	for i := range runs {
		runs[i].runsTerraform = runsTerraform
	}
	return runs
}

// lineage returns a job and all that it extends, those that win first.
func lineage(jobs map[string]node, job node) []node {
	all := []node{job}
	for i := 0; i < len(all); i++ {
		for _, name := range slices.Backward(all[i].get("extends").items()) {
			if parent, ok := jobs[name.text()]; ok && !slices.Contains(all, parent) {
				all = append(all, parent)
			}
		}
	}
	return all
}

func (p *pipelines) gitlabRuns(lineage []node, variables map[string]value) (runs []run) {
	var matrix, rules, before, script node
	for _, job := range slices.Backward(lineage) {
		variables = merged(variables, gitlabVariables(job.get("variables")))
		matrix = cmp.Or(job.get("parallel", "matrix"), matrix)
		rules = cmp.Or(job.get("rules"), rules)
		before = cmp.Or(job.get("before_script"), before)
		script = cmp.Or(job.get("script"), script)
	}
	var rows []row
	for _, entry := range matrix.items() {
		rows = append(rows, combinations(entry)...)
	}
	if rows == nil {
		rows = []row{nil}
	}
	for _, variables := range withRules(variables, rules.items()) {
		for _, r := range rows[:min(len(rows), maxRows)] {
			written := maps.Clone(variables)
			for name, item := range r {
				written[name] = item.value()
			}
			values := map[string]value{}
			for name, v := range written {
				values[name] = gitlabExpand(v, written, 3)
			}
			for _, line := range slices.Concat(before.items(), script.items()) {
				if selected := selectedWorkspace(gitlabExpand(line.value(), values, 1)); selected.text != "" {
					values[workspace] = selected
				}
			}
			runs = append(runs, run{values: values, dirs: p.workDir(values["TF_ROOT"].text)})
		}
	}
	return runs
}

// withRules returns some variables as each of some rules leaves them.
func withRules(variables map[string]value, rules []node) (all []map[string]value) {
	isPlain := len(rules) == 0
	for _, rule := range rules {
		if own := gitlabVariables(rule.get("variables")); len(own) > 0 {
			all = append(all, merged(variables, own))
		} else if rule.get("when").text() != "never" {
			isPlain = true
		}
	}
	if isPlain {
		all = append(all, variables)
	}
	return all
}

func gitlabVariables(mapping node) map[string]value {
	variables := map[string]value{}
	for name, member := range mapping.members() {
		variables[name] = cmp.Or(member.get("value"), member).value()
	}
	return variables
}

var gitlabReference = regexp.MustCompile(`\$\{(\w+)\}|\$(\w+)|\$(\[\[).*?\]\]`)

func gitlabExpand(v value, variables map[string]value, depth int) value {
	return substitute(v, gitlabReference, func(name string) value {
		if name == "CI_PROJECT_DIR" {
			return value{".", v.at}
		} else if depth == 0 || len(variables[name].text) > maxValue {
			return value{}
		}
		return gitlabExpand(variables[name], variables, depth-1)
	})
}
