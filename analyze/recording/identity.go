package recording

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"codex-assay/analyze/facts"
	"codex-assay/loaders/trace"
)

func (r *recorder) Identify(identity trace.Identity) {
	thread := r.thread
	thread.ID, thread.Parent = cmp.Or(thread.ID, trace.Name(identity.ID)), cmp.Or(thread.Parent, trace.Name(identity.Parent))
	thread.Version, thread.Guardian = cmp.Or(thread.Version, trace.Name(identity.Version)), thread.Guardian || identity.Guardian
	thread.Kind, thread.History = cmp.Or(thread.Kind, identity.Kind), cmp.Or(identity.History, thread.History)
	thread.Format, r.file = cmp.Or(identity.Format, thread.Format), cmp.Or(identity.File, r.file)
	if identity.Study != nil && thread.Study == nil {
		study := *identity.Study
		for _, name := range []*string{&study.Campaign, &study.Run, &study.Instance, &study.Repo, &study.Cohort, &study.Mode, &study.TaskClass} {
			*name = trace.Name(*name)
		}
		thread.Study = &study
	}
}

// projectOf names a project by its folder. A home folder would name a person.
func projectOf(directory string) string {
	parts := strings.FieldsFunc(strings.TrimPrefix(directory, "file:"), func(r rune) bool { return r == '/' || r == '\\' })
	switch n := len(parts); {
	case n == 0:
		return "/"
	case n == 1 && parts[0] == "root", n >= 2 && n <= 4 && slices.Contains([]string{"home", "users"}, strings.ToLower(parts[n-2])):
		return "~"
	default:
		return trace.Name(parts[n-1])
	}
}

// anonymousID is the same for copies of a recording. Without usage, nothing but its place tells it from another.
func anonymousID(thread *facts.Thread) string {
	var content []byte
	for turn, request := range thread.Requests() {
		content = fmt.Append(content, turn.Prompt, request.Usage, request.Time)
	}
	if content == nil {
		content = []byte(thread.Pos.String())
	}
	return fmt.Sprintf("unnamed-%016x", xxhash.Sum64(content))
}
