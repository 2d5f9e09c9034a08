package main

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"codex-assay/analyze"
	"codex-assay/loaders/trace"
)

const stderrLine = "2027-01-02T17:04:39.000Z ERROR codex_core::exec: exec error {code: 1}\n"

func matching(pattern, with string) func([]byte) []byte {
	return func(text []byte) []byte { return regexp.MustCompile(pattern).ReplaceAll(text, []byte(with)) }
}

// inTheMiddle puts text at the start of a line.
func inTheMiddle(text []byte, insert string) []byte {
	middle := bytes.LastIndexByte(text[:len(text)/2], '\n') + 1
	return slices.Concat(text[:middle], []byte(insert), text[middle:])
}

func TestHarnessesChangeNothing(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		sample string
		change func([]byte) []byte
	}{
		"stderr everywhere":     {shellExecLog, func(b []byte) []byte { return behind("bash: no job control\n")(replacing("\n", "\n"+stderrLine)(b)) }},
		"a megabyte of stderr":  {shellExecLog, behind(strings.Repeat(stderrLine, 15_000))},
		"stderr, then pretty":   {shellExecLog, func(b []byte) []byte { return behind(stderrLine)(savedAsJSON["pretty"](b)) }},
		"stderr after an event": {shellExecLog, replacing("}\n", "}"+stderrLine)},
		"stderr as JSON":        {shellExecLog, behind(strings.Repeat(`{"level":"warn","msg":"slow"}`+"\n", 100))},
		"wrapped frames":        {serverStream, matching(`(?m)^.+$`, `{"dir":"in","msg":$0}`)},
		"raw U+2028":            {shellRollout, replacing(`"originator":"`, "\"originator\":\"\u2028")},
		"a long first line": {shellRollout, func(b []byte) []byte {
			return savedAsJSON["sorted keys"](replacing(`"originator":"`, `"originator":"`+strings.Repeat("x", 1<<20))(b))
		}},
		"arguments as objects": {shellRollout, eachValue(func(event []byte) []byte {
			if arguments := gjson.GetBytes(event, "payload.arguments"); arguments.Exists() {
				return replacing(arguments.Raw, gjson.Get(arguments.Str, "@ugly").Raw)(event)
			}
			return event
		})},
		"outputs as lists": {shellRollout, eachValue(func(event []byte) []byte {
			if output := gjson.GetBytes(event, "payload.output"); output.Exists() {
				return replacing(output.Raw, `[{"type":"input_text","text":`+output.Raw+`}]`)(event)
			}
			return event
		})},
	} {
		t.Run(name, func(t *testing.T) {
			clean := tree{"codex out.txt": sampleFile(t, c.sample)}
			changed := clean.changed(c.change)
			if bytes.Equal(changed["codex out.txt"], clean["codex out.txt"]) {
				t.Fatal("the change has changed nothing")
			}
			found, want := changed.report(t).ends(0), clean.report(t).ends(0)
			for _, signal := range []string{"threads", "turns", "total_tokens", "shell_calls", "shell_failures", "shell_output_bytes"} {
				if got, want := found.get("totals."+signal).Raw, want.get("totals."+signal).Raw; got != want || want == "" {
					t.Errorf("%s is %s, not %s", signal, got, want)
				}
			}
			changed.usage(t).ends(0).counts(want.tokens(), want.get("totals.total_tokens.partial").Bool())
		})
	}
}

func TestSanitizedRolloutsKeepTheirTokens(t *testing.T) {
	t.Parallel()
	clean := tree{"a": sampleFile(t, shellRollout)}
	want := clean.usage(t).ends(0).tokens()
	for name, change := range map[string]func([]byte) []byte{
		"no timestamps":   matching(`"timestamp":"[^"]*",`, ""),
		"words for ids":   matching(`[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}`, "redacted"),
		"no session_meta": matching(`^.*\n`, ""),
		"repeated counts": matching(`(?m)^.*"token_count".*\n`, "$0$0"),
	} {
		t.Run(name, func(t *testing.T) {
			clean.changed(change).report(t).ends(0).counts(want, false)
			clean.changed(change).usage(t).ends(0).counts(want, false)
		})
	}
}

func TestCopiesAndJoinedFilesCountOnce(t *testing.T) {
	t.Parallel()
	rollout, log := sampleFile(t, otherRollout), sampleFile(t, shellExecLog)
	tree{"agent/codex.txt": log, "stdout.txt": log, "transcript.jsonl.gz": gzipOf(rollout)}.usage(t).ends(0).matches(tree{"a": rollout}.usage(t).ends(0))

	for name, pair := range map[string][2][]byte{
		"rollouts": {sampleFile(t, shellRollout), rollout}, "exec logs": {sampleFile(t, "0.116.0-shell/exec.jsonl"), log},
		"a killed run's log first": {sampleFile(t, "0.135.0-killed/exec.jsonl"), log},
		"streams":                  {sampleFile(t, serverStream), sampleFile(t, "0.177.4-revert/app-server.jsonl")},
	} {
		t.Run(name, func(t *testing.T) {
			want := tree{"a": pair[0], "b": pair[1]}.usage(t).ends(0)
			for _, first := range [][]byte{pair[0], withoutLastNewline(pair[0])} {
				joined := tree{"a": slices.Concat(first, pair[1])}
				joined.usage(t).ends(0).matches(want)
				joined.report(t).ends(0).counts(want.tokens(), want.get("totals.total_tokens.partial").Bool())
			}
		})
	}
}

func TestKindsJoinedInOneFileDoNotPass(t *testing.T) {
	t.Parallel()
	for _, first := range []string{shellRollout, shellExecLog, serverStream} {
		for _, second := range []string{shellRollout, shellExecLog, serverStream} {
			if first != second {
				tree{"a": slices.Concat(sampleFile(t, first), sampleFile(t, second))}.report(t).ends(3).finds("damaged_line", "another kind of recording")
			}
		}
	}
}

func TestDamagedLinesAreNamed(t *testing.T) {
	t.Parallel()
	rollout, log := sampleFile(t, shellRollout), sampleFile(t, shellExecLog)
	whole := tree{"a": rollout}.usage(t).ends(0).tokens()
	junk := make([]byte, 4096)
	_, _ = rand.NewChaCha8([32]byte{8}).Read(junk) // it never fails
	for name, insert := range map[string]string{
		"binary": string(junk) + "\x00\n", "NUL before an event": strings.Repeat("\x00", 4096),
		"a crash and a resume": `{"timestamp":"2027-01-02T17:04:39.000Z","type":"event_msg","payload":{"type":"token_count","in`,
	} {
		t.Run(name, func(t *testing.T) {
			tree{"a": inTheMiddle(rollout, insert)}.report(t).ends(3).finds("damaged_line", "not valid JSON").counts(whole, false)
		})
	}
	tree{"a": replacing(`{"type":"turn.completed"`, `WARN slow {"type":"turn.completed"`)(log)}.report(t).ends(3).finds("damaged_line", "other text comes before")
	tree{"a": slices.Concat(log, savedAsJSON["pretty"](log))}.report(t).ends(3).finds("damaged_line", "pretty-printed")
	for _, sample := range []string{shellRollout, shellExecLog, serverStream} {
		tree{"a": replacing("\n", "\r")(sampleFile(t, sample))}.report(t).ends(3).finds("damaged_line", "no line feeds")
	}

	// Only a last line that could still become an event is torn.
	tree{"a": log[:len(log)-20]}.report(t).ends(0).finds("torn_tail", "cut short")
	tree{"a": withoutLastNewline(replacing(`"usage":{`, `"usage":{,`)(log))}.report(t).ends(3).finds("damaged_line", "not valid JSON")
}

func TestUnrecognisedRecordingsDoNotPass(t *testing.T) {
	t.Parallel()
	rollout, log := sampleFile(t, shellRollout), sampleFile(t, shellExecLog)
	whole := tree{"a": rollout}.usage(t).ends(0).tokens()
	asArray := func(text []byte) []byte {
		return fmt.Appendf(nil, "[%s]", replacing("\n", ",")(withoutLastNewline(text)))
	}
	for _, c := range []struct {
		name    string
		content []byte
		cause   string
	}{
		{"docker.log", matching(`(?m)^\{`, "2027-01-02T17:04:39Z {")(log), "other text, such as a time"},
		{"bare.txt", inUTF16(binary.LittleEndian)(log)[2:], "no byte-order mark"},
		{"slurped.json", asArray(log), "one JSON array"},
		{"stream.json", asArray(sampleFile(t, serverStream)), "one JSON array"},
		{"run.jsonl.xz", []byte("\xfd7zXZ\x00\x00"), "other than gzip or zstd"},
		{"run.jsonl", []byte("version https://git-lfs.github.com/spec/v1\nsize 9\n"), "Git LFS"},
		{"late.jsonl", behind(strings.Repeat(stderrLine, 130_000))(log), "first 8 MiB"},
		{"run.zst", zstdOf(log)[:100], "cut short"},
	} {
		t.Run(c.name, func(t *testing.T) {
			tree{"a": rollout, c.name: c.content}.report(t).ends(3).finds("unread_file", c.cause).counts(whole, true)
		})
	}
}

func TestEveryCutOfACompressedFileIsUnread(t *testing.T) {
	t.Parallel()
	files, random := tree{"whole": sampleFile(t, otherRollout)}, rand.New(rand.NewPCG(8, 8))
	for _, packed := range [][]byte{gzipOf(sampleFile(t, shellRollout)), zstdOf(sampleFile(t, shellRollout))} {
		cuts := []int{4, 5, 6, 9, 10, 11, len(packed) - 8, len(packed) - 4, len(packed) - 1}
		for range 20 {
			cuts = append(cuts, 4+random.IntN(len(packed)-4))
		}
		for _, cut := range cuts {
			files[strconv.Itoa(len(files))+".jsonl"] = packed[:cut]
		}
	}
	for _, run := range []*trial{files.report(t).ends(3), files.usage(t).ends(0)} {
		if unread := run.get(`findings.#(code=="unread_file")#|#`).Int(); int(unread) != len(files)-1 || !run.get("totals.total_tokens.partial").Bool() {
			t.Errorf("%d of %d cut files are unread, and total_tokens is %s", unread, len(files)-1, run.get("totals.total_tokens").Raw)
		}
	}
}

func TestImpossibleCountsAreFindings(t *testing.T) {
	t.Parallel()
	rollout := sampleFile(t, otherRollout)
	whole := tree{"a": rollout}.usage(t).ends(0).tokens()
	for _, count := range []string{"-5", "9223372036854775807", "18446744073709551621", "1e30", "null"} {
		spoil := matching(`"(input_tokens|inputTokens)":\d+`, `"$1":`+count)
		files := tree{"whole": rollout, "rollout": spoil(sampleFile(t, shellRollout)), "stream": spoil(sampleFile(t, serverStream)),
			"log": withoutLastNewline(spoil(sampleFile(t, "0.177.4-skills/exec.jsonl")))}
		for _, run := range []*trial{files.report(t).ends(3), files.usage(t).ends(0)} {
			run.counts(whole, true).finds("damaged_line", "rollout:").finds("damaged_line", "stream:").finds("damaged_line", "log:")
		}
	}
}

func TestParentCyclesAreFindings(t *testing.T) {
	t.Parallel()
	rollout := sampleFile(t, shellRollout)
	whole, id := tree{"a": rollout}.usage(t).ends(0).tokens(), gjson.GetBytes(rollout, "payload.id").Str
	child := func(name, parent string) []byte {
		return replacing(`"source":"exec"`, `"source":{"subagent":{"thread_spawn":{"parent_thread_id":"`+parent+`"}}}`)(replacing(id, name)(rollout))
	}
	dir := tree{"a": child("a", "b"), "b": child("b", "a"), "c": child("c", "c")}.saved(t)
	newTrial(t, dir, "report", "--json", ".").ends(0).finds("parent_cycle", "c:").counts(3*whole, false)
	newTrial(t, dir, "usage", "--by", "thread", "--roll-up", "--json", ".").ends(0).counts(3*whole, false)
}

// Only the progress of a run in this process gives the moment between two reads.
func TestFileThatShrinksWhileReadIsUnread(t *testing.T) {
	t.Parallel()
	path := filepath.Join(tree{"a": bytes.Repeat(sampleFile(t, shellRollout), 20)}.saved(t), "a")
	batch, err := analyze.Load([]string{path}, analyze.Options{Progress: func(_, _ int64) { succeed(t, os.Truncate(path, 0)) }})
	succeed(t, err)
	if !slices.ContainsFunc(batch.Findings, func(f trace.Finding) bool {
		return f.Code == trace.UnreadFile && strings.Contains(f.Message, "shorter")
	}) {
		t.Errorf("the findings are %v", batch.Findings)
	}
}

func TestOutputRedirectedIntoTheInputChangesNothing(t *testing.T) {
	t.Parallel()
	files := sampleTree(t, "demo/router/*")
	run := files.report(t)
	output, err := os.Create(filepath.Join(run.Dir, "demo", "router", "report.json"))
	succeed(t, err)
	run.Stdout = output
	succeed(t, run.ends(0).Stdout.(*os.File).Close())
	run.stdout.Write(contentOf(t, output.Name()))
	run.matches(files.report(t).ends(0))
}
