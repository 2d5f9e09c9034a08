package compare

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode"
)

// Method says what the independent observations are.
type Method string

// The methods.
const (
	// Paired takes the change of each task that both sides have.
	Paired Method = "paired"
	// Unpaired takes the tasks of each side as a sample.
	Unpaired Method = "unpaired"
	// Attempts takes the runs of each side as a sample, since they are all of one task.
	Attempts Method = "attempts"
)

// Design is how the runs of two sides are set against each other.
type Design struct {
	Method Method
	// Pairs holds the tasks that both sides have, and Unpaired the runs of all others.
	Pairs    []*Task
	Unpaired []*Run

	// base and head hold the runs of each observation. With Paired, those at one index are a pair.
	base, head [][]*Run
}

// Task is the attempts at one task.
type Task struct {
	// Name holds no recorded text, and By says what it was taken from.
	Name, By   string
	Base, Head []*Run
}

// Repeated reports whether any task that is compared was attempted more than once on a side.
func (d *Design) Repeated() bool {
	return slices.ContainsFunc(slices.Concat(d.base, d.head), func(runs []*Run) bool { return len(runs) > 1 })
}

// taskKey is one way to tell a run's task. It gives "" where it cannot.
type taskKey struct {
	name string
	of   func(*Run) string
}

// An instance goes before a path, since the folders of its attempts would otherwise pair as tasks of their own.
var (
	byInstance = taskKey{"bench instance", instanceOf}
	byPath     = taskKey{"path", pathOf}
	byTrial    = taskKey{"Harbor trial", trialOf}
	byPrompt   = taskKey{"first prompt", promptOf}
)

func instanceOf(run *Run) string {
	if run.Root.Study == nil {
		return ""
	}
	return run.Root.Study.Instance
}

func pathOf(run *Run) string {
	if run.sharesFile {
		return ""
	}
	return strings.TrimSuffix(strings.TrimSuffix(run.Root.Pos.File, ".zst"), ".gz")
}

// trialOf finds the innermost folder that is named as Harbor names a trial: the task, two underscores and seven random characters.
func trialOf(run *Run) string {
	const random = 7
	foreign := func(r rune) bool { return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	for _, folder := range slices.Backward(strings.Split(path.Dir(run.Root.Pos.File), "/")) {
		if cut := len(folder) - random; cut > len("__") && strings.HasSuffix(folder[:cut], "__") && !strings.ContainsFunc(folder[cut:], foreign) {
			return folder[:cut-len("__")]
		}
	}
	return ""
}

func promptOf(run *Run) string {
	for _, turn := range run.Root.Turns {
		if turn.Prompt != 0 {
			return fmt.Sprintf("prompt-%016x", turn.Prompt)
		}
	}
	return ""
}

func designOf(base, head []*Run, unpaired bool) (d Design) {
	if !unpaired {
		for _, key := range []taskKey{byInstance, byPath, byTrial, byPrompt} {
			base, head = d.pair(key, base, head)
		}
	}
	d.Unpaired = slices.Concat(base, head)
	if len(d.Pairs) == 0 {
		d.Method, d.base, d.head = Unpaired, byTask(base), byTask(head)
	} else {
		d.Method = Paired
		for _, task := range d.Pairs {
			d.base, d.head = append(d.base, task.Base), append(d.head, task.Head)
		}
	}
	if len(d.base) == 1 && len(d.head) == 1 && d.Repeated() {
		d.Method, d.base, d.head = Attempts, slices.Collect(slices.Chunk(d.base[0], 1)), slices.Collect(slices.Chunk(d.head[0], 1))
	}
	return d
}

// pair adds the tasks that the key finds on both sides, and returns the other runs.
func (d *Design) pair(key taskKey, base, head []*Run) (baseLeft, headLeft []*Run) {
	offered, tasks := map[string][]*Run{}, map[string]*Task{}
	for _, run := range head {
		if name := key.of(run); name != "" {
			offered[name] = append(offered[name], run)
		}
	}
	for _, run := range base {
		name := key.of(run)
		if offered[name] == nil {
			baseLeft = append(baseLeft, run)
			continue
		}
		if tasks[name] == nil {
			tasks[name] = &Task{Name: name, By: key.name, Head: offered[name]}
			d.Pairs = append(d.Pairs, tasks[name])
		}
		tasks[name].Base = append(tasks[name].Base, run)
	}
	return baseLeft, slices.DeleteFunc(slices.Clone(head), func(run *Run) bool { return tasks[key.of(run)] != nil })
}

// byTask puts the attempts at each task together. A run whose task nothing tells is taken as a task of its own.
func byTask(runs []*Run) (tasks [][]*Run) {
	index := map[string]int{}
	for _, run := range runs {
		name := cmp.Or(instanceOf(run), trialOf(run), promptOf(run))
		if i, seen := index[name]; seen && name != "" {
			tasks[i] = append(tasks[i], run)
		} else {
			index[name], tasks = len(tasks), append(tasks, []*Run{run})
		}
	}
	return tasks
}
