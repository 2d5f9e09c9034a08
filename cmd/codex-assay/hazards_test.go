//go:build linux || darwin

package main

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

// under runs the trial with a limit, given as ulimit takes it.
func (r *trial) under(limit string) *trial {
	r.Path, r.Args = "/bin/sh", append([]string{"sh", "-c", "ulimit " + limit + ` && exec "$@"`, "sh", r.Path}, r.Args[1:]...)
	return r
}

func TestUnreadableFilesDoNotPass(t *testing.T) {
	t.Parallel()
	rollout, other := sampleFile(t, shellRollout), sampleFile(t, otherRollout)
	whole := tree{"a": rollout}.usage(t).ends(0).tokens()
	run := tree{"a": rollout, "codex.txt": other, "night/b": other, "id_rsa": other, ".env": other}.report(t)
	for _, name := range []string{"codex.txt", "night", "id_rsa", ".env"} {
		succeed(t, os.Chmod(filepath.Join(run.Dir, name), 0))
		t.Cleanup(func() { succeed(t, os.Chmod(filepath.Join(run.Dir, name), 0o700)) })
	}
	if os.Getuid() == 0 {
		// Root reads everything, so nobody runs a copy of the binary.
		const nobody = 65534
		binary := contentOf(t, run.Path)
		run.Path, run.SysProcAttr = filepath.Join(t.TempDir(), "codex-assay"), &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
		syscall.ForkLock.RLock() // a child of another test would keep the copy open for writing
		err := os.WriteFile(run.Path, binary, 0o755)
		syscall.ForkLock.RUnlock()
		succeed(t, err)
		succeed(t, os.Chmod(filepath.Dir(run.Dir), 0o755))
		if err := run.Start(); err != nil {
			t.Skip("cannot run as another user: ", err)
		}
	}
	run.ends(3).counts(whole, true).finds("unread_file", "codex.txt").finds("unread_file", "night: this could not be read: permission denied")
	if count := run.get("findings.#").Int(); count != 2 {
		t.Errorf("a credential file was opened: %s", run.get("findings").Raw)
	}
}

func TestLinksAndPipesInAFolder(t *testing.T) {
	t.Parallel()
	files := tree{"runs/a": sampleFile(t, shellRollout)}
	clean, dir := files.report(t).ends(0), files.saved(t)
	for link, target := range map[string]string{"runs/up": "..", "runs/self": "self", "runs/again": "a", "libz.so": "libz.so.1"} {
		succeed(t, os.Symlink(target, filepath.Join(dir, link)))
	}
	succeed(t, syscall.Mkfifo(filepath.Join(dir, "control"), 0o600))
	newTrial(t, dir, "report", "--json", ".").ends(0).matches(clean).finds("passed_over", "control").finds("passed_over", "self")

	succeed(t, syscall.Mkfifo(filepath.Join(dir, "codex.txt"), 0o600))
	succeed(t, os.Symlink("unmounted", filepath.Join(dir, "nightly")))
	succeed(t, os.Symlink("loop.jsonl", filepath.Join(dir, "loop.jsonl")))
	newTrial(t, dir, "report", "--json", ".").ends(3).counts(clean.tokens(), true).
		finds("unread_file", "codex.txt").finds("unread_file", "nightly").finds("unread_file", "loop.jsonl")
}

func TestFilesThatChangeAfterTheyAreListed(t *testing.T) {
	t.Parallel()
	rollout, other := sampleFile(t, shellRollout), sampleFile(t, otherRollout)
	dir := tree{"runs/grows": rollout[:len(rollout)/2], "runs/vanishes": other, "runs/piped.jsonl": other}.saved(t)
	at := func(name string) string { return filepath.Join(dir, name) }
	succeed(t, syscall.Mkfifo(at("listed"), 0o600))
	succeed(t, syscall.Mkfifo(at("changed"), 0o600))
	// The run opens each pipe that it is given in turn, after it has listed the folder and before it reads.
	run := newTrial(t, dir, "report", "--json", "runs", "listed", "changed").begin()
	succeed(t, os.WriteFile(at("listed"), []byte(hookLog), 0))
	succeed(t, os.WriteFile(at("runs/grows"), rollout, 0))
	succeed(t, os.Remove(at("runs/vanishes")))
	succeed(t, os.Remove(at("runs/piped.jsonl")))
	succeed(t, syscall.Mkfifo(at("runs/piped.jsonl"), 0o600))
	succeed(t, os.WriteFile(at("changed"), []byte(hookLog), 0))
	run.ends(3).finds("unread_file", "vanishes").finds("unread_file", "piped.jsonl").counts(tree{"a": rollout}.usage(t).ends(0).tokens(), true)
}

// publishedIn returns every file of a folder's DEX_REPORTS.
func publishedIn(t *testing.T, dir string) tree {
	t.Helper()
	paths, _ := filepath.Glob(filepath.Join(dir, "DEX_REPORTS", "*"))
	files := tree{}
	for _, path := range paths {
		files[filepath.Base(path)] = contentOf(t, path)
	}
	return files
}

// holdFolder takes the lock that a run needs to put its files in place.
func holdFolder(t *testing.T, dir string) *os.File {
	t.Helper()
	folder, err := os.Open(filepath.Join(dir, "DEX_REPORTS"))
	succeed(t, err)
	succeed(t, syscall.Flock(int(folder.Fd()), syscall.LOCK_EX))
	return folder
}

func awaitScratchFiles(t *testing.T, dir string, count int) (paths []string) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); len(paths) < count; time.Sleep(2 * time.Millisecond) {
		if paths, _ = filepath.Glob(filepath.Join(dir, "DEX_REPORTS", "*.assay-tmp")); time.Now().After(deadline) {
			t.Fatalf("there are %d scratch files, not %d", len(paths), count)
		}
	}
	return paths
}

func TestPreviousReportOutlivesAFailedRun(t *testing.T) {
	t.Parallel()
	dir := tree{"a": sampleFile(t, shellRollout), "b": sampleFile(t, otherRollout)}.saved(t)
	newTrial(t, dir, "report", "a").ends(0)
	previous := publishedIn(t, dir)
	untouched := func(after string) {
		t.Helper()
		if !cmp.Equal(publishedIn(t, dir), previous) {
			t.Fatalf("after %s, the folder is not as it was", after)
		}
	}

	newTrial(t, dir, "report", "b").under("-f 4").ends(2).says("gate-report.json could not be written")
	untouched("a write that found no room")

	lock := holdFolder(t, dir)
	for _, signal := range []os.Signal{os.Interrupt, syscall.SIGTERM} {
		run := newTrial(t, dir, "report", "b").begin()
		awaitScratchFiles(t, dir, 2)
		succeed(t, run.Process.Signal(signal))
		if run.ends(130); run.stderr.Len()+run.stdout.Len() > 0 {
			t.Errorf("%s printed %s%s", signal, &run.stdout, &run.stderr)
		}
		untouched(signal.String())
	}

	run := newTrial(t, dir, "report", "b").begin()
	left := awaitScratchFiles(t, dir, 2)
	succeed(t, run.Process.Kill())
	run.ends(-1)
	succeed(t, lock.Close())
	for name, content := range previous {
		if !bytes.Equal(publishedIn(t, dir)[name], content) {
			t.Errorf("the kill changed %s", name)
		}
	}
	for _, path := range left {
		succeed(t, os.Chtimes(path, time.Time{}, time.Now().AddDate(0, 0, -2)))
	}
	newTrial(t, dir, "report", "a").ends(0)
	untouched("a run that should sweep old scratch files")
}

func TestRunsAtOnceLeaveTheFilesOfOne(t *testing.T) {
	t.Parallel()
	dir := tree{"a": sampleFile(t, shellRollout), "b": sampleFile(t, otherRollout)}.saved(t)
	var alone []tree
	for _, path := range []string{"a", "b"} {
		newTrial(t, dir, "report", path).ends(0)
		alone = append(alone, publishedIn(t, dir))
	}
	lock := holdFolder(t, dir)
	var runs []*trial
	for _, path := range []string{"a", "b", "a", "b"} {
		runs = append(runs, newTrial(t, dir, "report", path).begin())
	}
	awaitScratchFiles(t, dir, 2*len(runs))
	succeed(t, lock.Close())
	for _, run := range runs {
		run.ends(0)
	}
	if left := publishedIn(t, dir); !slices.ContainsFunc(alone, func(files tree) bool { return cmp.Equal(files, left) }) {
		t.Errorf("the %d files that are left are not those of one run", len(left))
	}
}

func TestClosedPipeEndsQuietly(t *testing.T) {
	t.Parallel()
	dir := tree{"a": sampleFile(t, shellRollout)}.saved(t)
	reader, writer, err := os.Pipe()
	succeed(t, err)
	succeed(t, reader.Close())
	for _, args := range [][]string{{"report", "a"}, {"report", "a", "--json"}, {"usage", "a"}, {"signals"}} {
		run := newTrial(t, dir, args...)
		if run.Stdout = writer; run.ends(-1).stderr.Len() > 0 {
			t.Errorf("%q printed %s", args, &run.stderr)
		}
	}
	if succeed(t, writer.Close()); len(publishedIn(t, dir)) != 2 {
		t.Error("the report was not written before the summary was printed")
	}
}
