package suggest

import (
	"cmp"
	"path"

	"github.com/refgraph/refgraph/internal/repo/roots"
)

// atlantis returns a run for each project of Atlantis.
func (p *pipelines) atlantis() (runs []run) {
	for _, name := range p.files("atlantis.{yaml,yml}") {
		file, _ := p.read(name)
		for _, project := range file.get("projects").items() {
			dir := project.get("dir").value()
			if dir.text == "" {
				continue
			}
			values := map[string]value{workspace: {roots.DefaultEnvironment, dir.at}}
			if named := project.get("workspace").value(); named.text != "" {
				values[workspace] = named
			}
			values["WORKSPACE"] = values[workspace] // which Atlantis sets for its commands
			workflow := cmp.Or(project.get("workflow").text(), "default")
			for _, step := range file.get("workflows", workflow, "plan", "steps").items() {
				if variable := step.get("env", "name").text(); variable != "" {
					values[variable] = step.get("env", "value").value()
				}
			}
			runs = append(runs, run{values: values, dirs: []string{path.Join(p.Top, dir.text)}, isProject: true, runsTerraform: true})
		}
	}
	return runs
}
