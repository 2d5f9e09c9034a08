package main

import (
	"bytes"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"testing"
)

// capped gives the run 1 GB of memory, and two cores so that the stacks of its threads take the same share everywhere.
func (r *trial) capped() *trial {
	if info, _ := debug.ReadBuildInfo(); slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		r.t.Skip("the race detector multiplies the memory that a run takes")
	}
	r.Env = append(r.Env, "GOMAXPROCS=2")
	return r.under("-d 976562")
}

// packedOutput returns a line with a tool's output of so many MiB, as zstd frames.
func packedOutput(mebibytes int) []byte {
	const start = `{"timestamp":"2027-01-02T17:04:39.000Z","type":"response_item","payload":{"type":"function_call_output","call_id":"x","output":"`
	return slices.Concat(zstdOf([]byte(start)), bytes.Repeat(zstdOf(bytes.Repeat([]byte(`ab\n`), 1<<18)), mebibytes), zstdOf([]byte("\"}}\n")))
}

func TestLimitsHoldWithinAGigabyte(t *testing.T) {
	t.Parallel()
	rollout := sampleFile(t, shellRollout)
	whole := tree{"a": rollout}.usage(t).ends(0).tokens()
	decision := bytes.TrimSuffix(bytes.TrimSpace(contentOf(t, inRepository(t, "testdata/demo/router/advancement.full.json"))), []byte("}"))
	nested := strings.Repeat("[", 1<<20) + strings.Repeat("]", 1<<20)

	t.Run("the longest lines", func(t *testing.T) {
		long := slices.Concat(zstdOf(rollout), packedOutput(255))
		tree{"a": long, "b": long, "c": long}.report(t).capped().ends(0).counts(whole, false)
	})
	t.Run("nothing but newlines", func(t *testing.T) {
		tree{"a": inTheMiddle(rollout, strings.Repeat("\n", 9<<20))}.report(t).capped().ends(0).counts(whole, false)
	})
	for name, c := range map[string]struct {
		content     []byte
		code, cause string
	}{
		"long.jsonl":   {slices.Concat(zstdOf(rollout), packedOutput(1100)), "damaged_line", "limit of 256 MiB"},
		"pretty.jsonl": {slices.Concat(zstdOf(savedAsJSON["pretty"](rollout)), packedOutput(300)), "damaged_line", "limit of 256 MiB"},
		"deep.jsonl":   {replacing(`"originator":`, `"x":`+nested+`,"originator":`)(sampleFile(t, otherRollout)), "damaged_line", "limit of 10,000 levels"},
		// This is a frame header that asks for a window of 1 GiB, and one empty block.
		"window.jsonl":   {[]byte("\x28\xb5\x2f\xfd\x00\xa0\x01\x00\x00"), "unread_file", "window is larger than the limit of 128 MiB"},
		"deep.full.json": {slices.Concat(decision, []byte(`,"x":`+nested+"}")), "unread_file", "limit of 10,000 levels"},
		"wide.full.json": {slices.Concat(decision, []byte(`,"x":[`+strings.Repeat("1,", 5<<20)+"1]}")), "unread_file", "limit of 8 MiB"},
	} {
		t.Run(name, func(t *testing.T) {
			tree{"a": rollout, name: c.content}.report(t).capped().ends(3).finds(c.code, c.cause)
		})
	}
	t.Run("settings", func(t *testing.T) {
		dir := tree{"a": rollout, "vast": nil, "deep.toml": []byte("a = " + nested), "deep.json": []byte(`{"a":` + nested + "}")}.saved(t)
		succeed(t, os.Truncate(filepath.Join(dir, "vast"), 2<<30))
		for _, c := range [][3]string{
			{"--policy", "vast", "limit of 64 MiB"}, {"--map", "vast", "limit of 64 MiB"}, {"--baseline", "vast", "limit of 1024 MiB"},
			{"--policy", "deep.toml", "levels"}, {"--map", "deep.json", "levels"}, {"--baseline", "deep.json", "levels"},
		} {
			newTrial(t, dir, "report", "a", c[0], c[1]).capped().ends(2).says(c[2])
		}
	})
}

func TestFullOutputDeviceIsAnError(t *testing.T) {
	t.Parallel()
	full, err := os.OpenFile("/dev/full", os.O_WRONLY, 0)
	if err != nil {
		t.Skip(err)
	}
	dir := tree{"a": sampleFile(t, shellRollout)}.saved(t)
	for _, args := range [][]string{{"report", "a", "--json"}, {"report", "a", "--format", "md"}, {"usage", "a"}, {"signals"}} {
		run := newTrial(t, dir, args...)
		run.Stdout = full
		run.ends(2).says("the output could not be written: no space left")
	}
	succeed(t, full.Close())
}
