package input

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"codex-assay/loaders/trace"
)

// Listing is the files below the paths that a user gave.
type Listing struct {
	// Files is sorted by name.
	Files []*File
	// Roots holds each path as messages show it.
	Roots []string
	// Findings reports what could not be listed.
	Findings []trace.Finding

	// Covered marks each path that leads to files which an earlier path has listed.
	Covered []bool

	seen map[string]int
}

// Find lists the files below the paths. With none it lists the Codex homes. The path "-" is stdin.
func Find(paths []string, stdin io.Reader) (*Listing, error) {
	listing := &Listing{seen: map[string]int{}}
	homes := len(paths) == 0
	if homes {
		paths = codexHomes()
	}
	labels := labelsOf(paths)
	listing.Covered = make([]bool, len(paths))
	for i, given := range paths {
		listing.Roots = append(listing.Roots, trace.ShowPath(given))
		if given == "-" {
			if listing.first(given, i) {
				listing.Files = append(listing.Files, &File{Root: ".", Relative: "stdin", Name: "stdin", Given: i, stream: &stream{Reader: stdin}})
			}
			continue
		}
		if err := listing.add(given, i, labels[i], homes); err != nil {
			return nil, err
		}
	}
	slices.SortFunc(listing.Files, func(a, b *File) int { return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.Path, b.Path)) })
	return listing, nil
}

func codexHomes() (homes []string) {
	for home := range strings.SplitSeq(os.Getenv("CODEX_HOME"), ",") {
		if home = strings.TrimSpace(home); home != "" {
			homes = append(homes, home)
		}
	}
	if len(homes) == 0 {
		user, _ := os.UserHomeDir() // without one, the message says that .codex does not exist
		homes = []string{filepath.Join(user, ".codex")}
	}
	return homes
}

// labelsOf returns what tells the paths apart in output: their last element, numbered where those are the same.
func labelsOf(paths []string) []string {
	labels := make([]string, len(paths))
	sorted, used := slices.Compact(slices.Sorted(slices.Values(paths))), map[string]int{}
	byPath := map[string]string{}
	for _, given := range sorted {
		label := filepath.Base(given)
		if used[label]++; used[label] > 1 {
			label = strconv.Itoa(used[label]) + "~" + label
		}
		byPath[given] = label
	}
	for i, given := range paths {
		if len(sorted) > 1 {
			labels[i] = byPath[given]
		}
	}
	return labels
}

func (l *Listing) add(given string, index int, label string, home bool) error {
	info, err := os.Stat(given)
	switch {
	case errors.Is(err, fs.ErrNotExist) && home:
		return fmt.Errorf("the Codex home %s does not exist; give a path, or set CODEX_HOME", trace.ShowPath(given))
	case errors.Is(err, fs.ErrNotExist):
		return fmt.Errorf("%s does not exist; a path is a file, a folder or - for stdin", trace.ShowPath(given))
	case err != nil:
		return fmt.Errorf("%s: %s", trace.ShowPath(given), Cause(err))
	case !info.IsDir() && leadsToCredential(given):
		return fmt.Errorf("%s is named as a credential file is, and those are never opened", trace.ShowPath(given))
	}
	resolved := resolve(given)
	if info.IsDir() {
		w := walker{Listing: l, root: given, label: label, given: index}
		w.folder(filepath.Clean(given), resolved, "", home)
		return nil
	}
	file := &File{Path: given, Root: filepath.Dir(given), Relative: filepath.Base(given), Given: index}
	if file.Name = cmp.Or(label, file.Relative); !info.Mode().IsRegular() {
		// A pipe that the user names, such as <(zcat run.gz), is read like stdin.
		opened, err := os.Open(given)
		if err != nil {
			return fmt.Errorf("%s: %s", trace.ShowPath(given), Cause(err))
		}
		file.stream = &stream{Reader: opened}
	}
	if l.first(resolved, index) {
		l.Files = append(l.Files, file)
	}
	return nil
}

func resolve(given string) string {
	if resolved, err := filepath.EvalSymlinks(given); err == nil {
		given = resolved
	}
	if absolute, err := filepath.Abs(given); err == nil {
		return absolute
	}
	return given
}

// first reports whether this is the first visit. That ends loops of links, and overlaps of paths.
func (l *Listing) first(resolved string, given int) bool {
	before, seen := l.seen[resolved]
	l.seen[resolved], l.Covered[given] = given, l.Covered[given] || seen && before != given
	return !seen
}

type walker struct {
	*Listing
	root, label string
	given       int
}

func (w *walker) folder(dir, resolved, relative string, home bool) {
	if !w.first(resolved, w.given) {
		return
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		w.unread(relative, err)
	}
	has := func(name string) bool {
		_, found := slices.BinarySearchFunc(entries, name, func(e fs.DirEntry, name string) int { return cmp.Compare(e.Name(), name) })
		return found
	}
	home = home || filepath.Base(resolved) == ".codex" || filepath.Base(dir) == ".codex" || has("auth.json")
	benchRun := has("manifest.json") && has("record.json")
	for _, entry := range entries {
		switch name := entry.Name(); {
		case home && name != "sessions" && name != "archived_sessions":
		case name == ".git" || name == "node_modules" || benchRun && name == "workspace" || IsScratch(name):
		case strings.HasPrefix(name, "._"): // macOS keeps a file's attributes under this name in archives and on shared drives
		default:
			w.entry(below(dir, name), below(resolved, name), strings.TrimPrefix(relative+"/"+name, "/"), entry.Type())
		}
	}
}

// below is filepath.Join without the cleaning, which is most of the cost of listing a file.
func below(dir, name string) string {
	return strings.TrimSuffix(dir, string(filepath.Separator)) + string(filepath.Separator) + name
}

func (w *walker) entry(at, resolved, relative string, mode fs.FileMode) {
	if mode&fs.ModeSymlink != 0 {
		info, err := os.Stat(at)
		if err != nil {
			if !IsCredential(relative) {
				w.unreadable(relative, err)
			}
			return
		}
		if mode, resolved = info.Mode(), resolve(at); !mode.IsDir() && IsCredential(resolved) {
			return
		}
	}
	switch {
	case mode.IsDir():
		w.folder(at, resolved, relative, false)
	case IsCredential(relative):
	case !mode.IsRegular():
		w.unreadable(relative, errors.New("it is a pipe or a device, not a file"))
	case w.first(resolved, w.given):
		w.Files = append(w.Files, &File{Path: at, Root: w.root, Relative: relative, Name: w.at(relative).File, Given: w.given})
	}
}

// unreadable reports an entry that cannot be opened at all. Only its name can show whether it may be an artifact.
func (w *walker) unreadable(relative string, err error) {
	lostFolder := path.Ext(relative) == "" && (errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrPermission))
	if MayBeArtifact(relative) || lostFolder || strings.HasSuffix(relative, "sessions") {
		w.unread(relative, err)
		return
	}
	w.Findings = append(w.Findings, trace.Found(trace.PassedOver, w.at(relative), "this was passed over: "+Cause(err)))
}

func (w *walker) unread(relative string, err error) {
	w.Findings = append(w.Findings, trace.Found(trace.UnreadFile, w.at(relative), "this could not be read: "+Cause(err)))
}

func (w *walker) at(relative string) trace.Pos {
	if w.label != "" {
		relative = path.Join(w.label, relative)
	}
	return trace.Pos{File: cmp.Or(relative, "."), Line: 1}
}
