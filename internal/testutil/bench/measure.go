package main

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"text/tabwriter"
	"time"
)

// A job is a command to time. Its output is discarded.
type job struct {
	name string
	args []string
}

// A usage is what a job took.
type usage struct {
	name                           string
	seconds, cpuSeconds, megabytes float64
}

func (j job) run() (usage, error) {
	cmd := exec.Command(j.args[0], j.args[1:]...)
	// Each job runs with its own setting of the collector, whatever the compiler was given.
	cmd.Env = append(os.Environ(), "GOGC=", "GOMEMLIMIT=")
	start := time.Now()
	err := cmd.Run()
	// For refgraph, status 1 is still an answer.
	hasAnswered := err == nil || cmd.ProcessState.ExitCode() == 1 && j.args[0] != "tofu"
	if !hasAnswered {
		return usage{}, fmt.Errorf("%s: %w", j.name, err)
	}
	state := cmd.ProcessState
	return usage{j.name, time.Since(start).Seconds(), (state.UserTime() + state.SystemTime()).Seconds(), peakMegabytes(state)}, nil
}

// A sample holds one job's runs.
type sample []usage

func (s *sample) add(j job) error {
	used, err := j.run()
	*s = append(*s, used)
	return err
}

func (s sample) median() usage {
	of := func(figure func(usage) float64) float64 {
		var all []float64
		for _, used := range s {
			all = append(all, figure(used))
		}
		slices.Sort(all)
		return all[len(all)/2]
	}
	return usage{
		name:       s[0].name,
		seconds:    of(func(u usage) float64 { return u.seconds }),
		cpuSeconds: of(func(u usage) float64 { return u.cpuSeconds }),
		megabytes:  of(func(u usage) float64 { return u.megabytes }),
	}
}

// A row sets some work against another.
type row struct{ work, against usage }

// measure runs the two jobs of each pair in turn, so that both meet the same noise.
func measure(pairs [][2]job, runs int) (rows []row, err error) {
	for _, pair := range pairs {
		var samples [2]sample
		for i := range 2 * runs {
			if err := samples[i%2].add(pair[i%2]); err != nil {
				return nil, err
			}
		}
		rows = append(rows, row{samples[0].median(), samples[1].median()})
	}
	return rows, nil
}

func report(w io.Writer, rows []row) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "work\ts\tCPU s\tMB\tagainst\ts\tCPU s\tMB\ttime ratio\tCPU ratio\tmemory ratio")
	for _, r := range rows {
		for _, u := range []usage{r.work, r.against} {
			fmt.Fprintf(table, "%s\t%.3f\t%.2f\t%.0f\t", u.name, u.seconds, u.cpuSeconds, u.megabytes)
		}
		fmt.Fprintf(table, "%.1f\t%.1f\t%.1f\n", r.work.seconds/r.against.seconds, r.work.cpuSeconds/r.against.cpuSeconds, r.work.megabytes/r.against.megabytes)
	}
	return table.Flush()
}
