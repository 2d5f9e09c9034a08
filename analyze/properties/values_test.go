package properties_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// A fuzzer seldom keeps a line valid, so these two change recordings in ways that do.

func TestNoValueOfAFieldBreaksTheReport(t *testing.T) {
	t.Parallel()
	field := regexp.MustCompile(`":(\d[\d.]*)`)
	for name, text := range recordingsIn(t, samples) {
		t.Run(name, func(t *testing.T) {
			for _, place := range field.FindAllStringSubmatchIndex(text, -1) {
				for _, value := range []string{"-7", "1e308", "9223372036854775807", "1000000"} {
					expectSoundOrRefused(t, text[:place[2]]+value+text[place[3]:], false)
				}
			}
		})
	}
}

func TestNoOrderOfLinesBreaksTheReport(t *testing.T) {
	t.Parallel()
	all := recordingsIn(t, samples)
	rapid.Check(t, func(t *rapid.T) {
		for _, name := range all.names() {
			lines := slices.Collect(strings.Lines(all[name]))
			text := lines[0] + strings.Join(rapid.SliceOfN(rapid.SampledFrom(lines), 1, 30).Draw(t, name), "")
			expectSoundOrRefused(t, text, false)
		}
	})
}
