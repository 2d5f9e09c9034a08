package router

import (
	"iter"
	"slices"

	"github.com/tidwall/gjson"
)

// Sidecar is the record of a cold-path experiment with the Codex CLI. A nil field was not recorded.
type Sidecar struct {
	Mode           string  `json:"mode"`
	CLIInvoked     *bool   `json:"real_codex_cli_invoked"`
	APIInvoked     *bool   `json:"direct_llm_api_invoked"`
	EnvRead        *bool   `json:"env_values_read"`
	Summary        *string `json:"summary"`
	ReturnCode     *int    `json:"codex_returncode"`
	StderrRecorded bool    `json:"stderr_text_recorded"`
	// The counts are declared so that text in their place is a mistyped field.
	PromptChars int `json:"prompt_chars"`
	StdoutChars int `json:"stdout_chars"`
	StderrChars int `json:"stderr_chars"`
	Command     struct {
		Ephemeral *bool `json:"ephemeral"`
	} `json:"command_shape"`
}

// RealProbe is the Mode of a sidecar that ran the real CLI.
const RealProbe = "real_codex_cli_probe"

var (
	sidecarKeys = []string{"schema_version", "mode", "real_codex_cli_invoked", "direct_llm_api_invoked",
		"env_values_read", "project_surface", "prompt_chars", "summary", "command_shape", "codex_returncode",
		"stdout_chars", "stderr_chars", "stderr_text_recorded"}
	commandKeys = []string{"subcommand", "ephemeral", "ignore_user_config", "ignore_rules", "approval_config",
		"sandbox", "project_arg_present"}
)

// SidecarField is one recorded value of a sidecar.
type SidecarField struct {
	Line int
	// Allowed says whether the contract has a place for it.
	Allowed bool
	Text    string
}

// SidecarFields yields every field of a sidecar, those of its command shape included.
func (d Document) SidecarFields() iter.Seq[SidecarField] {
	return func(yield func(SidecarField) bool) {
		line, offset := d.Line, 0
		var walk func(object gjson.Result, allowed []string) bool
		walk = func(object gjson.Result, allowed []string) bool {
			for key, value := range object.ForEach {
				known := slices.Contains(allowed, key.Str)
				if known && key.Str == "command_shape" && value.IsObject() {
					if !walk(value, commandKeys) {
						return false
					}
					continue
				}
				line, offset = line+lineBreaks(d.Source[offset:value.Index]), value.Index
				if !yield(SidecarField{line, known && !value.IsObject(), value.String()}) {
					return false
				}
			}
			return true
		}
		walk(gjson.Parse(d.Source), sidecarKeys)
	}
}
